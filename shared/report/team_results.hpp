#pragma once

#include <cstdint>
#include <vector>

#include "race/race.hpp"
#include "race/state.hpp"

namespace kartstep {

/// Totals over a team's karts.
struct TeamResult {
    std::uint8_t team = 0;
    std::vector<std::uint8_t> karts;  ///< Best first.
    std::int64_t score = 0;
    std::uint32_t items_used = 0;
    std::uint32_t hits_taken = 0;
    double mean_place = 0;
};

/// In the order of their best karts. Empty for a race without teams.
[[nodiscard]] std::vector<TeamResult> team_results(const Race& race, const RaceState& state);

}  // namespace kartstep
