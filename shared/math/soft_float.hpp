#pragma once

#include <algorithm>
#include <bit>
#include <cassert>
#include <compare>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include "math/fixed.hpp"
#include "math/root.hpp"
#include "math/wide.hpp"

namespace kartstep {

/// An IEEE 754 number of `precision` significant bits, on integers alone. Every operation rounds to nearest,
/// ties to even. Zero has no sign, and a result under the smallest normal number becomes zero. There is no
/// infinity or NaN: callers keep results in range, and divisors from zero.
template <int precision>
    requires(precision == 24 || precision == 53)
class SoftFloat {
    using Significand = std::conditional_t<precision == 24, std::int32_t, std::int64_t>;

public:
    static constexpr int exponent_min = precision == 24 ? -149 : -1074;
    /// So low that zero loses every alignment, and makes every product underflow.
    static constexpr int zero_exponent = -10'000;

    constexpr SoftFloat() = default;

    /// `value` × 2^exponent, for a value within ±2^62.
    [[nodiscard]] static constexpr SoftFloat nearest_to(std::int64_t value, int exponent = 0) {
        if (value == 0) {
            return {};
        }
        constexpr int dropped = 62 - precision;
        // The complement of a negative power of two has a bit less, which gives a significand of
        // -2^precision.
        const int shift = std::countl_zero(static_cast<std::uint64_t>(value ^ (value >> 63))) - 2;
        assert(shift >= 0);
        return from_parts(round_off(value << shift, dropped), exponent - shift + dropped);
    }
    [[nodiscard]] static constexpr SoftFloat from_fixed(Fixed value) {
        return nearest_to(value.raw(), -Fixed::fraction_bits);
    }
    /// Exact from the narrower format, and rounded from the wider.
    template <int other_precision>
    [[nodiscard]] static constexpr SoftFloat from(SoftFloat<other_precision> other) {
        if constexpr (other_precision < precision) {
            constexpr int gained = precision - other_precision;
            return from_parts(other.significand() << gained, other.exponent() - gained);
        }
        return nearest_to(other.significand(), other.exponent());
    }

    /// `dividend` ÷ `divisor` × 2^exponent.
    [[nodiscard]] static constexpr SoftFloat ratio(std::int64_t dividend, std::int64_t divisor,
                                                   int exponent = 0) {
        assert(divisor != 0);
        if (dividend == 0) {
            return {};
        }
        const int top_shift = std::countl_zero(magnitude(dividend));
        const int bottom_shift = std::countl_zero(magnitude(divisor));
        const std::uint64_t top = magnitude(dividend) << top_shift;
        const std::uint64_t bottom = magnitude(divisor) << bottom_shift;
        const std::uint64_t whole = divide_wide({top >> 4, top << 60}, bottom);
        const std::int64_t size = sticky(static_cast<std::int64_t>(whole), whole * bottom != top << 60);
        return nearest_to((dividend ^ divisor) < 0 ? -size : size, exponent - 60 + bottom_shift - top_shift);
    }

    /// The bit pattern without its sign bit, negated for a negative number. It has the numbers' order.
    [[nodiscard]] constexpr std::int64_t raw() const {
        const std::int64_t size = (std::int64_t{std::max(exponent_ - exponent_min, 0)} << (precision - 1)) +
                                  static_cast<std::int64_t>(magnitude(significand_));
        return significand_ < 0 ? -size : size;
    }
    /// A subnormal pattern gives zero.
    [[nodiscard]] static constexpr SoftFloat from_raw(std::int64_t raw) {
        const auto size = static_cast<std::int64_t>(magnitude(raw));
        const std::int64_t significand = leading_bit + size % leading_bit;
        return from_parts(raw < 0 ? -significand : significand,
                          static_cast<int>(size / leading_bit) - 1 + exponent_min);
    }

    /// From a significand of 2^(precision - 1) to 2^precision in size, flushing to zero. One that rounding
    /// carried up to the latter is left so, which saves a step.
    [[nodiscard]] static constexpr SoftFloat from_parts(std::int64_t significand, int exponent) {
        if (exponent >= exponent_min) [[likely]] {
            return {significand, exponent};
        }
        const bool carried = exponent == exponent_min - 1 && magnitude(significand) >> precision != 0;
        return carried ? SoftFloat{significand / 2, exponent_min} : SoftFloat{};
    }

