#pragma once

#include "race/events.hpp"
#include "race/race.hpp"
#include "race/state.hpp"

namespace kartstep {

/// Whether a recovered kart is still being held in place.
[[nodiscard]] inline bool is_held(const Race& race, const Progress& progress) {
    return progress.recovery_ticks > race.physics().recovery_ghost_ticks;
}

/// Follows the move that a kart has just made, and counts its laps. False if it needs recovering.
[[nodiscard]] bool update_progress(const Race& race, KartState& kart, const KartEvents& events);

/// Puts a kart back on the road, never further on than it was.
void recover(const Race& race, KartState& kart, const KartEvents& events);

}  // namespace kartstep
