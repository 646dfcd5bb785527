#pragma once

#include "race/events.hpp"
#include "race/race.hpp"
#include "race/row.hpp"
#include "race/state.hpp"

namespace kartstep {

/// Carries out a row's commands, in their order.
void obey_commands(const Race& race, RaceState& state, const Row& row, Events& events);

}  // namespace kartstep
