#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "track/facet.hpp"
#include "track/work.hpp"

namespace kartstep {

/// Finds the triangles near a point in space, where a `CellIndex` would return too many: a finely cut wall
/// stands on very little ground.
class BoxTree {
public:
    BoxTree() = default;
    /// Holds the `chosen` ones of `facets`.
    BoxTree(std::span<const Facet> facets, std::span<const std::uint32_t> chosen);

    /// Spends what making a tree of `count` triangles takes. False if that passes the limit.
    [[nodiscard]] static bool spend_on_building(std::size_t count, Work& work);

    /// Calls `visit(index)` for each triangle whose bounding box is within `reach` steps of `centre`, and a
    /// few more; nearer ones tend to come first. It returns the reach to go on with. The order is the same on
    /// every platform, and so is what is added to `work` for the boxes.
    template <class Visit>
    void search(Point centre, std::int64_t reach, Work& work, Visit visit) const {
        if (!triangles_.empty()) {
            descend({1, 0, triangles_.size()}, centre, reach, work, visit);
        }
    }
    template <class Visit>
    void search(Point centre, std::int64_t reach, Visit visit) const {
        Work uncounted;
        search(centre, reach, uncounted, visit);
    }

private:
    static constexpr std::uint64_t fork_work = 20;  ///< To measure the way to a node's two children.
    static constexpr std::size_t leaf_size_max = 4;

    /// Node i has the children 2i and 2i + 1, which halve its range of `triangles_`.
    struct Node {
        std::size_t index;
        std::size_t first;
        std::size_t end;

        [[nodiscard]] bool is_leaf() const { return end - first <= leaf_size_max; }
        [[nodiscard]] std::array<Node, 2> children() const {
            const std::size_t middle = (first + end) / 2;
            return {{{2 * index, first, middle}, {2 * index + 1, middle, end}}};
        }
    };

    struct Item {
        Box box;
        std::uint32_t triangle = 0;
    };

    void divide(Node node, std::span<Item> items);

    template <class Visit>
    void descend(Node node, Point centre, std::int64_t& reach, Work& work, Visit& visit) const {
        if (node.is_leaf()) {
            for (std::size_t i = node.first; i < node.end; ++i) {
                reach = visit(triangles_[i]);
            }
            return;
        }
        work.add(fork_work);
        const std::array<Node, 2> children = node.children();
        const std::array<std::int64_t, 2> squares{boxes_[children[0].index].squared_distance(centre),
                                                  boxes_[children[1].index].squared_distance(centre)};
        const std::size_t nearer = squares[1] < squares[0] ? 1 : 0;
        for (const std::size_t side : {nearer, 1 - nearer}) {
            if (squares[side] <= reach * reach) {
                descend(children[side], centre, reach, work, visit);
            }
        }
    }

    std::vector<Box> boxes_;
    std::vector<std::uint32_t> triangles_;
};

}  // namespace kartstep
