#pragma once

#include <bit>
#include <cassert>
#include <compare>
#include <cstdint>
#include <type_traits>

#ifdef _MSC_VER
#include <intrin.h>
#endif

namespace kartstep {

/// An unsigned 128-bit integer: the exact product of two 64-bit ones.
struct Wide {
    std::uint64_t high = 0;
    std::uint64_t low = 0;

    friend constexpr auto operator<=>(Wide, Wide) = default;

    /// Wraps at 2^128.
    friend constexpr Wide operator+(Wide a, Wide b) {
        const std::uint64_t sum = a.low + b.low;
        return {a.high + b.high + (sum < a.low ? 1U : 0U), sum};
    }
};

[[nodiscard]] constexpr std::uint64_t magnitude(std::int64_t value) {
    const auto bits = static_cast<std::uint64_t>(value);
    return value < 0 ? 0 - bits : bits;
}

[[nodiscard]] constexpr int bit_length(std::uint64_t value) {
    return 64 - std::countl_zero(value);
}

/// The low 64 bits of `value >> shift`, for a shift of 0 to 127.
[[nodiscard]] constexpr std::uint64_t shift_right(Wide value, int shift) {
    if (shift >= 64) {
        return value.high >> (shift - 64);
    }
    return (value.low >> shift) | (value.high << 1 << (63 - shift));
}

/// For compilers with neither `__int128` nor intrinsics. Always compiled, so that every platform tests it.
namespace portable {

[[nodiscard]] constexpr Wide multiply_wide(std::uint64_t a, std::uint64_t b) {
    constexpr std::uint64_t half = 0xffff'ffff;
    const std::uint64_t low = (a & half) * (b & half);
    const std::uint64_t first_middle = (a >> 32) * (b & half) + (low >> 32);
    const std::uint64_t second_middle = (a & half) * (b >> 32) + (first_middle & half);
    return {(a >> 32) * (b >> 32) + (first_middle >> 32) + (second_middle >> 32),
            (second_middle << 32) | (low & half)};
}

[[nodiscard]] constexpr Wide multiply_signed(std::int64_t a, std::int64_t b) {
    const auto a_bits = static_cast<std::uint64_t>(a);
    const auto b_bits = static_cast<std::uint64_t>(b);
    Wide product = multiply_wide(a_bits, b_bits);
    product.high -= (a < 0 ? b_bits : 0) + (b < 0 ? a_bits : 0);
    return product;
}

[[nodiscard]] constexpr std::uint64_t divide_wide(Wide dividend, std::uint64_t divisor) {
    std::uint64_t remainder = dividend.high;
    std::uint64_t quotient = 0;
    for (int bit = 63; bit >= 0; --bit) {
        const bool carried = (remainder >> 63) != 0;
        remainder = (remainder << 1) | ((dividend.low >> bit) & 1);
        if (carried || remainder >= divisor) {
            remainder -= divisor;
            quotient |= std::uint64_t{1} << bit;
        }
    }
    return quotient;
}

}  // namespace portable

#ifdef __SIZEOF_INT128__

[[nodiscard]] constexpr Wide multiply_wide(std::uint64_t a, std::uint64_t b) {
    const __uint128_t product = __uint128_t{a} * b;
    return {static_cast<std::uint64_t>(product >> 64), static_cast<std::uint64_t>(product)};
}

/// The product in two's complement.
[[nodiscard]] constexpr Wide multiply_signed(std::int64_t a, std::int64_t b) {
#ifdef __x86_64__
    // Left to itself, GCC often multiplies all 128 bits of an operand that several products share.
    if (!std::is_constant_evaluated() && !__builtin_constant_p(a) && !__builtin_constant_p(b)) {
        Wide product;
        asm("imulq %3" : "=a"(product.low), "=d"(product.high) : "%0"(a), "rm"(b) : "cc");
        return product;
    }
#endif
    const __int128_t product = __int128_t{a} * b;
    return {static_cast<std::uint64_t>(product >> 64), static_cast<std::uint64_t>(product)};
}

/// Rounds down. The quotient must fit 64 bits: `dividend.high < divisor`.
[[nodiscard]] constexpr std::uint64_t divide_wide(Wide dividend, std::uint64_t divisor) {
    assert(dividend.high < divisor);
#ifdef __x86_64__
    // Compilers cannot know that it fits, and call a general routine. Volatile, because it traps on a
    // divisor of 0 and so must stay behind its caller's checks.
    if (!std::is_constant_evaluated() && !__builtin_constant_p(divisor)) {
        asm volatile("divq %2" : "+a"(dividend.low), "+d"(dividend.high) : "r"(divisor) : "cc");
        return dividend.low;
    }
#endif
    return static_cast<std::uint64_t>(((__uint128_t{dividend.high} << 64) | dividend.low) / divisor);
}

#elif defined(_MSC_VER) && (defined(_M_X64) || defined(_M_ARM64))

[[nodiscard]] constexpr Wide multiply_wide(std::uint64_t a, std::uint64_t b) {
    return std::is_constant_evaluated() ? portable::multiply_wide(a, b) : Wide{__umulh(a, b), a * b};
}

[[nodiscard]] constexpr Wide multiply_signed(std::int64_t a, std::int64_t b) {
    if (std::is_constant_evaluated()) {
        return portable::multiply_signed(a, b);
    }
    return {static_cast<std::uint64_t>(__mulh(a, b)),
            static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b)};
}

[[nodiscard]] constexpr std::uint64_t divide_wide(Wide dividend, std::uint64_t divisor) {
    assert(dividend.high < divisor);
#if defined(_M_X64) && !defined(_M_ARM64EC)
    if (!std::is_constant_evaluated()) {
        std::uint64_t remainder = 0;
        return _udiv128(dividend.high, dividend.low, divisor, &remainder);
    }
#endif
    return portable::divide_wide(dividend, divisor);
}

#else

using portable::divide_wide;
using portable::multiply_signed;
using portable::multiply_wide;

#endif

/// a × b ÷ 2^shift, rounded down. The result must fit 64 bits.
template <int shift>
    requires(shift > 0 && shift < 64)
[[nodiscard]] constexpr std::int64_t multiply_shift(std::int64_t a, std::int64_t b) {
    const Wide product = multiply_signed(a, b);
    const auto result = static_cast<std::int64_t>(shift_right(product, shift));
    assert(static_cast<std::int64_t>(product.high) >> (shift - 1) == result >> 63);
    return result;
}

/// a × b ÷ divisor, rounded toward zero. The divisor must not be 0 and the result must fit 64 bits.
[[nodiscard]] constexpr std::int64_t multiply_divide(std::int64_t a, std::int64_t b, std::int64_t divisor) {
    const auto quotient =
        static_cast<std::int64_t>(divide_wide(multiply_wide(magnitude(a), magnitude(b)), magnitude(divisor)));
    assert(quotient >= 0);
    return (a ^ b ^ divisor) < 0 ? -quotient : quotient;
}

}  // namespace kartstep
