#include "import/circuit_straights.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "track/baker/checks.hpp"
#include "track/baker/spline.hpp"

namespace kartstep {
namespace {

/// Each round at least halves a leg that strays, and a leg strays by less than its length.
constexpr int holding_rounds_max = 10;
constexpr int probes_per_leg = 16;
/// Metres that a straight may bow, in a line that needs mending anyway.
constexpr Fixed straight_bow_max = 1_fx;
/// Metres at each end of a straight that are left for the curve to turn in.
constexpr Fixed turning_room = 20_fx;
/// Metres that a straight is set aside. Were it exactly in line with its ends, the baker would carry its
/// direction into them, and leave all the turning to the next leg, however short that is.
constexpr Fixed straight_offset = 0.1_fx;

/// One side of the polygon.
struct PolygonLeg {
    ControlPoint from;
    ControlPoint to;
    Fixed run;  ///< Metres, seen from above.
    Fixed bow;  ///< The curve's greatest distance from the leg; positive to the right.

    [[nodiscard]] Vec2 forward() const { return normalized(flat(to.position - from.position)); }

    /// Just under half the road's width, since the probes may miss the very peak.
    [[nodiscard]] Fixed bow_max() const {
        return std::min(from.left.width + from.right.width, to.left.width + to.right.width) * 0.49_fx;
    }
    [[nodiscard]] bool strays() const { return abs(bow) > bow_max(); }

    [[nodiscard]] ControlPoint point_at(Fixed metres, Fixed to_the_right) const {
        const Fixed share = metres / run;
        ControlPoint point = from;
        point.position =
            lerp(from.position, to.position, share) + at_height(right_of(forward()) * to_the_right, {});
        point.left.width = lerp(from.left.width, to.left.width, share);
        point.right.width = lerp(from.right.width, to.right.width, share);
        return point;
    }
};

std::vector<PolygonLeg> measure_legs(const CentreLine& line) {
    const std::vector<ControlPoint>& points = line.points;
    const baker::Spline spline{line};
    std::vector<PolygonLeg> legs;
    for (std::size_t i = 0; i < points.size() - (line.sprint ? 1 : 0); ++i) {
        const std::size_t next = (i + 1) % points.size();
        PolygonLeg& leg = legs.emplace_back(PolygonLeg{
            points[i], points[next], length(flat(points[next].position - points[i].position)), {}});
        if (leg.run <= leg.bow_max()) {
            continue;
        }
        const Vec2 forward = leg.forward();
        const Fixed start = spline.distance_of({.point = i});
        const Fixed end = next == 0 ? spline.length() : spline.distance_of({.point = next});
        for (int probe = 1; probe < probes_per_leg; ++probe) {
            const Fixed distance = lerp(start, end, Fixed::ratio(probe, probes_per_leg));
            const Vec2 offset = flat(spline.at(distance).position - leg.from.position);
            const Fixed away = length(offset - forward * clamp(dot(offset, forward), {}, leg.run));
            if (away > abs(leg.bow)) {
                leg.bow = dot(offset, right_of(forward)) < Fixed{} ? -away : away;
            }
        }
    }
    return legs;
}

}  // namespace

void hold_to_polygon(CentreLine& line) {
    for (int round = 0; round < holding_rounds_max && !baker::check_ranges(line); ++round) {
        const std::vector<PolygonLeg> legs = measure_legs(line);
        if (std::ranges::none_of(legs, &PolygonLeg::strays)) {
            return;
        }
        std::vector<ControlPoint> points;
        for (const PolygonLeg& leg : legs) {
            points.push_back(leg.from);
            if (leg.run > turning_room * 3 && abs(leg.bow) > straight_bow_max) {
                // Three points in a line make a straight.
                for (const Fixed metres : {turning_room, leg.run / 2, leg.run - turning_room}) {
                    points.push_back(leg.point_at(metres, straight_offset));
                }
            } else if (leg.strays()) {
                points.push_back(leg.point_at(leg.run / 2, {}));
            }
        }
        if (line.sprint) {
            points.push_back(line.points.back());
        }
        line.points = std::move(points);
    }
}

}  // namespace kartstep
