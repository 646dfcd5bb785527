#pragma once

#include <span>

#include "tests/determinism/coverage.hpp"

// The part of the coverage that is about game files.

namespace kartstep::determinism {

[[nodiscard]] Happenings all_that_games_can_do();

[[nodiscard]] Happenings game_happenings_in(const Race& race, std::span<const Row> rows);

}  // namespace kartstep::determinism
