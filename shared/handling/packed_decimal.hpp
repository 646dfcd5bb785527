#pragma once

#include <algorithm>
#include <cstdint>

#include "math/decimal.hpp"

namespace kartstep {

/// A decimal of 15 significant digits in one integer, whose order is that of the values. For tuning
/// that spans too many powers of ten for a `Fixed`.
class PackedDecimal {
public:
    constexpr PackedDecimal() = default;

    /// Further digits are dropped, and a negative value gives a raw value that no field allows.
    constexpr explicit PackedDecimal(Decimal value) {
        if (value.digits <= 0) {
            raw_ = value.digits == 0 ? 0 : -1;
            return;
        }
        std::int64_t exponent = value.exponent;
        for (; value.digits >= digit_span; value.digits /= 10) {
            ++exponent;
        }
        for (; value.digits < digit_span / 10; value.digits *= 10) {
            --exponent;
        }
        raw_ = (std::clamp(exponent, -bias, bias) + bias) * digit_span + value.digits;
    }

    [[nodiscard]] static constexpr PackedDecimal from_raw(std::int64_t raw) {
        PackedDecimal packed;
        packed.raw_ = raw;
        return packed;
    }

    [[nodiscard]] constexpr std::int64_t raw() const { return raw_; }

    [[nodiscard]] constexpr Decimal value() const {
        Decimal value{raw_ % digit_span, static_cast<std::int32_t>(raw_ / digit_span - bias)};
        for (; value.digits != 0 && value.digits % 10 == 0; value.digits /= 10) {
            ++value.exponent;
        }
        return value.digits == 0 ? Decimal{} : value;
    }

    friend constexpr bool operator==(PackedDecimal, PackedDecimal) = default;

private:
    static constexpr std::int64_t digit_span = 1'000'000'000'000'000;
    static constexpr std::int64_t bias = 128;

    std::int64_t raw_ = 0;
};

}  // namespace kartstep
