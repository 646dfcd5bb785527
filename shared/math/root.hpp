#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "math/wide.hpp"

namespace kartstep {
namespace detail {

/// Entry i is 2^15 ÷ √((i + 64.5) ÷ 256): a first guess, good to 8 bits, for a top byte of i + 64.
inline constexpr auto inverse_root_guesses = [] {
    std::array<std::uint16_t, 192> guesses{};
    for (std::uint64_t i = 0; i < guesses.size(); ++i) {
        std::uint64_t guess = 0;
        for (std::uint64_t bit = 1U << 15; bit != 0; bit >>= 1) {
            if ((guess + bit) * (guess + bit) * (2 * i + 129) <= std::uint64_t{1} << 39) {
                guess += bit;
            }
        }
        guesses[i] = static_cast<std::uint16_t>(guess);
    }
    return guesses;
}();

}  // namespace detail

/// 2^94 ÷ √value for a value of at least 2^62. Never too large, and too small by under 2^-30 of itself.
[[nodiscard]] constexpr std::uint64_t inverse_root(std::uint64_t value) {
    assert(value >> 62 != 0);
    std::uint64_t root = std::uint64_t{detail::inverse_root_guesses[(value >> 56) - 64]} << 47;
    // Newton's step r × (3 − v r²) ÷ 2 doubles the good bits and needs no division.
    for (int round = 0; round < 2; ++round) {
        const std::uint64_t near_one = multiply_wide(multiply_wide(root, root).high, value).high;
        root = multiply_wide(root, ((std::uint64_t{3} << 60) - near_one - 2) << 2).high << 1;
    }
    return root;
}

/// The largest integer whose square is at most `value`.
[[nodiscard]] constexpr std::uint64_t integer_root(std::uint64_t value) {
    if (value == 0) {
        return 0;
    }
    const int half_shift = std::countl_zero(value) / 2;
    const std::uint64_t scaled = value << (2 * half_shift);
    std::uint64_t root = multiply_wide(scaled, inverse_root(scaled)).high >> (30 + half_shift);
    while (value - root * root > 2 * root) {
        ++root;
    }
    return root;
}

/// √value rounded down to 32 significant bits.
[[nodiscard]] constexpr std::uint64_t integer_root(Wide value) {
    const int half_shift = (bit_length(value.high) + 1) / 2;
    return integer_root(shift_right(value, 2 * half_shift)) << half_shift;
}

}  // namespace kartstep
