#include "track/baker/spline.hpp"

#include <algorithm>

namespace kartstep::baker {
namespace {

/// Three points are in line if the way turns by less than this many radians at the middle one.
constexpr Fixed in_line_turn = 0.002_fx;

template <class Value>
Value bezier(const std::array<Value, 4>& handles, Fixed share) {
    const Value middle = lerp(handles[1], handles[2], share);
    return lerp(lerp(lerp(handles[0], handles[1], share), middle, share),
                lerp(middle, lerp(handles[2], handles[3], share), share), share);
}

/// The direction, at `here`, of the circle through three points.
Vec2 circle_tangent(Vec2 before, Vec2 here, Vec2 after) {
    return normalized(normalized(here - before) * length(after - here) +
                      normalized(after - here) * length(here - before));
}

/// The direction at the middle one of five consecutive points.
Vec2 tangent_among(const std::array<Vec2, 5>& points) {
    const auto leg = [&](std::size_t from) { return normalized(points[from + 1] - points[from]); };
    const auto in_line = [](Vec2 a, Vec2 b) {
        return abs(cross(a, b)) < in_line_turn && dot(a, b) > Fixed{};
    };
    const bool ends_straight = in_line(leg(0), leg(1));
    const bool starts_straight = in_line(leg(2), leg(3));
    if (ends_straight != starts_straight) {
        return ends_straight ? leg(1) : leg(2);
    }
    return circle_tangent(points[1], points[2], points[3]);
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

Spline::Spline(std::span<const ControlPoint> points) : points_{points} {
    const std::size_t count = points.size();
    const auto plan = [&](std::size_t index) { return flat(points[index % count].position); };
    const auto tangent = [&](std::size_t index) {
        return tangent_among({plan(index + count - 2), plan(index + count - 1), plan(index), plan(index + 1),
                              plan(index + 2)});
    };
    distances_.emplace_back();
    for (std::size_t i = 0; i < count; ++i) {
        const Vec2 chord = plan(i + 1) - plan(i);
        spans_.push_back({plan(i), plan(i) + arc_handle(tangent(i), chord),
                          plan(i + 1) - arc_handle(tangent(i + 1), chord), plan(i + 1)});
        Vec2 from = plan(i);
        for (std::int64_t piece = 1; piece <= std::int64_t{pieces}; ++piece) {
            const Vec2 to = bezier(spans_.back(), Fixed::ratio(piece, pieces));
            distances_.push_back(distances_.back() + kartstep::length(to - from));
            from = to;
        }
    }
}

Fixed Spline::wrapped(Fixed distance) const {
    const Fixed rest = Fixed::from_raw(distance.raw() % length().raw());
    return rest < Fixed{} ? rest + length() : rest;
}

Fixed Spline::distance_of(const Anchor& anchor) const {
    return wrapped(distances_[anchor.point * pieces] + anchor.after);
}

std::size_t Spline::piece_at(Fixed distance) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(distances_, distance) - distances_.begin()) - 1;
}

std::size_t Spline::point_before(Fixed distance) const {
    return piece_at(distance) / pieces;
}

Fixed Spline::span_length(std::size_t span) const {
    const std::size_t first = span % points_.size() * pieces;
    return distances_[first + pieces] - distances_[first];
}

ControlPoint Spline::at(Fixed distance) const {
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
            return (value(index + 1) - value(index)) / span_length(index);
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
