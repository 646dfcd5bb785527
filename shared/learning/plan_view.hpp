#pragma once

#include <cmath>

#include "math/vector.hpp"

// The world from above, in floating point. Nothing worked out from these finds its way back into a race.

namespace kartstep::learning {

[[nodiscard]] inline float to_float(Fixed value) {
    return static_cast<float>(value.raw()) * 0x1p-32F;
}

/// A `Vec2` in floating point.
struct Flat {
    float x = 0;
    float z = 0;

    [[nodiscard]] static Flat of(Vec2 v) { return {to_float(v.x), to_float(v.z)}; }
    [[nodiscard]] static Flat of(Vec3 v) { return of(flat(v)); }

    [[nodiscard]] Flat right() const { return {-z, x}; }
    [[nodiscard]] float length() const { return std::sqrt(x * x + z * z); }

    friend Flat operator+(Flat a, Flat b) { return {a.x + b.x, a.z + b.z}; }
    friend Flat operator-(Flat a, Flat b) { return {a.x - b.x, a.z - b.z}; }
    friend Flat operator*(Flat a, float b) { return {a.x * b, a.z * b}; }
    friend float dot(Flat a, Flat b) { return a.x * b.x + a.z * b.z; }
};

}  // namespace kartstep::learning
