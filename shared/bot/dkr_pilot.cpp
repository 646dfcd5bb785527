#include <algorithm>

#include "bot/pilot.hpp"

namespace kartstep {
namespace {

/// Radians a tick for each step of steering, without the brake.
constexpr Fixed turn_per_steering = pi * 12 / 65536;

/// The curvature of the arc that leaves along `travel` and reaches `aim`.
Fixed arc_to(Vec2 travel, Vec2 aim) {
    const Fixed square = std::max(dot(aim, aim), 1_fx);
    const Fixed leftward = cross(travel, aim);
    if (dot(travel, aim) < Fixed{}) {
        return leftward < Fixed{} ? -0.5_fx : 0.5_fx;
    }
    return leftward * 2 / square;
}

std::int8_t stick_for(Fixed steering) {
    return dkr::axis_from_stick(
        static_cast<int>(std::clamp<std::int64_t>(steering.round(), -dkr::stick_max, dkr::stick_max)));
}

/// Whether any bend ahead is too tight to take even on the brake, unless the kart slows now.
bool must_slow(const Course& course, Fixed braked_turn) {
    // Metres a tick lost in each tick of braking with the throttle shut, at the least.
    constexpr Fixed deceleration = 0.025_fx;
    const Fixed square = course.speed * course.speed;
    Fixed shed;
    for (std::size_t count = 0; shed < square && count < course.line.size(); ++count) {
        const LinePoint& point = course.ahead(count);
        if (point.curvature * point.curvature * (square - shed) > braked_turn * braked_turn) {
            return true;
        }
        shed += point.spacing * deceleration * 2;
    }
    return false;
}

}  // namespace

Input pilot(const dkr::Tuning& tuning, const dkr::State& state, const Course& course) {
    Input input;
    if (course.countdown_ticks > 0) {
        input.set(button::a, course.countdown_ticks <= course.style.start_ticks);
        return input;
    }
    const Body& body = course.kart.body;
    const Fixed speed = -state.speed.velocity.to_fixed();
    const Vec2 aim = limited(course.aim(3_fx + course.speed * 8), 100_fx);
    const Vec2 nose = direction(body.heading + state.drift_angle);
    if (course.backing) {
        return {stick_for(cross(nose, aim) > Fixed{} ? 70_fx : -70_fx), -Input::axis_max, button::b};
    }

    // Radians a tick, positive to the left, against what full lock gives without the brake.
    const Vec2 travel = normalized(nose * std::max(speed, 3_fx) + right_of(nose) * state.slip);
    const Fixed unit_turn = turn_per_steering * tuning.handling;
    const Fixed plain_turn = unit_turn * dkr::stick_max;
    const Fixed turn = arc_to(travel, aim) * std::max(course.speed, 0.3_fx);
    const Fixed bend = course.sharpest({}, course.speed * 6) * course.speed;

    const bool tight = abs(turn) > plain_turn * course.style.daring * 1.1_fx && speed > 2_fx;
    const bool slowing = must_slow(course, plain_turn * course.style.daring * 2) ||
                         (abs(turn) > plain_turn * 2.4_fx && speed > 5_fx);
    const bool braking = (tight || slowing) && body.grounded();
    input.set(button::b, braking);

    // A drift swings the travel wide at first, and only then turns harder, so it suits long hairpins.
    const Fixed side = turn > Fixed{} ? 1_fx : -1_fx;
    const bool long_bend = bend * side > plain_turn * 0.8_fx &&
                           course.ahead(8).curvature * course.speed * side > plain_turn * 0.8_fx;
    const bool drifting = state.speed.drift != 0;
    const bool drift = false && long_bend && drifting;
    input.set(button::r, drift);

    // The steering closes a quarter of its gap to the stick each tick, so the stick leads it.
    const Fixed steering = -turn / (braking ? unit_turn * 2 : unit_turn);
    input.x = stick_for(steering * 2 - Fixed::whole(state.steering));

    // Above speed 8 the drag is lower with A released, while the throttle fades only slowly.
    const bool tapping =
        course.style.tricks && speed > 9_fx && state.speed.throttle > Exact::from_fixed(0.85_fx);
    const bool boosting =
        course.style.tricks && state.speed.boost_timer > 0 && abs(course.sharpest({}, 45_fx)) < 0.008_fx;
    const bool easing = Fixed::whole(course.tick % 64) >= course.style.pace * 64 && speed > 8_fx &&
                        !course.ahead(0).before_gap;
    input.set(button::a, !(slowing || boosting || (state.speed.boost_timer <= 0 && tapping) || easing));
    return input;
}

}  // namespace kartstep