    /// The value is `significand()` × 2^`exponent()`.
    [[nodiscard]] constexpr std::int64_t significand() const { return significand_; }
    [[nodiscard]] constexpr int exponent() const { return exponent_; }

    /// Times 2^power, which needs no rounding.
    [[nodiscard]] constexpr SoftFloat scaled(int power) const {
        return from_parts(significand_, exponent_ + power);
    }

    /// Times 2^bits, toward zero. A value beyond ±2^62 gives one of that size.
    [[nodiscard]] constexpr std::int64_t truncated(int bits = 0) const {
        constexpr int room = 62 - precision;
        const std::int64_t sign = std::int64_t{significand_} >> 63;
        const int shift = std::min(std::max(room - bits - exponent_, 0), 63);
        return (((significand_ ^ sign) - sign) << room >> shift ^ sign) - sign;
    }
    /// The nearest integer, ties to even, with the same limit.
    [[nodiscard]] constexpr std::int64_t rounded() const {
        return exponent_ >= 0 ? truncated() : round_off(significand_, std::min(-exponent_, 62));
    }
    /// Toward zero. A value beyond ±2^30 gives one of that size.
    [[nodiscard]] constexpr Fixed to_fixed() const {
        return Fixed::from_raw(truncated(Fixed::fraction_bits));
    }

    friend constexpr bool operator==(SoftFloat a, SoftFloat b) { return a.raw() == b.raw(); }
    friend constexpr std::strong_ordering operator<=>(SoftFloat a, SoftFloat b) {
        return a.raw() <=> b.raw();
    }

    friend constexpr SoftFloat operator-(SoftFloat a) { return {-std::int64_t{a.significand_}, a.exponent_}; }

    friend constexpr SoftFloat operator+(SoftFloat a, SoftFloat b) {
        constexpr int guard_bits = 60 - precision;
        if constexpr (guard_bits > precision + 2) {
            const int gap = a.exponent_ - b.exponent_;
            if (gap > guard_bits || gap < -guard_bits) [[unlikely]] {
                // The smaller is under a quarter of the other's last bit.
                return gap > 0 ? a : b;
            }
            const int bottom = std::min(a.exponent_, b.exponent_);
            return nearest_to(
                (a.significand() << (a.exponent_ - bottom)) + (b.significand() << (b.exponent_ - bottom)),
                bottom);
        } else {
            const int top = std::max(a.exponent_, b.exponent_);
            const auto aligned = [top](SoftFloat term) {
                const int shift = std::min(top - term.exponent_, 63);
                const std::int64_t whole = term.significand() << guard_bits;
                return sticky(whole >> shift, whole >> shift << shift != whole);
            };
            return nearest_to(aligned(a) + aligned(b), top - guard_bits);
        }
    }
    friend constexpr SoftFloat operator-(SoftFloat a, SoftFloat b) { return a + -b; }

    friend constexpr SoftFloat operator*(SoftFloat a, SoftFloat b) {
        if constexpr (precision == 24) {
            const std::int64_t product = std::int64_t{a.significand_} * b.significand_;
            const int dropped = static_cast<std::uint64_t>(product + (1LL << 47)) >> 48 != 0 ? 24 : 23;
            return from_parts(round_off(product, dropped), a.exponent_ + b.exponent_ + dropped);
        } else {
            constexpr int cut = 46;
            const Wide product = multiply_signed(a.significand_, b.significand_);
            const auto top = static_cast<std::int64_t>(shift_right(product, cut));
            return nearest_to(sticky(top, product.low << (64 - cut) != 0), a.exponent_ + b.exponent_ + cut);
        }
    }

    friend constexpr SoftFloat operator/(SoftFloat a, SoftFloat b) {
        return ratio(a.significand_, b.significand_, a.exponent_ - b.exponent_);
    }

    friend constexpr SoftFloat abs(SoftFloat a) {
        return {static_cast<std::int64_t>(magnitude(a.significand_)), a.exponent_};
    }

    /// `a` must not be negative.
    friend constexpr SoftFloat sqrt(SoftFloat a)
        requires(precision == 24)
    {
        assert(a.significand_ >= 0);
        const int shift = 32 + (a.exponent_ & 1);
        const std::uint64_t square = magnitude(a.significand_) << shift;
        const std::uint64_t root = integer_root(square);
        return nearest_to(sticky(static_cast<std::int64_t>(root), root * root != square),
                          (a.exponent_ - shift) / 2);
    }

