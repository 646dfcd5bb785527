#pragma once

#include <algorithm>
#include <bit>
#include <compare>
#include <cstdint>
#include <optional>

#include "math/fixed.hpp"
#include "math/inlining.hpp"
#include "math/wide.hpp"

// IEEE 754 rounding on integers: what reproducing a game's float arithmetic bit for bit takes.

namespace kartstep {

/// Significant bits of the IEEE 754 formats.
enum class Precision : std::uint8_t { binary32 = 24, binary64 = 53 };

/// A number in steps of 2^-56 within ±128. Sums are exact, and rounding is always spelt out.
/// Callers keep every result in range, after its rounding.
class Exact {
public:
    static constexpr int fraction_bits = 56;

    constexpr Exact() = default;

    [[nodiscard]] static constexpr Exact from_raw(std::int64_t raw) { return Exact{raw}; }
    [[nodiscard]] static constexpr Exact whole(std::int64_t value) { return Exact{value * one_raw}; }
    [[nodiscard]] static constexpr Exact from_fixed(Fixed value) { return Exact{value.raw() * fixed_step}; }

    [[nodiscard]] constexpr std::int64_t raw() const { return raw_; }
    [[nodiscard]] constexpr std::int64_t floor() const { return raw_ >> fraction_bits; }
    /// Rounds toward zero.
    [[nodiscard]] constexpr Fixed to_fixed() const { return Fixed::from_raw(raw_ / fixed_step); }

    /// Times 2^exponent, for an exponent within ±63. Rounds down.
    [[nodiscard]] constexpr Exact scaled(int exponent) const {
        return Exact{exponent >= 0 ? raw_ << exponent : raw_ >> -exponent};
    }

    friend constexpr auto operator<=>(Exact, Exact) = default;
    friend constexpr Exact operator-(Exact a) { return Exact{-a.raw_}; }
    friend constexpr Exact operator+(Exact a, Exact b) { return Exact{a.raw_ + b.raw_}; }
    friend constexpr Exact operator-(Exact a, Exact b) { return Exact{a.raw_ - b.raw_}; }

private:
    static constexpr std::int64_t one_raw = std::int64_t{1} << fraction_bits;
    static constexpr std::int64_t fixed_step = one_raw >> Fixed::fraction_bits;

    constexpr explicit Exact(std::int64_t raw) : raw_{raw} {}

