#include "math/angle.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

namespace kartstep {
namespace {

// The tables are worked out while compiling, with 60 fraction bits.
constexpr int fine_bits = 60;
constexpr std::int64_t fine_one = std::int64_t{1} << fine_bits;
constexpr std::int64_t fine_pi = 0x3243'f6a8'885a'308d;

constexpr std::int64_t fine_sine(std::int64_t radians) {
    const std::int64_t square = multiply_shift<fine_bits>(radians, radians);
    std::int64_t sum = 0;
    std::int64_t term = radians;
    for (std::int64_t n = 2; n < 26; n += 2) {
        sum += term;
        term = -multiply_shift<fine_bits>(term, square) / (n * (n + 1));
    }
    return sum;
}

/// Euler's series, which converges for every tangent from 0 to 1.
constexpr std::int64_t fine_arctangent(std::int64_t tangent) {
    const std::int64_t square = multiply_shift<fine_bits>(tangent, tangent);
    const std::int64_t ratio = multiply_divide(square, fine_one, fine_one + square);
    std::int64_t sum = 0;
    std::int64_t term = multiply_divide(tangent, fine_one, fine_one + square);
    for (std::int64_t n = 2; n < 90; n += 2) {
        sum += term;
        term = multiply_shift<fine_bits>(term, ratio) / (n + 1) * n;
    }
    return sum;
}

constexpr std::size_t steps = 256;
constexpr std::int64_t quarter_turn = std::int64_t{1} << 30;

/// Sines over a quarter turn, with 36 fraction bits.
constexpr auto sines = [] {
    std::array<std::int64_t, steps + 1> table{};
    for (std::size_t i = 0; i <= steps; ++i) {
        table[i] = (fine_sine(fine_pi / 512 * static_cast<std::int64_t>(i)) + (1 << 23)) >> 24;
    }
    return table;
}();

/// Raw angles of the tangents 0 to 1. The spare entry lets a tangent of exactly 1 interpolate.
constexpr auto arctangents = [] {
    std::array<std::int32_t, steps + 2> table{};
    for (std::size_t i = 0; i <= steps; ++i) {
        const std::int64_t radians = fine_arctangent(fine_one / 256 * static_cast<std::int64_t>(i));
        table[i] = static_cast<std::int32_t>((multiply_divide(radians, 4 * quarter_turn, fine_pi) + 1) / 2);
    }
    return table;
}();

}  // namespace

Vec2 direction(Angle heading) {
    // The nearest entry leaves under 0.0031 rad, so three terms of each series are enough, and every product
    // fits 64 bits. The rest and its sine have 35 fraction bits, and half its square has 44.
    constexpr std::uint32_t half_step = 1U << 21;
    const std::uint32_t bits = static_cast<std::uint32_t>(heading.raw()) + half_step;
    const std::size_t index = (bits >> 22) % steps;
    const std::int64_t rest = ((std::int64_t{bits % (2 * half_step)} - half_step) * (fine_pi >> 22)) >> 34;
    const std::int64_t half_square = (rest * rest) >> 27;
    const std::int64_t rest_sine = rest - (((half_square * rest >> 20) * 21845) >> 40);
    const auto turned = [&](std::int64_t along, std::int64_t across) {
        const std::int64_t sum = along - (along * half_square >> 44) + (across * rest_sine >> 35);
        return Fixed::from_raw((sum + 8) >> 4);
    };
    const Fixed sine = turned(sines[index], sines[steps - index]);
    const Fixed cosine = turned(sines[steps - index], -sines[index]);
    const Vec2 in_half = (bits & (1U << 30)) != 0 ? Vec2{cosine, -sine} : Vec2{sine, cosine};
    return (bits & (1U << 31)) != 0 ? -in_half : in_half;
}

Angle atan2(Fixed sine, Fixed cosine) {
    const std::uint64_t rise = magnitude(sine.raw());
    const std::uint64_t run = magnitude(cosine.raw());
    const std::uint64_t larger = std::max(rise, run);
    if (larger == 0) {
        return {};
    }
    const int excess = std::max(bit_length(larger) - 32, 0);
    const std::uint64_t tangent = (std::min(rise, run) >> excess << 30) / (larger >> excess);
    const auto index = static_cast<std::size_t>(tangent >> 22);
    const auto between = static_cast<std::int64_t>(tangent & 0x3f'ffff);
    std::int64_t raw = arctangents[index] + (((arctangents[index + 1] - arctangents[index]) * between) >> 22);
    if (rise > run) {
        raw = quarter_turn - raw;
    }
    if (cosine < Fixed{}) {
        raw = 2 * quarter_turn - raw;
    }
    return Angle::from_raw(sine < Fixed{} ? -raw : raw);
}

}  // namespace kartstep
