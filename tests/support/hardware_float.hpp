#pragma once

#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdint>

#include "math/soft_float.hpp"

namespace kartstep::test {

static_assert(FLT_EVAL_METHOD == 0, "every operation must round to its own type");

/// The processor's rounding to 24 bits, with zero for a result under 2^-126. A sum, product, quotient or root
/// of floats that was first rounded to a double ends on the same value as if it had been rounded once.
inline double fl(double x) {
    if (x >= 0x1p-126 || x <= -0x1p-126) {
        return static_cast<float>(x);
    }
    // A subnormal float has fewer bits, so this is rounded at a larger scale.
    const double scaled = static_cast<float>(x * 0x1p64);
    return std::abs(scaled) < 0x1p-62 ? 0 : scaled * 0x1p-64;
}

/// For a double that holds a float's value.
inline Float32 soft(double x) {
    return float32_from_bits(std::bit_cast<std::uint32_t>(static_cast<float>(x)));
}

inline double hard(Float32 x) {
    return std::bit_cast<float>(binary32_bits(x));
}

}  // namespace kartstep::test
