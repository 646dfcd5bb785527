#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "python/native/plan_view.hpp"
#include "track/track.hpp"

namespace kartstep::python {

[[nodiscard]] inline Facet facet_of(const TrackData& data, const Triangle& triangle) {
    const auto& [a, b, c] = triangle.corners;
    return {{data.vertices[a], data.vertices[b], data.vertices[c]}, triangle.material};
}

/// A track's walls as lines on a map, for range finders. The track's own index answers only within a kart's
/// reach, and exactly, which for rays would cost many times a whole step.
class WallMap {
public:
    static constexpr std::size_t rays = 8;
    static constexpr float range_max = 50;  ///< Metres.
    /// Metres that the ground at a wall's foot may be over or under a ray. Beyond is another storey.
    static constexpr float height_tolerance = 3;

    using PerRay = std::array<float, rays>;

    /// Rays from one point.
    struct Fan {
        Flat origin;
        float ground = 0;  ///< The height at which they set out.
        PerRay x{};        ///< Of each one's unit direction.
        PerRay z{};
        PerRay slope{};
    };

    /// The part of a wall that a kart on the ground beside it would meet.
    struct Line {
        Flat start;
        Flat span;
        float ground = 0;  ///< That ground's height.
        float side = 0;    ///< 1 if it lies to the right of `span`, -1 to the left, 0 on both sides.
    };

    explicit WallMap(const Track& track);

    /// Metres along each ray, seen from above, to the first wall; at most `range_max`.
    [[nodiscard]] PerRay ranges(const Fan& fan) const;

    [[nodiscard]] std::span<const Line> lines() const { return lines_; }

private:
    /// Of a tree of boxes. An inner node's first child follows it.
    struct Node {
        Flat low;
        Flat high;
        std::uint32_t index = 0;  ///< A leaf's first line, or an inner node's second child.
        std::uint16_t count = 0;  ///< Of a leaf's lines; 0 for an inner node.
        bool split_along_x = false;
    };

    void add_node(std::size_t first, std::size_t count);

    std::vector<Line> lines_;
    std::vector<Node> nodes_;
};

}  // namespace kartstep::python
