#pragma once

#include <algorithm>
#include <cstdint>

#include "race/events.hpp"
#include "race/race.hpp"
#include "race/state.hpp"

namespace kartstep {

inline constexpr std::uint8_t wrong_way_ticks_max = ticks_per_second;
inline constexpr Fixed rejoin_reach_max = lap_length_max;

/// Rows applied since the start signal.
[[nodiscard]] inline std::uint32_t ticks_raced(const Race& race, const RaceState& state) {
    return state.tick - std::min(state.tick, race.setup().countdown_ticks);
}

/// Whether a recovered kart is still being held in place.
[[nodiscard]] inline bool is_held(const Race& race, const Progress& progress) {
    return progress.recovery_ticks > race.physics().recovery_ghost_ticks;
}

/// Follows the move that a kart has just made, and counts its laps. False if it needs recovering.
[[nodiscard]] bool update_progress(const Race& race, KartState& kart, const KartEvents& events);

/// The race's time when the share `share` of the row `tick` has passed. That must be after the start.
[[nodiscard]] Microseconds time_within(const Race& race, std::uint32_t tick, Fixed share);

/// What a game should tell a driver.
struct Warnings {
    /// It is beyond the run-off, or back on the road after a cut.
    bool off_course = false;
    std::uint16_t ticks_to_recovery = 0;  ///< While it is off the course.
    bool wrong_way = false;               ///< Never in physics 1.
};

[[nodiscard]] Warnings warnings_of(const Race& race, const Progress& progress);

}  // namespace kartstep
