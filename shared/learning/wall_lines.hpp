#pragma once

#include <vector>

#include "learning/plan_view.hpp"
#include "track/track.hpp"

namespace kartstep::learning {

/// The part of a wall that a kart on the ground beside it would meet, seen from above.
struct WallLine {
    Flat start;
    Flat span;
    float ground = 0;          ///< That ground's height.
    bool has_storeys = false;  ///< Another floor passes over or under it, as at a bridge.
    float side = 0;            ///< 1 if it lies to the right of `span`, -1 to the left, 0 on both sides.
};

/// Kerbs, the sides of the road's own bed and whatever hangs overhead have none.
[[nodiscard]] std::vector<WallLine> wall_lines(const Track& track);

[[nodiscard]] inline Facet facet_of(const TrackData& data, const Triangle& triangle) {
    const auto& [a, b, c] = triangle.corners;
    return {{data.vertices[a], data.vertices[b], data.vertices[c]}, triangle.material};
}

}  // namespace kartstep::learning
