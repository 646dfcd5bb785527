#pragma once

#include "race/events.hpp"
#include "race/race.hpp"
#include "race/row.hpp"
#include "race/state.hpp"

namespace kartstep {

/// The karts on the grid, before the first tick of the countdown.
[[nodiscard]] RaceState initial_state(const Race& race);

/// Applies one row, and replaces `events` with what happened. It never allocates, keeps nothing outside
/// the state, and does nothing once the race is over. `state` must come from `initial_state` or
/// `restore_state` for the same race.
void step(const Race& race, RaceState& state, const Row& row, Events& events);

}  // namespace kartstep
