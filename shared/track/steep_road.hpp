#pragma once

#include <optional>

#include "track/track.hpp"

namespace kartstep {

/// Rise per metre of the steepest floor, which tilts by 50°.
inline constexpr Fixed floor_slope_max = 1.2_fx;

/// Whether the driveline, `along` metres into a segment, lies on a face that is too steep to be a floor.
[[nodiscard]] inline bool is_steep_road(const Track& track, const Segment& segment, Fixed along) {
    constexpr Fixed reach = 0.6_fx;
    const Vec3 onward = at_height(segment.direction, segment.slope);
    const Vec3 point = segment.start + onward * along;
    const std::optional<WallTouch> touch =
        track.walls().deepest_touch(track.walls().near(point), point, reach);
    // A face that the driveline runs into is an obstacle.
    if (!touch || abs(dot(touch->normal, normalized(onward))) > 0.5_fx) {
        return false;
    }
    // A level stretch is on a bank only if it has no floor, and the face is no upright barrier.
    return abs(segment.slope) > floor_slope_max ||
           (abs(touch->normal.y) > 0.1_fx && !track.ground_at(segment, along));
}

}  // namespace kartstep
