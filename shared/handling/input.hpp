#pragma once

#include <algorithm>
#include <cstdint>

#include "math/fixed.hpp"
#include "track/limits.hpp"

namespace kartstep {

inline constexpr Fixed tick_seconds = Fixed::ratio(1, ticks_per_second);

/// Bits of `Input::buttons`. Bits 5 to 7 are reserved, and the core ignores 8 to 15, which are a game's own.
namespace button {
inline constexpr std::uint16_t a = 1U << 0;        ///< Accelerate.
inline constexpr std::uint16_t b = 1U << 1;        ///< Brake.
inline constexpr std::uint16_t r = 1U << 2;        ///< Drift, or a pod's boost.
inline constexpr std::uint16_t item = 1U << 3;     ///< Use the held pickup.
inline constexpr std::uint16_t recover = 1U << 4;  ///< Ask to be put back on the road.
}  // namespace button

/// What one driver does in one tick. Every bit pattern is valid.
struct Input {
    static constexpr int axis_max = 127;  ///< Full deflection; -128 counts as -127.

    std::int8_t x = 0;  ///< Positive steers right.
    std::int8_t y = 0;  ///< Positive is pushed away.
    std::uint16_t buttons = 0;

    [[nodiscard]] constexpr bool held(std::uint16_t mask) const { return (buttons & mask) != 0; }

    constexpr void set(std::uint16_t mask, bool down) {
        buttons = static_cast<std::uint16_t>(down ? buttons | mask : buttons & ~mask);
    }

    friend constexpr bool operator==(Input, Input) = default;
};

/// An axis as -1 to 1.
[[nodiscard]] constexpr Fixed axis_share(std::int8_t axis) {
    return Fixed::whole(std::max<int>(axis, -Input::axis_max)) / Input::axis_max;
}

/// The nearest axis value; a share beyond ±1 gives full deflection.
[[nodiscard]] constexpr std::int8_t axis_from_share(Fixed share) {
    return static_cast<std::int8_t>((std::clamp(share, -1_fx, 1_fx) * Input::axis_max).round());
}

}  // namespace kartstep