    std::int64_t raw_ = 0;
};

[[nodiscard]] constexpr Exact abs(Exact value) {
    return value < Exact{} ? -value : value;
}

namespace detail {

/// Clears the low `bits` bits (at least one), rounding to nearest with ties to even.
[[nodiscard]] constexpr std::int64_t round_off(std::int64_t value, int bits) {
    const std::int64_t unit = std::int64_t{1} << bits;
    return (value + (unit >> 1) - 1 + ((value >> bits) & 1)) & -unit;
}

[[nodiscard]] constexpr std::int64_t round_to(std::int64_t value, Precision precision) {
    const std::uint64_t excess = magnitude(value) >> static_cast<int>(precision);
    return excess != 0 ? round_off(value, bit_length(excess)) : value;
}

/// The value `significand` × 2^exponent in raw steps, rounded toward zero.
[[nodiscard]] constexpr Exact assemble(bool negative, std::int64_t significand, int exponent) {
    assert(bit_length(magnitude(significand)) + exponent < 64);
    const std::int64_t size =
        exponent >= 0 ? significand << exponent : significand >> std::min(-exponent, 63);
    return Exact::from_raw(negative ? -size : size);
}

}  // namespace detail

/// To nearest, ties to even.
[[nodiscard]] constexpr Exact rounded(Exact value, Precision precision) {
    return Exact::from_raw(detail::round_to(value.raw(), precision));
}

[[nodiscard]] constexpr Exact round32(Exact value) {
    return rounded(value, Precision::binary32);
}
[[nodiscard]] constexpr Exact round64(Exact value) {
    return rounded(value, Precision::binary64);
}
/// A binary64 result stored in a binary32 variable, which rounds twice.
[[nodiscard]] constexpr Exact round64_32(Exact value) {
    return round32(round64(value));
}

namespace detail {

/// `product` for a result of any size, however small.
template <Precision... precisions>
[[nodiscard]] KARTSTEP_NOINLINE constexpr Exact normalised_product(Exact a, Exact b) {
    if (a == Exact{} || b == Exact{}) {
        return {};
    }
    const int a_shift = std::countl_zero(magnitude(a.raw()));
    const int b_shift = std::countl_zero(magnitude(b.raw()));
    const Wide full = multiply_wide(magnitude(a.raw()) << a_shift, magnitude(b.raw()) << b_shift);
    // The top 61 or 62 bits, with the lowest set if any were cut, round as the whole product would.
    const bool inexact = ((full.high & 3) | full.low) != 0;
    auto significand = static_cast<std::int64_t>((full.high >> 2) | (inexact ? 1U : 0U));
    ((significand =
          detail::round_off(significand, (significand >> 61 != 0 ? 62 : 61) - static_cast<int>(precisions))),
     ...);
    return detail::assemble((a.raw() ^ b.raw()) < 0, significand,
                            66 - Exact::fraction_bits - a_shift - b_shift);
}

}  // namespace detail

/// The exact product rounded to each precision in turn. Bits below 2^-56 are then cut toward zero.
template <Precision first, Precision... others>
[[nodiscard]] constexpr Exact product(Exact a, Exact b) {
    const Wide full = multiply_signed(a.raw(), b.raw());
    // Given two bits to spare, this rounds as the whole product would if its lowest is set for any cut.
    const bool inexact = full.low << (64 - Exact::fraction_bits) != 0;
    auto raw = static_cast<std::int64_t>(shift_right(full, Exact::fraction_bits) | (inexact ? 1U : 0U));
    if (magnitude(raw) >> (static_cast<int>(first) + 1) == 0) [[unlikely]] {
        return detail::normalised_product<first, others...>(a, b);
    }
    raw = detail::round_to(raw, first);
    ((raw = detail::round_to(raw, others)), ...);
    return Exact::from_raw(raw);
}

[[nodiscard]] constexpr Exact multiply32(Exact a, Exact b) {
    return product<Precision::binary32>(a, b);
}
[[nodiscard]] constexpr Exact multiply64(Exact a, Exact b) {
    return product<Precision::binary64>(a, b);
}
[[nodiscard]] constexpr Exact multiply64_32(Exact a, Exact b) {
    return product<Precision::binary64, Precision::binary32>(a, b);
}

/// The exact quotient of two integers, rounded once and then cut like a product.
/// The divisor must not be 0.
[[nodiscard]] constexpr Exact quotient(std::int64_t dividend, std::int64_t divisor, Precision precision) {
    if (dividend == 0) {
        return {};
    }
    const int dividend_shift = std::countl_zero(magnitude(dividend));
    const int divisor_shift = std::countl_zero(magnitude(divisor));
    const std::uint64_t top = magnitude(dividend) << dividend_shift;
    const std::uint64_t bottom = magnitude(divisor) << divisor_shift;
    const Wide numerator{top >> 4, top << 60};
    const std::uint64_t whole = divide_wide(numerator, bottom);
    const bool inexact = multiply_wide(whole, bottom) != numerator;
    const auto significand = static_cast<std::int64_t>(whole | (inexact ? 1U : 0U));
    return detail::assemble((dividend ^ divisor) < 0, detail::round_to(significand, precision),
                            Exact::fraction_bits - 60 + divisor_shift - dividend_shift);
}

[[nodiscard]] constexpr Exact divide32(Exact a, Exact b) {
    return quotient(a.raw(), b.raw(), Precision::binary32);
}

/// The IEEE 754 bit pattern of the value rounded to binary32.
[[nodiscard]] constexpr std::uint32_t binary32_bits(Exact value) {
    const std::uint64_t size = magnitude(round32(value).raw());
    if (size == 0) {
        return 0;
    }
    const auto exponent = static_cast<std::uint32_t>(bit_length(size) - Exact::fraction_bits + 126);
    const auto fraction = static_cast<std::uint32_t>(size << std::countl_zero(size) << 1 >> 41);
    return (value < Exact{} ? 1U << 31 : 0U) | (exponent << 23) | fraction;
}

/// Empty if the pattern is not a number that `Exact` holds exactly. Both zeros give zero.
[[nodiscard]] constexpr std::optional<Exact> from_binary32_bits(std::uint32_t bits) {
    if (bits << 1 == 0) {
        return Exact{};
    }
    const std::uint32_t significand = (bits & 0x7f'ffff) | 0x80'0000;
    const int exponent = static_cast<int>((bits >> 23) & 0xff) - 150 + Exact::fraction_bits;
    if (exponent > 39 || exponent < -std::countr_zero(significand)) {
        return std::nullopt;
    }
    return detail::assemble(bits >> 31 != 0, significand, exponent);
}

}  // namespace kartstep
