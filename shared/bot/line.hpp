#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "track/track.hpp"

// A line for a pilot to follow. That of a circuit is closed, and any other is open: it has two ends.

namespace kartstep {

/// A point and the next few, summed up so that a look ahead can take them in one stride.
struct Stretch {
    static constexpr std::size_t points = 8;

    Fixed metres;    ///< Their spacings together.
    Fixed sharpest;  ///< Their greatest curvature, without its sign.
};

struct LinePoint {
    Vec3 position;
    Vec2 direction;   ///< Unit vector along the line.
    Fixed spacing;    ///< Metres to the next point.
    Fixed curvature;  ///< Radians a metre; positive turns left.
    Stretch stretch;
    Fixed room_left;  ///< Metres that a kart's centre may stray from the line and stay on clear road.
    Fixed room_right;
    /// Metres to the left and to the right at which a kart touches a wall; 0 if there is none near.
    std::array<Fixed, 2> walls{};
    Fixed lap_distance;
    std::uint16_t material = 0;  ///< Under the line.
    bool before_gap = false;     ///< A jump is coming, and needs speed.
    Fixed flight_height;         ///< The height at which a plane's centre passes.
    Fixed flight_slope;          ///< Metres that this rises for each metre along the line.
};

/// The order of a line's points.
struct LineOrder {
    std::size_t count = 0;
    bool open = false;

    // These go round a closed line, and stop at the ends of an open one.
    [[nodiscard]] constexpr std::size_t after(std::size_t index, std::size_t steps = 1) const {
        return index + steps < count ? index + steps : open ? count - 1 : (index + steps) % count;
    }
    [[nodiscard]] constexpr std::size_t before(std::size_t index, std::size_t steps = 1) const {
        return index >= steps ? index - steps : open ? 0 : (index + count - steps % count) % count;
    }
};

/// The last point that `position` has passed, looking a few on from `point`.
[[nodiscard]] inline std::size_t point_passed(std::span<const LinePoint> line, bool open, std::size_t point,
                                              Vec3 position) {
    for (int step = 0; step < 8; ++step) {
        const std::size_t next = LineOrder{line.size(), open}.after(point);
        if (project(flat(position - line[next].position), line[next].direction) < Fixed{}) {
            break;
        }
        point = next;
    }
    return point;
}

/// Of the circle through three points; positive turns left. Bends under 1 m in radius count as 1 m.
[[nodiscard]] inline Fixed curvature_through(Vec2 first, Vec2 second, Vec2 third) {
    const Fixed sine = cross(normalized(second - first), normalized(third - second));
    return sine * 2 / std::max(length(third - first), 2_fx);
}

/// Sets each point's direction, spacing and curvature from the positions.
void measure_line(std::span<LinePoint> line, bool open);

/// The heights of a plane's centre over one point.
struct FlightRoom {
    Fixed low;
    Fixed best;
    Fixed high;
};

/// Sets each point's stretch and flight, once the line is measured and lies on the ground. It works in
/// `rooms`.
void complete_line(const Track& track, std::span<LinePoint> line, bool open, std::vector<FlightRoom>& rooms);

}  // namespace kartstep
