#pragma once

#include <concepts>

#include "math/fixed.hpp"

// The world is right-handed with Y up. `length` and `normalized` take components up to ±2^30.
// `dot` and `cross` are sums of `Fixed` products and share their range: one of two world-sized
// operands should be a unit vector.

namespace kartstep {

/// A vector in the horizontal plane.
struct Vec2 {
    Fixed x;
    Fixed z;

    friend constexpr bool operator==(Vec2, Vec2) = default;
    friend constexpr Vec2 operator-(Vec2 a) { return {-a.x, -a.z}; }
    friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.z + b.z}; }
    friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.z - b.z}; }
    friend constexpr Vec2 operator*(Vec2 a, Fixed b) { return {a.x * b, a.z * b}; }
    friend constexpr Vec2 operator/(Vec2 a, std::signed_integral auto b) { return {a.x / b, a.z / b}; }
    constexpr Vec2& operator+=(Vec2 other) { return *this = *this + other; }
    constexpr Vec2& operator-=(Vec2 other) { return *this = *this - other; }
};

struct Vec3 {
    Fixed x;
    Fixed y;
    Fixed z;

    friend constexpr bool operator==(Vec3, Vec3) = default;
    friend constexpr Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
    friend constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend constexpr Vec3 operator*(Vec3 a, Fixed b) { return {a.x * b, a.y * b, a.z * b}; }
    friend constexpr Vec3 operator/(Vec3 a, std::signed_integral auto b) {
        return {a.x / b, a.y / b, a.z / b};
    }
    constexpr Vec3& operator+=(Vec3 other) { return *this = *this + other; }
    constexpr Vec3& operator-=(Vec3 other) { return *this = *this - other; }
};

[[nodiscard]] constexpr Vec2 flat(Vec3 v) {
    return {v.x, v.z};
}
[[nodiscard]] constexpr Vec3 at_height(Vec2 v, Fixed y) {
    return {v.x, y, v.z};
}

/// A quarter turn clockwise seen from above: the right hand of someone facing `forward`.
[[nodiscard]] constexpr Vec2 right_of(Vec2 forward) {
    return {-forward.z, forward.x};
}

[[nodiscard]] constexpr Fixed dot(Vec2 a, Vec2 b) {
    return a.x * b.x + a.z * b.z;
}
[[nodiscard]] constexpr Fixed dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/// `dot` for a unit vector and one within ±2^16: cheaper, and within 2^-15 + 2^-29 of the latter's length.
[[nodiscard]] constexpr Fixed project(Vec2 v, Vec2 unit) {
    return Fixed::from_raw(
        ((v.x.raw() >> 16) * (unit.x.raw() >> 2) + (v.z.raw() >> 16) * (unit.z.raw() >> 2)) >> 14);
}

/// The Y part of the cross product: positive when `b` points to the left of `a`.
[[nodiscard]] constexpr Fixed cross(Vec2 a, Vec2 b) {
    return a.z * b.x - a.x * b.z;
}
[[nodiscard]] constexpr Vec3 cross(Vec3 a, Vec3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

[[nodiscard]] constexpr Vec2 lerp(Vec2 from, Vec2 to, Fixed share) {
    return from + (to - from) * share;
}
[[nodiscard]] constexpr Vec3 lerp(Vec3 from, Vec3 to, Fixed share) {
    return from + (to - from) * share;
}

/// Exact, in squared raw steps: for comparing lengths of any size.
[[nodiscard]] constexpr Wide squared_length(Vec3 v) {
    const auto square = [](Fixed value) { return multiply_signed(value.raw(), value.raw()); };
    return square(v.x) + square(v.y) + square(v.z);
}

/// As accurate as `sqrt`.
[[nodiscard]] constexpr Fixed length(Vec3 v) {
    return Fixed::from_raw(static_cast<std::int64_t>(integer_root(squared_length(v))));
}
[[nodiscard]] constexpr Fixed length(Vec2 v) {
    return length(at_height(v, {}));
}

/// Each component is within 2^-29 of the true one, however short `v` is. Zero stays zero.
[[nodiscard]] constexpr Vec3 normalized(Vec3 v) {
    const std::uint64_t bits = magnitude(v.x.raw()) | magnitude(v.y.raw()) | magnitude(v.z.raw());
    if (bits == 0) {
        return {};
    }
    // With the largest component in [2^61, 2^62), the top word of the squares is in [2^58, 2^62).
    const int shift = std::countl_zero(bits);
    const auto scaled = [shift](Fixed value) { return magnitude(value.raw()) << shift >> 2; };
    const auto square = [&](Fixed value) { return multiply_wide(scaled(value), scaled(value)); };
    const std::uint64_t squares = (square(v.x) + square(v.y) + square(v.z)).high;
    const int half_shift = squares >> 60 != 0 ? 1 : 2;
    const std::uint64_t inverse = inverse_root(squares << (2 * half_shift));
    const auto unit = [&](Fixed value) {
        const std::uint64_t product = multiply_wide(scaled(value), inverse).high;
        const auto size = static_cast<std::int64_t>(((product >> (29 - half_shift)) + 1) >> 1);
        return Fixed::from_raw(value < Fixed{} ? -size : size);
    };
    return {unit(v.x), unit(v.y), unit(v.z)};
}
[[nodiscard]] constexpr Vec2 normalized(Vec2 v) {
    return flat(normalized(at_height(v, {})));
}

/// Shortens `v` to `limit` if it is longer, to within 2^-28 of the limit plus 3 steps.
/// The limit must not be negative.
[[nodiscard]] constexpr Vec2 limited(Vec2 v, Fixed limit) {
    if (abs(v.x) <= limit - abs(v.z)) {
        return v;
    }
    const bool too_long = squared_length(at_height(v, {})) > multiply_signed(limit.raw(), limit.raw());
    return too_long ? normalized(v) * limit : v;
}

}  // namespace kartstep
