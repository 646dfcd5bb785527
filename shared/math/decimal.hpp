#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "math/exact.hpp"
#include "math/fixed.hpp"
#include "math/soft_float.hpp"

namespace kartstep {

/// A number as a person wrote it: digits × 10^exponent. Equal values from `parse_decimal` are equal
/// field by field, because their digits never end in 0.
struct Decimal {
    static constexpr int digits_max = 18;
    static constexpr int exponent_max = 99;

    std::int64_t digits = 0;
    std::int32_t exponent = 0;

    friend constexpr bool operator==(Decimal, Decimal) = default;
};

/// Reads `-12.5`, `+.5` or `1e-7`, and nothing around it. Significant digits past the 18th are
/// dropped. Empty if the text is no such number, or its exponent ends up beyond ±99.
[[nodiscard]] std::optional<Decimal> parse_decimal(std::string_view text);

/// Rounds to nearest, halves away from zero. Empty beyond ±2^30.
[[nodiscard]] std::optional<Fixed> to_fixed(Decimal value);

/// As `to_fixed` of the exact product, so that 1e7 × 1e-7 is exactly 1.
[[nodiscard]] std::optional<Fixed> product_to_fixed(Decimal a, Decimal b);

/// The nearest binary32 or binary64 number, with any bits below 2^-56 cut toward zero.
/// Rounded to 18 decimal places first. Empty beyond ±127.
[[nodiscard]] std::optional<Exact> to_exact(Decimal value, Precision precision);

/// The nearest binary32 number, after rounding to 18 decimal places. Empty beyond ±2^30.
[[nodiscard]] std::optional<Float32> to_float32(Decimal value);

/// Plain notation, with no exponent.
[[nodiscard]] std::string to_string(Decimal value);

/// The fewest decimal places that read back as the same value. `value` must be within ±10^8.
[[nodiscard]] std::string to_string(Fixed value);
/// Likewise, for a value within ±127 that is already rounded to `precision`.
[[nodiscard]] std::string to_string(Exact value, Precision precision);
/// Likewise. One that no 18 places give is written like `8388608*2^-149`.
[[nodiscard]] std::string to_string(Float32 value);

}  // namespace kartstep
