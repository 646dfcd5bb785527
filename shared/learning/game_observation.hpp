#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "race/race.hpp"
#include "race/state.hpp"

namespace kartstep::learning {

/// Turns metres a tick into the observation's unit of velocity, 50 m/s.
inline constexpr float velocity_scale = ticks_per_second / 50.0F;

/// Fills `values` with the parts that version 2 adds, from what the rules publish. They are not yet clamped.
void observe_game(const Race& race, const RaceState& state, std::size_t kart, std::span<float> values);

/// The score of the kart's team, or its own if it has none.
[[nodiscard]] std::int64_t side_score(const Race& race, const RaceState& state, std::size_t kart);

}  // namespace kartstep::learning
