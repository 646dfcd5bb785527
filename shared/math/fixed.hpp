#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <initializer_list>

#include "math/root.hpp"
#include "math/wide.hpp"

namespace kartstep {

/// A number in steps of 2^-32 within ±2^31. Sums are exact. Callers keep every result in range,
/// which sanitizer builds check.
class Fixed {
public:
    static constexpr int fraction_bits = 32;

    constexpr Fixed() = default;

    [[nodiscard]] static constexpr Fixed from_raw(std::int64_t raw) { return Fixed{raw}; }
    [[nodiscard]] static constexpr Fixed whole(std::int64_t value) { return Fixed{value * one_raw}; }

    /// Rounds toward zero.
    [[nodiscard]] static constexpr Fixed ratio(std::int64_t numerator, std::int64_t denominator) {
        return Fixed{multiply_divide(numerator, one_raw, denominator)};
    }

    [[nodiscard]] constexpr std::int64_t raw() const { return raw_; }
    [[nodiscard]] constexpr std::int64_t floor() const { return raw_ >> fraction_bits; }
    /// To nearest, halves upward.
    [[nodiscard]] constexpr std::int64_t round() const { return ((raw_ >> (fraction_bits - 1)) + 1) >> 1; }

    friend constexpr auto operator<=>(Fixed, Fixed) = default;

    friend constexpr Fixed operator-(Fixed a) { return Fixed{-a.raw_}; }
    friend constexpr Fixed operator+(Fixed a, Fixed b) { return Fixed{a.raw_ + b.raw_}; }
    friend constexpr Fixed operator-(Fixed a, Fixed b) { return Fixed{a.raw_ - b.raw_}; }

    /// Rounds down.
    friend constexpr Fixed operator*(Fixed a, Fixed b) {
        return Fixed{multiply_shift<fraction_bits>(a.raw_, b.raw_)};
    }
    /// Rounds toward zero. The divisor must not be 0.
    friend constexpr Fixed operator/(Fixed a, Fixed b) { return ratio(a.raw_, b.raw_); }

    /// Exact.
    friend constexpr Fixed operator*(Fixed a, std::signed_integral auto b) { return Fixed{a.raw_ * b}; }
    /// Rounds toward zero.
    friend constexpr Fixed operator/(Fixed a, std::signed_integral auto b) { return Fixed{a.raw_ / b}; }

    constexpr Fixed& operator+=(Fixed other) { return *this = *this + other; }
    constexpr Fixed& operator-=(Fixed other) { return *this = *this - other; }
    constexpr Fixed& operator*=(Fixed other) { return *this = *this * other; }

private:
    static constexpr std::int64_t one_raw = std::int64_t{1} << fraction_bits;

    constexpr explicit Fixed(std::int64_t raw) : raw_{raw} {}

    std::int64_t raw_ = 0;
};

/// A literal such as `0.625` as `digits` ÷ `scale`, read with no floating point on the way.
template <char... characters>
consteval auto literal_fraction() {
    static_assert((((characters >= '0' && characters <= '9') || characters == '.') && ...));
    struct Fraction {
        std::int64_t digits = 0;
        std::int64_t scale = 1;
    } fraction;
    bool after_point = false;
    for (const char character : {characters...}) {
        if (character == '.') {
            after_point = true;
        } else {
            fraction = {fraction.digits * 10 + (character - '0'), fraction.scale * (after_point ? 10 : 1)};
        }
    }
    return fraction;
}

/// `0.625_fx` rounds to nearest.
template <char... characters>
consteval Fixed operator""_fx() {
    const auto [digits, scale] = literal_fraction<characters...>();
    return Fixed::from_raw((Fixed::ratio(2 * digits, scale).raw() + 1) / 2);
}

[[nodiscard]] constexpr Fixed abs(Fixed value) {
    return Fixed::from_raw(value.raw() < 0 ? -value.raw() : value.raw());
}

// The standard ones choose between addresses, which GCC turns into stores and branches.
[[nodiscard]] constexpr Fixed min(Fixed a, Fixed b) {
    return Fixed::from_raw(b.raw() < a.raw() ? b.raw() : a.raw());
}
[[nodiscard]] constexpr Fixed max(Fixed a, Fixed b) {
    return Fixed::from_raw(a.raw() < b.raw() ? b.raw() : a.raw());
}
[[nodiscard]] constexpr Fixed clamp(Fixed value, Fixed low, Fixed high) {
    assert(low <= high);
    return min(max(value, low), high);
}

/// Exact to the last bit below 1, and low by under 2^-31 of itself above. A negative value gives 0.
[[nodiscard]] constexpr Fixed sqrt(Fixed value) {
    if (value <= Fixed{}) {
        return {};
    }
    const auto raw = static_cast<std::uint64_t>(value.raw());
    return Fixed::from_raw(static_cast<std::int64_t>(integer_root(Wide{raw >> 32, raw << 32})));
}

[[nodiscard]] constexpr Fixed lerp(Fixed from, Fixed to, Fixed share) {
    return from + (to - from) * share;
}

/// Moves by at most `step`, and never past the target.
[[nodiscard]] constexpr Fixed approach(Fixed value, Fixed target, Fixed step) {
    if (abs(target - value) <= step) {
        return target;
    }
    return value < target ? value + step : value - step;
}

}  // namespace kartstep
