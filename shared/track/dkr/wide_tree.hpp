#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "track/facet.hpp"
#include "track/work.hpp"

namespace kartstep::dkr {

/// Triangles' boxes in a tree whose nodes have four children each, which a search tries as lanes.
class WideTree {
public:
    static constexpr std::size_t width = 4;
    /// Of 2^32 triangles.
    static constexpr std::size_t depth_max = 16;

    /// A child that is missing has a box that meets nothing.
    struct Node {
        std::array<std::array<std::int32_t, width>, 3> low;  ///< By axis, and then by child.
        std::array<std::array<std::int32_t, width>, 3> high;
        /// Indices of nodes or, if `holds_triangles`, of triangles.
        std::array<std::uint32_t, width> children;
        bool holds_triangles;
    };

    WideTree() = default;
    explicit WideTree(std::span<const Facet> facets);

    /// Spends what making a tree of `count` triangles takes. False if that passes the limit.
    [[nodiscard]] static bool spend_on_building(std::size_t count, Work& work);

    /// The root is first. Empty without triangles.
    [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }

private:
    struct Item {
        Box box;
        std::uint32_t triangle = 0;
    };

    [[nodiscard]] static Box box_round(std::span<const Item> items);
    static void sort_into_shares(std::span<Item> items, std::size_t share);
    std::uint32_t add_node(std::span<Item> items);

    std::vector<Node> nodes_;
};

}  // namespace kartstep::dkr
