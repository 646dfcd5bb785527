#pragma once

#include <boost/multiprecision/cpp_int.hpp>
#include <boost/test/unit_test.hpp>
#include <cstdint>

#include "math/random.hpp"
#include "tests/support/effort.hpp"
#include "tests/support/printing.hpp"

/// Ends the test with the inputs if a property fails. Unlike BOOST_TEST, it costs nothing while it holds.
// NOLINTBEGIN(bugprone-macro-parentheses): `inputs` is a chain of <<.
#define REQUIRE_FOR(inputs, ...)                              \
    do {                                                      \
        if (const bool holds = (__VA_ARGS__); !holds) {       \
            BOOST_FAIL(#__VA_ARGS__ " fails for " << inputs); \
        }                                                     \
    } while (false)
// NOLINTEND(bugprone-macro-parentheses)

namespace kartstep::test {

/// Holds 512 bits, and throws rather than overflow. Division rounds toward zero.
using Big = boost::multiprecision::checked_int512_t;

inline Big two_to(int exponent) {
    return Big{1} << exponent;
}

inline Big big(Wide value) {
    return (Big{value.high} << 64) + value.low;
}

inline bool fits_63_bits(const Big& value) {
    return abs(value) < two_to(63);
}

/// The divisor must be positive.
inline Big divide_down(const Big& dividend, const Big& divisor) {
    return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}

/// Random integers that favour the awkward: every length, single bits, runs of ones and their neighbours.
class Draw {
public:
    explicit Draw(std::uint64_t seed) : random_{seed} {}

    int between(int low, int high) { return static_cast<int>(random_.between(low, high)); }

    /// Under 2^bits.
    std::uint64_t natural(int bits = 64) {
        const int length = between(0, 3) == 0 ? bits : between(1, bits);
        const std::uint64_t ones = ~std::uint64_t{0} >> (64 - length);
        const std::uint64_t top = ones / 2 + 1;
        switch (between(0, 7)) {
            case 0:
                return (top + static_cast<std::uint64_t>(between(-1, 1))) & ones;
            case 1:
                return (ones << between(0, length - 1)) & ones;
            case 2:
                return (random_.next() << between(0, length - 1)) & ones;
            default:
                return (random_.next() & ones) | top;
        }
    }

    std::int64_t integer(int bits = 63) {
        const auto size = static_cast<std::int64_t>(natural(bits));
        return between(0, 1) == 0 ? size : -size;
    }

    Fixed fixed(int bits = 63) { return Fixed::from_raw(integer(bits)); }

private:
    Random random_;
};

}  // namespace kartstep::test
