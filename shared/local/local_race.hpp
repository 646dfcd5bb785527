#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "bot/driver.hpp"
#include "race/events.hpp"
#include "race/row.hpp"
#include "race/timing.hpp"

namespace kartstep {

/// Who drives in a race without a network.
struct LocalDrivers {
    std::vector<BotSkill> bots;  ///< One for each kart.
    /// Drives the first kart instead of its bot, from the start signal on. Before the first input and after
    /// the last, the controls are released.
    std::optional<std::vector<Input>> script;
    std::size_t script_lead_ticks = 0;  ///< So many of its inputs come before the signal.
};

/// Told of each row, with the state and the events that came of it.
using TickObserver = std::function<void(const Row& row, const RaceState& after, const Events& events)>;

/// Runs a race from the grid to its end, as fast as it will go, and returns the last state. `line` must be
/// that of the race's track. Threads may share the race and the line. `timing`, if given, is shown each
/// state.
[[nodiscard]] RaceState run_local_race(const Race& race, const RacingLine& line, const LocalDrivers& drivers,
                                       const TickObserver& observe = {}, Timing* timing = nullptr);

}  // namespace kartstep
