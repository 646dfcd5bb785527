#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "track/box_tree.hpp"
#include "track/cell_index.hpp"
#include "track/facet.hpp"
#include "track/work.hpp"

namespace kartstep {

struct WallTouch {
    Vec3 normal;  ///< Unit vector from the wall toward the sphere's centre.
    Vec3 point;   ///< The wall's nearest to that centre.
    Fixed depth;  ///< Metres of overlap.
    std::uint16_t material = 0;
};

/// The triangles too steep to drive on.
class Walls {
public:
    /// Metres around a point, seen from above, within which `near` misses no wall.
    static constexpr Fixed reach = 1.5_fx;

    using Candidates = std::span<const std::uint32_t>;

    /// Empty if `CellIndex` refuses them, or `work` passes its limit.
    [[nodiscard]] static std::optional<Walls> build(std::span<const Facet> facets, Work& work);

    [[nodiscard]] Candidates near(Vec3 point) const {
        return index_.near(Point::steps(point.x), Point::steps(point.z));
    }

    /// A quick test that every wall is over `reach` from the point. It may say no in error.
    [[nodiscard]] bool are_beyond_reach(Vec3 point, Work& work) const {
        const Point at = Point::nearest(point);
        const Candidates candidates = index_.near(at.x, at.z);
        return candidates.size() <= few_max && std::ranges::all_of(candidates, [&](std::uint32_t index) {
                   work.add(plane_work);
                   return walls_[index].is_beyond_reach(at);
               });
    }

    /// Another, whose cost does not grow with their number: that a sphere on a straight way, at any height,
    /// touches none of the walls `near` its start.
    [[nodiscard]] bool are_beside(Vec3 from, Vec3 to, Fixed radius) const {
        const Point start = Point::nearest(from);
        const Slab& slab = slabs_[index_.cell_at(start.x, start.z)];
        const std::int64_t first = slab.across(start);
        const std::int64_t last = slab.across(Point::nearest(to));
        // The normal's rounding stretches distances by under 2^-13.
        const std::int64_t margin = Point::steps(radius + 0.003_fx);
        return std::min(first, last) > slab.high + margin || std::max(first, last) < slab.low - margin;
    }

    // The next two take what `near` returned, and must ask about nothing beyond its reach.

    /// The candidate that overlaps the sphere most; of equals, the earliest.
    [[nodiscard]] std::optional<WallTouch> deepest_touch(Candidates candidates, Vec3 centre, Fixed radius,
                                                         Work& work) const;
    [[nodiscard]] std::optional<WallTouch> deepest_touch(Candidates candidates, Vec3 centre,
                                                         Fixed radius) const {
        Work uncounted;
        return deepest_touch(candidates, centre, radius, uncounted);
    }

    /// Whether the straight way between two points passes through a candidate, or within 1 mm of its edge.
    [[nodiscard]] bool blocks(Candidates candidates, Vec3 from, Vec3 to, Work& work) const;

private:
    /// With more candidates than this, searching a tree is quicker than trying each.
    static constexpr std::size_t few_max = 32;

    // Units of work, for one wall.
    static constexpr std::uint64_t plane_work = 4;       ///< For `is_beyond_reach`.
    static constexpr std::uint64_t candidate_work = 12;  ///< To rule it out by its plane or its box.
    static constexpr std::uint64_t crossing_work = 30;   ///< To find where a way crosses its plane.
    static constexpr std::uint64_t nearest_work = 160;   ///< To find its nearest point.

    struct alignas(64) Wall {
        Facet facet;
        std::array<std::int32_t, 3> normal;  ///< Unit vector with 30 fraction bits.
        std::int32_t low;                    ///< Of its corners' heights, in steps.
        std::int32_t high;

        [[nodiscard]] bool is_beyond_reach(Point point) const {
            // Rounding moves the plane of the longest wall by under a millimetre.
            constexpr std::int64_t limit = Point::steps(reach + 0.001_fx);
            const Point corner = facet.corners[0];
            const std::int64_t height = (std::int64_t{point.x} - corner.x) * normal[0] +
                                        (std::int64_t{point.y} - corner.y) * normal[1] +
                                        (std::int64_t{point.z} - corner.z) * normal[2];
            return magnitude(height) > limit << 30 || point.y < low - limit || point.y > high + limit;
        }

        [[nodiscard]] Vec3 unit_normal() const;
        [[nodiscard]] Fixed height_of(Vec3 point) const;
        [[nodiscard]] bool is_clear_of(Point centre, std::int32_t radius) const;
        [[nodiscard]] Vec3 nearest_to(Vec3 point) const;
    };

    /// Two upright planes, between which lie all the walls of a cell.
    struct Slab {
        std::int16_t normal_x = 0;  ///< A unit vector with 14 fraction bits.
        std::int16_t normal_z = 0;
        std::int32_t low = 0;  ///< In steps along it, as `across` has them.
        std::int32_t high = 0;

        [[nodiscard]] std::int64_t across(Point point) const {
            return (std::int64_t{point.x} * normal_x + std::int64_t{point.z} * normal_z) >> 14;
        }
    };

    [[nodiscard]] Slab slab_round(Candidates candidates) const;

    /// As `BoxTree::search`, but quicker while the candidates are few.
    void search(Candidates candidates, Point centre, std::int64_t reach_steps, Work& work, auto visit) const;

    std::vector<Wall> walls_;
    CellIndex index_;
    std::vector<Slab> slabs_;  ///< By cell.
    BoxTree crowded_;
};

}  // namespace kartstep
