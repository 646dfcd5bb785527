#pragma once

#include <cstddef>

#include "race/chassis.hpp"
#include "race/race.hpp"
#include "race/state.hpp"

namespace kartstep {

/// Moves a copy of the race's kart `index` as `step` would if nothing but the track were there. It leaves out
/// other karts, the rules, progress and recovery, so it costs half as much and needs no `RaceState`.
TrackContact step_solo(const Race& race, std::size_t index, KartState& kart, Input input);

}  // namespace kartstep
