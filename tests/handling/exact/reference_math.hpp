#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>

#include "tests/support/hardware_float.hpp"

// Diddy Kong Racing's car, plane and collision in hardware floating point. The reference_*.hpp files follow
// the specification's steps and letters, and share nothing with the integer model that they check. Every
// number is held in a double: `fl(x)` is the specification's [x], and a bare operation its {x}.

namespace kartstep::test::game {

using Vector = std::array<double, 3>;
using Rows = std::array<Vector, 3>;

inline double dot(const Vector& p, const Vector& q) {
    return fl(fl(fl(p[0] * q[0]) + fl(p[1] * q[1])) + fl(p[2] * q[2]));
}

/// [p + [q * f]], by coordinate.
inline Vector along(const Vector& p, const Vector& q, double f) {
    return {fl(p[0] + fl(q[0] * f)), fl(p[1] + fl(q[1] * f)), fl(p[2] + fl(q[2] * f))};
}

inline int whole(double x) {
    return static_cast<int>(x);
}
inline int sign(int n) {
    return n > 0 ? 1 : n < 0 ? -1 : 0;
}
inline int mod(int n, int m) {
    return (n % m + m) % m;
}
inline int wrap(int n) {
    return mod(n + 32768, 65536) - 32768;
}
inline int gap(int n, int m) {
    n -= mod(m, 65536);
    n = n > 32768 ? n - 65535 : n;
    return n < -32768 ? n + 65535 : n;
}

struct Tables {
    std::array<int, 1025> sine{};
    std::array<int, 1025> arc{};
};

inline const Tables tables = []() noexcept {
    Tables made;
    for (std::size_t i = 0; i <= 1024; ++i) {
        const auto x = static_cast<double>(i);
        made.sine[i] = whole(std::nearbyint(32768 * std::sin(x * std::numbers::pi / 2048)));
        made.arc[i] = whole(std::nearbyint(32768 * std::atan(x / 1024) / std::numbers::pi));
    }
    return made;
}();

inline double sin(int a) {
    int n = mod(a, 32768);
    n = n >= 16384 ? 32767 - n : n;
    const auto i = static_cast<std::size_t>(n >> 4);
    const int size = 2 * tables.sine[i] + (((tables.sine[i + 1] - tables.sine[i]) * (n % 16)) >> 3);
    return (mod(a, 65536) >= 32768 ? -size : size) / 65536.0;
}
inline double cos(int a) {
    return sin(a + 16384);
}

inline int atan(double p, double q) {
    const std::int64_t i = std::llrint(fl(p * 255));
    const std::int64_t j = std::llrint(fl(q * 255));
    const auto in_quadrant = [](int base, std::int64_t m, std::int64_t n) {
        return m < n ? base + tables.arc[static_cast<std::size_t>(1024 * m / n)]
                     : base + 16384 - tables.arc[static_cast<std::size_t>(1024 * n / m)];
    };
    if (i == 0 && j == 0) {
        return 0;
    }
    if (i >= 0) {
        return j >= 0 ? in_quadrant(0, i, j) : in_quadrant(16384, -j, i);
    }
    return j < 0 ? in_quadrant(32768, -i, -j) : in_quadrant(49152, j, -i);
}

inline Rows out(int face, int pitch, int roll) {
    const auto [sf, cf, sp, cp, sr, cr] =
        std::array{sin(face), cos(face), sin(pitch), cos(pitch), sin(roll), cos(roll)};
    return {{{fl(fl(fl(sp * sf) * sr) + fl(cr * cf)), fl(fl(fl(sp * sf) * cr) - fl(sr * cf)), fl(cp * sf)},
             {fl(sr * cp), fl(cr * cp), -sp},
             {fl(fl(fl(sp * cf) * sr) - fl(cr * sf)), fl(fl(fl(sp * cf) * cr) + fl(sr * sf)), fl(cp * cf)}}};
}

inline Rows in(int face, int pitch, int roll) {
    const auto [sf, cf, sp, cp, sr, cr] =
        std::array{sin(-face), cos(-face), sin(-pitch), cos(-pitch), sin(-roll), cos(-roll)};
    return {{{fl(fl(cf * cr) - fl(fl(sp * sr) * sf)), -fl(cp * sr), fl(fl(fl(sp * sr) * cf) + fl(sf * cr))},
             {fl(fl(fl(sp * cr) * sf) + fl(cf * sr)), fl(cp * cr), fl(fl(sf * sr) - fl(fl(sp * cr) * cf))},
             {-fl(sf * cp), sp, fl(cf * cp)}}};
}

}  // namespace kartstep::test::game
