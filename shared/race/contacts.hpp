#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "race/race.hpp"
#include "race/state.hpp"
#include "track/work.hpp"

namespace kartstep {

/// A kart's move in this tick, before walls and floors change it.
struct PlannedMove {
    Vec2 travel;         ///< Metres.
    bool solid = false;  ///< A finished or recovering kart passes through others.
    std::optional<std::uint8_t> touched;
};

/// Changes the moves of karts whose paths meet so that they touch instead, the lighter giving way more,
/// and shoves them apart. Only moves change, so no pile-up can push a kart through a wall.
void resolve_contacts(const Race& race, RaceState& state, std::array<PlannedMove, karts_max>& moves,
                      Work& work);

}  // namespace kartstep
