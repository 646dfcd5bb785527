#pragma once

#include <array>
#include <cmath>
#include <numbers>

#include "import/mesh_builder.hpp"
#include "math/decimal.hpp"

namespace kartstep {

[[nodiscard]] inline double to_double(Decimal value) {
    // Powers of ten are exact up to 10^22, and `pow` need not be.
    double power = 1;
    for (int i = 0; i < std::abs(value.exponent); ++i) {
        power *= 10;
    }
    const auto digits = static_cast<double>(value.digits);
    return value.exponent < 0 ? digits / power : digits * power;
}

/// An affine map: where the three axes and the origin go.
struct Transform {
    std::array<Position, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    Position origin{};

    [[nodiscard]] static Transform scaling(Position scale) {
        return {{{{scale[0], 0, 0}, {0, scale[1], 0}, {0, 0, scale[2]}}}};
    }

    /// Turns the axis after `axis` toward the one after that.
    [[nodiscard]] static Transform rotation(std::size_t axis, double degrees);

    [[nodiscard]] Position operator()(const Position& point) const {
        Position mapped = origin;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            for (std::size_t part = 0; part < 3; ++part) {
                mapped[part] += axes[axis][part] * point[axis];
            }
        }
        return mapped;
    }

    /// `inner` first, and then `outer`.
    friend Transform operator*(const Transform& outer, const Transform& inner) {
        const Transform linear{outer.axes};
        return {{linear(inner.axes[0]), linear(inner.axes[1]), linear(inner.axes[2])}, outer(inner.origin)};
    }
};

}  // namespace kartstep
