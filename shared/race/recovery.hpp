#pragma once

#include "race/events.hpp"
#include "race/race.hpp"
#include "race/state.hpp"

// Setting a kart down at rest. It keeps its shield, and passes through other karts for a while.

namespace kartstep {

/// Puts a kart back on the road, and holds it there at first. That is no further on than it was, unless it
/// keeps being recovered to one spot. In an arena it is the spawn point furthest from the other karts.
void recover(const Race& race, RaceState& state, const KartEvents& events);

/// Moves a kart `metres` along the course, but not past its end. In an arena that is a spawn point's number.
void place_along(const Race& race, KartState& kart, Fixed metres, const KartEvents& events);

/// Moves a kart to a point of the ground. On a course that earns it no progress.
void place_at(const Race& race, KartState& kart, Vec3 ground, Angle heading, const KartEvents& events);

}  // namespace kartstep
