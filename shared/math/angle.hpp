#pragma once

#include <cstdint>

#include "math/fixed.hpp"
#include "math/vector.hpp"

namespace kartstep {

inline constexpr Fixed pi = 3.14159265359_fx;

/// An angle in steps of 2^-32 of a turn. It wraps, so it has no order; compare `turns()` instead.
class Angle {
public:
    constexpr Angle() = default;

    /// Whole turns are dropped.
    [[nodiscard]] static constexpr Angle from_raw(std::int64_t raw) {
        return Angle{static_cast<std::uint32_t>(raw)};
    }
    [[nodiscard]] static constexpr Angle from_turns(Fixed turns) { return from_raw(turns.raw()); }
    /// Rounds toward zero.
    [[nodiscard]] static constexpr Angle from_degrees(Fixed degrees) { return from_turns(degrees / 360); }
    /// Within 3 steps up to half a turn either way, and half a step more for each further radian.
    [[nodiscard]] static constexpr Angle from_radians(Fixed radians) {
        return from_turns(radians * 0.15915494310_fx);
    }

    /// From -2^31 to 2^31 - 1.
    [[nodiscard]] constexpr std::int64_t raw() const { return static_cast<std::int32_t>(bits_); }
    /// From -1/2 up to, but not including, 1/2.
    [[nodiscard]] constexpr Fixed turns() const { return Fixed::from_raw(raw()); }
    [[nodiscard]] constexpr Fixed degrees() const { return turns() * 360; }
    /// Within 2^-31.
    [[nodiscard]] constexpr Fixed radians() const { return turns() * (pi * 2); }

    friend constexpr bool operator==(Angle, Angle) = default;
    friend constexpr Angle operator-(Angle a) { return from_raw(-a.raw()); }
    friend constexpr Angle operator+(Angle a, Angle b) { return from_raw(a.raw() + b.raw()); }
    friend constexpr Angle operator-(Angle a, Angle b) { return from_raw(a.raw() - b.raw()); }
    constexpr Angle& operator+=(Angle other) { return *this = *this + other; }
    constexpr Angle& operator-=(Angle other) { return *this = *this - other; }

private:
    constexpr explicit Angle(std::uint32_t bits) : bits_{bits} {}

    std::uint32_t bits_ = 0;
};

/// The unit vector (sine, cosine) of a heading. Heading 0 faces +Z, and a positive change turns left.
/// Each component is within 2^-32, and exact at quarter turns.
[[nodiscard]] Vec2 direction(Angle heading);

[[nodiscard]] inline Fixed sin(Angle angle) {
    return direction(angle).x;
}
[[nodiscard]] inline Fixed cos(Angle angle) {
    return direction(angle).z;
}

/// Within 2^-22 of a turn for any arguments, and exact on the axes and diagonals. (0, 0) gives 0.
[[nodiscard]] Angle atan2(Fixed sine, Fixed cosine);

[[nodiscard]] inline Angle heading_of(Vec2 v) {
    return atan2(v.x, v.z);
}

}  // namespace kartstep
