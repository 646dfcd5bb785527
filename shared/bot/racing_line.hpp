#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "track/track.hpp"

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

/// The smoothest way round a track that keeps to clear road. It takes milliseconds to work out and never
/// changes, so all the bots on a track share one.
class RacingLine {
public:
    explicit RacingLine(const Track& track);

    /// A closed loop, with a point about every 2 m. Route 0 is the main loop; route i takes the track's
    /// i-th path instead of the part that it bypasses.
    [[nodiscard]] std::span<const LinePoint> route(std::size_t index) const { return routes_[index]; }
    [[nodiscard]] std::size_t route_count() const { return routes_.size(); }
    /// False for a branch that the track keeps bots from, or that adds more than 6 m of gaps to the lap.
    [[nodiscard]] bool is_advisable(std::size_t route) const { return advisable_[route]; }

private:
    std::vector<std::vector<LinePoint>> routes_;
    std::vector<bool> advisable_;
};

}  // namespace kartstep
