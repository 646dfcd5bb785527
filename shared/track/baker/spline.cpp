#include "track/baker/spline.hpp"

#include <algorithm>

namespace kartstep::baker {
namespace {

/// Three points are in line if the way turns by less than this many radians at the middle one.
constexpr Fixed in_line_turn = 0.002_fx;
/// Each round at least halves what is left of the steps in curvature.
constexpr int smoothing_rounds = 12;

template <class Value>
Value bezier(const std::array<Value, 4>& handles, Fixed share) {
    const Value middle = lerp(handles[1], handles[2], share);
    return lerp(lerp(lerp(handles[0], handles[1], share), middle, share),
                lerp(middle, lerp(handles[2], handles[3], share), share), share);
}

/// The way from one point to the next, seen from above.
struct Leg {
    Vec2 direction;
    Fixed length;
};

bool in_line(const Leg& a, const Leg& b) {
    return abs(cross(a.direction, b.direction)) < in_line_turn && dot(a.direction, b.direction) > Fixed{};
}

/// The direction of the road at each point. On a straight it is the straight's. Elsewhere it makes the
/// curvature the same on both sides of the point, as in a natural cubic spline.
std::vector<Vec2> find_tangents(std::span<const ControlPoint> points, bool open) {
    const std::size_t count = points.size();
    std::vector<Leg> legs;
    for (std::size_t i = 0; i < count; ++i) {
        const Vec2 chord = flat(points[(i + 1) % count].position - points[i].position);
        legs.push_back({normalized(chord), length(chord)});
    }
    if (open) {
        legs.back() = {};  // In line with nothing.
    }
    std::vector<Vec2> tangents;
    std::vector<std::size_t> in_bends;
    for (std::size_t i = 0; i < count; ++i) {
        const Leg& before = legs[(i + count - 1) % count];
        const Leg& after = legs[i];
        if (open && (i == 0 || i == count - 1)) {
            tangents.push_back(i == 0 ? after.direction : before.direction);
            continue;
        }
        const bool ends_straight = in_line(legs[(i + count - 2) % count], before);
        const bool starts_straight = in_line(after, legs[(i + 1) % count]);
        if (ends_straight != starts_straight) {
            tangents.push_back(ends_straight ? before.direction : after.direction);
            continue;
        }
        // That of the circle through the three points.
        tangents.push_back(normalized(before.direction * after.length + after.direction * before.length));
        if (!in_line(before, after)) {
            in_bends.push_back(i);
        }
    }
    for (int round = 0; round < smoothing_rounds; ++round) {
        for (const std::size_t i : in_bends) {
            const std::size_t previous = (i + count - 1) % count;
            tangents[i] =
                normalized((legs[previous].direction * 3_fx - tangents[previous]) * legs[i].length +
                           (legs[i].direction * 3_fx - tangents[(i + 1) % count]) * legs[previous].length);
        }
        if (open) {
            // No curvature at either end, where a straight is added.
            tangents.front() = normalized(legs.front().direction * 3_fx - tangents[1]);
            tangents.back() = normalized(legs[count - 2].direction * 3_fx - tangents[count - 2]);
        }
    }
    return tangents;
}

/// The handle that makes a cubic follow the circular arc which leaves along `tangent` and spans `chord`.
Vec2 arc_handle(Vec2 tangent, Vec2 chord) {
    const Fixed cosine = std::max(dot(tangent, normalized(chord)), Fixed{});
    return tangent * (length(chord) * 2 / ((1_fx + cosine) * 3));
}

/// The harmonic mean of two slopes, or level at a peak: a cubic with such ends cannot overshoot.
Fixed slope_between(Fixed before, Fixed after) {
    const bool same_way = (before > Fixed{} && after > Fixed{}) || (before < Fixed{} && after < Fixed{});
    return same_way ? before * (after / (before + after)) * 2 : Fixed{};
}

}  // namespace

Spline::Spline(const CentreLine& centre_line) : points_{centre_line.points}, open_{centre_line.sprint} {
    const std::size_t count = points_.size();
    const auto plan = [&](std::size_t index) { return flat(points_[index % count].position); };
    const std::vector<Vec2> tangents = find_tangents(points_, open_);
    distances_.push_back(open_ ? sprint_lead_in : Fixed{});
    for (std::size_t i = 0; i < (open_ ? count - 1 : count); ++i) {
        const Vec2 chord = plan(i + 1) - plan(i);
        spans_.push_back({plan(i), plan(i) + arc_handle(tangents[i], chord),
                          plan(i + 1) - arc_handle(tangents[(i + 1) % count], chord), plan(i + 1)});
        Vec2 from = plan(i);
        for (std::int64_t piece = 1; piece <= std::int64_t{pieces}; ++piece) {
            const Vec2 to = bezier(spans_.back(), Fixed::ratio(piece, pieces));
            distances_.push_back(distances_.back() + kartstep::length(to - from));
            from = to;
        }
    }
}

Fixed Spline::wrapped(Fixed distance) const {
    if (open_) {
        return distance;
    }
    const Fixed rest = Fixed::from_raw(distance.raw() % length().raw());
    return rest < Fixed{} ? rest + length() : rest;
}

Fixed Spline::way(Fixed from, Fixed to) const {
    return open_ && to < from ? centre_line_length_max * 2 : wrapped(to - from);
}

Fixed Spline::distance_of(const Anchor& anchor) const {
    return wrapped(distances_[anchor.point * pieces] + anchor.after);
}

std::size_t Spline::piece_at(Fixed distance) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(distances_, distance) - distances_.begin()) - 1;
}

