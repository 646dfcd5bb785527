#pragma once

#include <optional>
#include <span>

#include "math/vector.hpp"

namespace kartstep {

/// Part of a cut across the road, in metres to the right of its centre.
struct Band {
    Fixed low;
    Fixed high;
};

/// A cut across the road, on which a line has one point.
struct Station {
    Vec3 centre;
    Vec2 right;
    Band course;   ///< What the driveline calls road.
    Band clear;    ///< Where a kart's centre may be.
    Fixed offset;  ///< Where the line crosses.
    Fixed lap_distance;
    Fixed height;  ///< Of the clear road.
    std::optional<Band> zipper;
    bool gap = false;
    bool flight = false;  ///< Karts take off or fly here, and cannot turn.

    [[nodiscard]] Vec2 point() const { return flat(centre) + right * offset; }
};

/// Marks the flights, and straightens the line through them.
void straighten_jumps(std::span<Station> stations, bool open);

/// Turns a smooth line into a fast one: it is shorter, and passes over the zippers.
void tighten_line(std::span<Station> stations, bool open);

}  // namespace kartstep
