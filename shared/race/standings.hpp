#pragma once

#include <cstdint>
#include <vector>

#include "race/race.hpp"
#include "race/state.hpp"

namespace kartstep {

struct Standing {
    std::uint8_t kart = 0;
    std::uint8_t place = 0;  ///< From 1.
    bool finished = false;
    std::uint8_t laps_done = 0;
    Microseconds time = 0;      ///< 0 unless finished.
    Microseconds best_lap = 0;  ///< 0 until a lap is done.
    std::uint32_t respawns = 0;
    Fixed distance;  ///< Metres raced; for a finished kart, the race's length.

    friend constexpr bool operator==(const Standing&, const Standing&) = default;
};

/// Leader first: finished karts by time, the rest by distance, eliminated ones last, and ties by kart, unless
/// the game ranks them otherwise. Once the race is over,
/// these are its results.
[[nodiscard]] std::vector<Standing> standings(const Race& race, const RaceState& state);
/// The same, in a table whose memory is used again.
void fill_standings(const Race& race, const RaceState& state, std::vector<Standing>& table);

}  // namespace kartstep