std::size_t Spline::point_before(Fixed distance) const {
    return piece_at(std::max(distance, start())) / pieces;
}

Fixed Spline::span_length(std::size_t span) const {
    const std::size_t first = span % points_.size() * pieces;
    return distances_[first + pieces] - distances_[first];
}

ControlPoint Spline::at(Fixed distance) const {
    if (open_ && (distance < start() || distance >= finish())) {
        const bool before = distance < start();
        ControlPoint end = before ? points_.front() : points_.back();
        const Vec2 onward =
            before ? spans_.front()[1] - spans_.front()[0] : spans_.back()[3] - spans_.back()[2];
        end.position += at_height(normalized(onward) * (distance - (before ? start() : finish())), {});
        return end;
    }
    const std::size_t piece = piece_at(distance);
    const std::size_t span = piece / pieces;
    const std::size_t previous = span + points_.size() - 1;
    const Fixed into_piece = (distance - distances_[piece]) / (distances_[piece + 1] - distances_[piece]);
    const Fixed parameter =
        (Fixed::whole(static_cast<std::int64_t>(piece % pieces)) + into_piece) / std::int64_t{pieces};
    const Fixed run = span_length(span);
    const Fixed share = (distance - distances_[span * pieces]) / run;

    const auto blend = [&](auto field) {
        const auto value = [&](std::size_t index) { return field(points_[index % points_.size()]); };
        const auto slope = [&](std::size_t index) {
            const bool beyond_ends = index % points_.size() == spans_.size();
            return beyond_ends ? Fixed{} : (value(index + 1) - value(index)) / span_length(index);
        };
        return bezier<Fixed>(
            {value(span), value(span) + slope_between(slope(previous), slope(span)) * run / 3,
             value(span + 1) - slope_between(slope(span), slope(span + 1)) * run / 3, value(span + 1)},
            share);
    };
    ControlPoint blended = points_[span];
    blended.position = at_height(bezier(spans_[span], parameter),
                                 blend([](const ControlPoint& point) { return point.position.y; }));
    blended.bank = blend([](const ControlPoint& point) { return point.bank; });
    for (const auto side : {&ControlPoint::left, &ControlPoint::right}) {
        (blended.*side).width = blend([&](const ControlPoint& point) { return (point.*side).width; });
        (blended.*side).verge = blend([&](const ControlPoint& point) { return (point.*side).verge; });
    }
    return blended;
}

}  // namespace kartstep::baker
