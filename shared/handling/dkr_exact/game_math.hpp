#pragma once

#include <array>
#include <cstdint>

#include "math/soft_float.hpp"

// Diddy Kong Racing's angles, trigonometry and random numbers, bit for bit.

namespace kartstep::dkr {

/// Angles are whole numbers of 1/65536 of a turn.
inline constexpr int half_turn = 32768;
inline constexpr int quarter_turn = 16384;

/// Into -32768 to 32767, by whole turns.
[[nodiscard]] constexpr std::int16_t wrap(std::int64_t angle) {
    return static_cast<std::int16_t>(angle);
}

/// The short way from `from` to `to`. The game corrects by one short of a turn.
[[nodiscard]] constexpr int gap(int to, int from) {
    int difference = to - (from & 0xffff);
    difference -= difference > half_turn ? 65535 : 0;
    return difference + (difference < -half_turn ? 65535 : 0);
}

/// From the game's table, so sine(-a) is not always -sine(a).
[[nodiscard]] Float32 sine(int angle);
[[nodiscard]] inline Float32 cosine(int angle) {
    return sine(angle + quarter_turn);
}

/// The angle, 0 to 65536, whose sine and cosine are as `across` and `along`. It sees steps of 1/255.
[[nodiscard]] int arctangent(Float32 across, Float32 along);

/// A rotation, as three rows.
struct Frame {
    Float3 x;
    Float3 y;
    Float3 z;

    /// From the vehicle to the world.
    [[nodiscard]] static Frame outward(int face, int pitch, int roll);
    /// From the world to the vehicle. It is not quite the other's inverse.
    [[nodiscard]] static Frame inward(int face, int pitch, int roll);

    [[nodiscard]] constexpr Float3 operator()(const Float3& v) const {
        return {dot(x, v), dot(y, v), dot(z, v)};
    }
    /// The same for four points at once, and then `offset` is added to each.
    [[nodiscard]] std::array<Float3, 4> operator()(const std::array<Float3, 4>& points,
                                                   const Float3& offset) const;
};

/// The seed after one draw.
[[nodiscard]] constexpr std::uint32_t draw(std::uint32_t seed) {
    const std::uint32_t mixed = (seed >> 1 | (seed & 0x8000'0000)) ^ (seed << 12);
    return mixed ^ (mixed >> 20);
}

/// What the brake adds to the stick after a draw: -25 to 25.
[[nodiscard]] constexpr int shake_of(std::uint32_t seed) {
    return static_cast<int>((seed + 25) % 51) - 25;
}

/// The game's first seed. Every race starts from it, so that a run does not depend on the race's.
inline constexpr std::uint32_t first_seed = 0x5141'564d;

}  // namespace kartstep::dkr