    constexpr SoftFloat& operator+=(SoftFloat other) { return *this = *this + other; }
    constexpr SoftFloat& operator-=(SoftFloat other) { return *this = *this - other; }
    constexpr SoftFloat& operator*=(SoftFloat other) { return *this = *this * other; }

private:
    static constexpr std::int64_t leading_bit = std::int64_t{1} << (precision - 1);

    constexpr SoftFloat(std::int64_t significand, int exponent)
        : significand_{static_cast<Significand>(significand)}, exponent_{exponent} {}

    /// `value` ÷ 2^bits, to nearest and ties to even.
    [[nodiscard]] static constexpr std::int64_t round_off(std::int64_t value, int bits) {
        return (value + (std::int64_t{1} << (bits - 1)) - 1 + ((value >> bits) & 1)) >> bits;
    }

    /// Given two bits to spare, a value whose lowest is set for any that were cut rounds as the whole would.
    [[nodiscard]] static constexpr std::int64_t sticky(std::int64_t value, bool inexact) {
        return value | (inexact ? 1 : 0);
    }

    Significand significand_ = 0;  ///< Zero, or from 2^(precision - 1) to 2^precision in size.
    std::int32_t exponent_ = zero_exponent;
};

using Float32 = SoftFloat<24>;
using Float64 = SoftFloat<53>;

[[nodiscard]] constexpr Float32 f32(std::integral auto whole) {
    return Float32::nearest_to(static_cast<std::int64_t>(whole));
}
[[nodiscard]] constexpr Float32 f32(Float64 value) {
    return Float32::from(value);
}
[[nodiscard]] constexpr Float64 f64(Float32 value) {
    return Float64::from(value);
}

/// `0.45_f32` and `0.45_f64` are the numbers of those formats that are nearest to 0.45.
template <char... characters>
consteval Float32 operator""_f32() {
    return Float32::ratio(literal_fraction<characters...>().digits, literal_fraction<characters...>().scale);
}
template <char... characters>
consteval Float64 operator""_f64() {
    return Float64::ratio(literal_fraction<characters...>().digits, literal_fraction<characters...>().scale);
}

/// The IEEE 754 bit pattern.
[[nodiscard]] constexpr std::uint32_t binary32_bits(Float32 value) {
    return static_cast<std::uint32_t>(magnitude(value.raw())) | (value.raw() < 0 ? 1U << 31 : 0U);
}

/// An infinity or a NaN gives a number of 2^128 or more, which is in no field's range.
[[nodiscard]] constexpr Float32 float32_from_bits(std::uint32_t bits) {
    const std::int64_t sign = -std::int64_t{bits >> 31};
    const int biased = static_cast<int>(bits >> 23 & 0xff);
    return biased == 0 ? Float32{}
                       : Float32::from_parts((((bits & 0x7f'ffff) | 0x80'0000) ^ sign) - sign, biased - 150);
}

/// Every operation rounds each coordinate once.
struct Float3 {
    Float32 x;
    Float32 y;
    Float32 z;

    [[nodiscard]] constexpr Float3 scaled(int power) const {
        return {x.scaled(power), y.scaled(power), z.scaled(power)};
    }

    friend constexpr bool operator==(const Float3&, const Float3&) = default;
    friend constexpr Float3 operator-(const Float3& a) { return {-a.x, -a.y, -a.z}; }
    friend constexpr Float3 operator+(const Float3& a, const Float3& b) {
        return {a.x + b.x, a.y + b.y, a.z + b.z};
    }
    friend constexpr Float3 operator-(const Float3& a, const Float3& b) { return a + -b; }
    friend constexpr Float3 operator*(const Float3& a, Float32 b) { return {a.x * b, a.y * b, a.z * b}; }
    constexpr Float3& operator+=(const Float3& other) { return *this = *this + other; }
    constexpr Float3& operator-=(const Float3& other) { return *this = *this - other; }
};

/// Adds from the left, with five roundings.
[[nodiscard]] constexpr Float32 dot(const Float3& a, const Float3& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

}  // namespace kartstep
