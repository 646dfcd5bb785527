#pragma once

#include "race/state.hpp"
#include "track/track.hpp"
#include "track/work.hpp"

namespace kartstep {

/// What the track did to a move.
struct TrackContact {
    bool obstructed = false;
    Vec2 wall_normal;  ///< As in `Obstruction`.
    bool rescue =
        false;  ///< It touched a rescuing material, or went through a wall: put it back on the road.
    bool crashed = false;  ///< Only an exact model says so here; the others do in `react`.
};

/// A body at rest on `ground`.
[[nodiscard]] Body body_on(const Track& track, Vec3 ground, Angle heading, Work& work);
[[nodiscard]] inline Body body_on(const Track& track, Vec3 ground, Angle heading) {
    Work uncounted;
    return body_on(track, ground, heading, uncounted);
}

/// Moves the body by `travel` and its own `climb`, each at most `travel_max`, and finds its footing.
/// Its centre never passes through a wall or a floor.
TrackContact move_body(const Track& track, Body& body, Vec2 travel, Fixed air_pitch, Fixed downforce,
                       Work& work);

}  // namespace kartstep
