#include <algorithm>

#include "bot/pilot.hpp"

namespace kartstep {
namespace {

/// A limit above this, in m/s², is never reached; capping it keeps its square in range.
constexpr Fixed limit_max = 200_fx;
constexpr std::size_t lookahead_points = 70;

Fixed limit_on(const grip::Tuning& tuning, const Course& course, std::size_t material) {
    return std::min(grip::traction_limit(tuning, course.race.ground_rating(course.kart_index, material)),
                    limit_max);
}

/// The fastest that the kart can go now, in m/s, and still take every bend ahead within grip and lock.
Fixed safe_speed(const grip::Tuning& tuning, const Course& course) {
    const Fixed top = tuning.top_speed * 1.2_fx + tuning.boost_speed;
    const Fixed lock = tuning.turn_rate * course.style.daring * 0.9_fx;
    Fixed square = top * top;
    Fixed shed;
    for (std::size_t count = 0; count < lookahead_points && shed < square; ++count) {
        const LinePoint& point = course.ahead(count);
        const Fixed limit = limit_on(tuning, course, point.material);
        const Fixed curvature = abs(point.curvature);
        if (curvature * top > lock || curvature * square > limit * 0.6_fx) {
            const Fixed steerable = std::min(lock / curvature, top);
            square = std::min(
                square,
                std::min(steerable * steerable, limit * course.style.daring * 0.75_fx / curvature) + shed);
        }
        // It can brake at half the limit, and plans on less.
        shed += point.spacing * std::min(limit, 30_fx) * 0.6_fx;
    }
    return sqrt(square);
}

/// The least limit under the wheels, or about to be.
Fixed present_limit(const grip::Tuning& tuning, const Course& course) {
    Fixed limit = limit_max;
    for (const std::uint16_t material : course.kart.body.wheels) {
        limit = material == Body::in_air ? limit : std::min(limit, limit_on(tuning, course, material));
    }
    if (course.kart.on_oil && course.style.tricks) {
        limit = std::min(limit, grip::traction_limit(tuning, grip::oil_grip(tuning)));
    }
    return limit;
}

}  // namespace

Controls pilot(const grip::Tuning& tuning, const grip::State& state, const Course& course) {
    const Vec2 nose = direction(course.kart.body.heading);
    const Fixed speed = std::max(abs(state.speed), 3_fx);
    const Fixed wanted_turn = course.curvature_to_lane(nose, 4_fx + speed / 3, speed / 30) * speed;
    const Fixed limit = present_limit(tuning, course);

    // It slows down when it cannot turn enough, and always leaves some grip unused.
    Fixed goal = std::min(safe_speed(tuning, course), course.speed_max * ticks_per_second);
    const Fixed turn_max = std::min(tuning.turn_rate, limit * 0.85_fx / speed);
    if (abs(wanted_turn) > turn_max * 1.5_fx) {
        goal = std::min(goal, std::max(speed * turn_max * 1.5_fx / abs(wanted_turn), 3_fx));
    }
    if (course.backing) {
        goal = -4_fx;
    }
    const Fixed top = tuning.top_speed * (100 + std::min<int>(course.kart.bananas, 10)) / 100 +
                      (state.boost_ticks > 0 ? tuning.boost_speed : Fixed{});
    return {{.x = axis_from_share(-std::clamp(wanted_turn, -turn_max, turn_max) / tuning.turn_rate),
             .y = axis_from_share(std::min(goal / top, (1_fx + course.style.pace) / 2))}};
}

}  // namespace kartstep
