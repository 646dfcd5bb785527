#pragma once

#include <cstdint>
#include <optional>

#include "race/events.hpp"
#include "race/race.hpp"
#include "race/row.hpp"
#include "race/state.hpp"

namespace kartstep {

/// Carries out a row's commands, in their order. Returns the secret that one of them reveals.
std::optional<std::uint64_t> obey_commands(const Race& race, RaceState& state, const Row& row,
                                           Events& events);

}  // namespace kartstep
