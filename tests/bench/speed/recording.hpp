#pragma once

#include <cstdint>
#include <vector>

#include "base/bytes.hpp"
#include "local/local_race.hpp"

namespace kartstep::bench {

/// A bot race, run once without the clock so that its parts can be timed alone.
struct Recording {
    Race race;
    std::vector<Row> rows;
    RaceState last;
    Bytes replay;
    /// Each kart's ticks from the start signal to its own finish, summed. The countdown and the driving of
    /// finished karts take time, but earn nothing.
    std::int64_t kart_ticks = 0;
};

[[nodiscard]] Recording record(const Race& race, const RacingLine& line, const LocalDrivers& drivers);

/// Every `period`-th state from the start signal until the winner is home.
[[nodiscard]] std::vector<RaceState> racing_states(const Recording& recording, std::uint32_t period);

/// What a handling model had to work with in one tick.
struct ModelTick {
    ModelState state;
    Situation situation;  ///< Points into the race's track.
};

/// The first kart's, for each of `racing_states`.
[[nodiscard]] std::vector<ModelTick> model_ticks(const Recording& recording);

}  // namespace kartstep::bench
