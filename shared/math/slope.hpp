#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "math/vector.hpp"

// Quick where `normalized` and `sqrt` are exact: every kart needs these in every tick.

namespace kartstep {
namespace detail {

/// A smooth function from 0 up to `end`, as straight lines between 257 of its values, which must be within
/// ±2.
template <int end>
class Curve {
public:
    constexpr explicit Curve(auto function) {
        for (std::size_t i = 0; i < values_.size(); ++i) {
            const Fixed value = function(Fixed::from_raw(spacing * static_cast<std::int64_t>(i)));
            values_[i] = static_cast<std::int32_t>((value.raw() + 2) / 4);
        }
    }

    [[nodiscard]] constexpr Fixed at(Fixed argument) const {
        const std::uint64_t raw = static_cast<std::uint64_t>(argument.raw());
        const auto index = static_cast<std::size_t>(raw / spacing);
        const std::int64_t low = values_[index];
        const auto between = static_cast<std::int64_t>(raw % spacing);
        return Fixed::from_raw(low * 4 + (((values_[index + 1] - low) * between) >> (spacing_bits - 2)));
    }

private:
    static constexpr std::int64_t spacing = Fixed::whole(end).raw() / 256;
    static constexpr int spacing_bits = bit_length(std::uint64_t{spacing}) - 1;

    std::array<std::int32_t, 257> values_{};
};

inline constexpr Curve<2> slope_sines{[](Fixed slope) { return normalized(Vec2{slope, 1_fx}).x; }};
inline constexpr Curve<1> cosines{[](Fixed sine) { return sqrt(1_fx - sine * sine); }};

}  // namespace detail

/// The sine of the angle of a slope that rises this much in a metre. Within 2^-17; exact at 0, and odd.
[[nodiscard]] constexpr Fixed sine_of_slope(Fixed slope) {
    const Fixed size = abs(slope);
    if (size >= 2_fx) [[unlikely]] {
        return normalized(Vec2{slope, 1_fx}).x;
    }
    const Fixed sine = detail::slope_sines.at(size);
    return slope < Fixed{} ? -sine : sine;
}

/// √(1 - sine²), for a sine from -1 to 1. Within 2^-17, and exact at 0.
[[nodiscard]] constexpr Fixed cosine_from_sine(Fixed sine) {
    const Fixed size = abs(sine);
    if (size > 0.75_fx) [[unlikely]] {
        return sqrt(1_fx - sine * sine);
    }
    return detail::cosines.at(size);
}

}  // namespace kartstep
