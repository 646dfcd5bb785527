#pragma once

#include "race/events.hpp"
#include "race/race.hpp"
#include "race/state.hpp"

namespace kartstep {

/// A recovered kart is held for a second, and then passes through other karts for two more.
inline constexpr std::uint8_t recovery_ticks = 3 * ticks_per_second;
inline constexpr std::uint8_t recovery_ghost_ticks = 2 * ticks_per_second;
/// A kart is recovered after this long beyond the run-off, or without a wheel on the ground.
inline constexpr std::uint16_t lost_ticks_max = 3 * ticks_per_second;
inline constexpr std::uint16_t air_ticks_max = 8 * ticks_per_second;
/// `Place::lap` stops here, either way, which keeps distances in range.
inline constexpr std::int32_t lap_count_max = 1000;

[[nodiscard]] constexpr bool is_held(const Progress& progress) {
    return progress.recovery_ticks > recovery_ghost_ticks;
}

/// Follows the move that a kart has just made, and counts its laps. False if it needs recovering.
[[nodiscard]] bool update_progress(const Race& race, KartState& kart, const KartEvents& events);

/// Puts a kart back on the road, never further on than it was.
void recover(const Race& race, KartState& kart, const KartEvents& events);

}  // namespace kartstep
