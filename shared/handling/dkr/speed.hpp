#pragma once

#include <cstdint>

#include "handling/body.hpp"
#include "handling/dkr/tuning.hpp"
#include "math/exact.hpp"

// Diddy Kong Racing's forward speed, bit for bit. docs/physics.md lists the steps.

namespace kartstep::dkr {

inline constexpr int stick_max = 70;
inline constexpr int stick_dead_zone = 8;

/// An input axis as the game's stick, which loses a dead zone and ends at ±70.
[[nodiscard]] constexpr int stick_from_axis(std::int8_t axis) {
    const int size = std::min<int>(axis < 0 ? -axis : axis, Input::axis_max);
    const int stick = std::max(size * (stick_max + stick_dead_zone) / Input::axis_max - stick_dead_zone, 0);
    return axis < 0 ? -stick : stick;
}

/// The smallest axis value that gives a stick position of -70 to 70.
[[nodiscard]] constexpr std::int8_t axis_from_stick(int stick) {
    constexpr int range = stick_max + stick_dead_zone;
    const int size = (((stick < 0 ? -stick : stick) + stick_dead_zone) * Input::axis_max + range - 1) / range;
    return static_cast<std::int8_t>(stick == 0 ? 0 : stick < 0 ? -size : size);
}

/// The three `Exact` values are binary32 numbers.
struct SpeedState {
    Exact velocity;  ///< Negative is forward.
    Exact throttle;
    Exact brake;
    std::int8_t drift = 0;         ///< 1 to the right, -1 to the left.
    std::int16_t boost_timer = 0;  ///< Sixtieths of a second; an odd one ends on -1.

    friend constexpr bool operator==(const SpeedState&, const SpeedState&) = default;
};

/// Steps 1 to 3: the speed limit, the throttle and the brake. They also run in the air and in a spin.
void update_pedals(const Tuning& tuning, SpeedState& state, Input input);

/// Step 5. `stick_x` is the stick after any shake from the brake.
void update_drift(SpeedState& state, Input input, int stick_x);

/// Counts a boost down by one tick, and says whether it is still pushing.
bool spend_boost(SpeedState& state);

/// Steps 6 to 14, for a kart with at least one wheel down. `input` replaces the situation's.
/// If a spin-turn has just `turned_round` the velocity, the drag still acts the old way.
void update_velocity(const Tuning& tuning, SpeedState& state, Input input, const Situation& situation,
                     bool turned_round = false);

}  // namespace kartstep::dkr
