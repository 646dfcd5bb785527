#pragma once

#include <vector>

#include "math/random.hpp"
#include "math/vector.hpp"

// The shape of a generated circuit, seen from above. Lengths are metres. Frozen, as random_circuit.hpp says.

namespace kartstep {

/// The most between one point of a layout and the next.
inline constexpr Fixed layout_spacing = 8_fx;

struct LayoutWishes {
    Fixed length;      ///< Of the lap, which may come out shorter. At least 600.
    Fixed reach;       ///< From the centre line to a wall. At most 20.
    Fixed radius_min;  ///< From `reach` + 2 to 30.
    Fixed radius_max;
    Fixed corner_spacing;  ///< Of lap for each corner, at least.
};

/// Evenly spaced points of a lap that keeps clear of itself. The first has 56 m of straight before it, and at
/// least 64 m after.
[[nodiscard]] std::vector<Vec2> random_layout(const LayoutWishes& wishes, Random& random);

}  // namespace kartstep
