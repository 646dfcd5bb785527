#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "track/box_tree.hpp"
#include "track/cell_index.hpp"
#include "track/facet.hpp"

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

    [[nodiscard]] static std::optional<Walls> build(std::span<const Facet> facets);

    [[nodiscard]] Candidates near(Vec3 point) const {
        return index_.near(Point::steps(point.x), Point::steps(point.z));
    }

    // The next two take what `near` returned, and must ask about nothing beyond its reach.

    /// The candidate that overlaps the sphere most; of equals, the earliest.
    [[nodiscard]] std::optional<WallTouch> deepest_touch(Candidates candidates, Vec3 centre,
                                                         Fixed radius) const;

    /// Whether the straight way between two points passes through a candidate, or within 1 mm of its edge.
    [[nodiscard]] bool blocks(Candidates candidates, Vec3 from, Vec3 to) const;

private:
    struct Wall {
        Facet facet;
        std::array<std::int32_t, 3> normal;  ///< Unit vector with 30 fraction bits.

        [[nodiscard]] Vec3 unit_normal() const;
        [[nodiscard]] Fixed height_of(Vec3 point) const;
        [[nodiscard]] bool is_clear_of(Point centre, std::int32_t radius) const;
        [[nodiscard]] Vec3 nearest_to(Vec3 point) const;
    };

    /// As `BoxTree::search`, but quicker while the candidates are few.
    void search(Candidates candidates, Point centre, std::int64_t reach_steps, auto visit) const;

    std::vector<Wall> walls_;
    CellIndex index_;
    BoxTree crowded_;
};

}  // namespace kartstep
