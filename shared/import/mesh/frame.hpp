#pragma once

#include <cmath>
#include <limits>

#include "import/transform.hpp"

namespace kartstep::mesh {

/// Takes a mesh file's coordinates to metres with Y up.
struct Frame {
    double scale = 1;
    bool z_up = false;

    [[nodiscard]] Position metres(const Position& position) const {
        const auto part = [&](std::size_t axis) { return common_precision(position[axis]) * scale; };
        return z_up ? Position{part(0), part(2), -part(1)} : Position{part(0), part(1), part(2)};
    }

    /// glTF keeps a binary32 and OBJ six decimals. Rounding to one and then the other gives the same
    /// whichever of them the number has already been through, so both files land on the same step.
    [[nodiscard]] static double common_precision(double value) {
        const bool fits = std::abs(value) <= std::numeric_limits<float>::max();
        return fits ? std::nearbyint(static_cast<double>(static_cast<float>(value)) * 1e6) / 1e6 : value;
    }
};

}  // namespace kartstep::mesh
