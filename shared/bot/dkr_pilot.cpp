#include <algorithm>

#include "bot/pilot.hpp"
#include "math/inlining.hpp"

namespace kartstep {
namespace {

/// Radians a tick for each step of steering, without the brake.
constexpr Fixed turn_per_steering = pi * 12 / 65536;

/// What the pilot reads of either DKR car.
struct CarView {
    Fixed handling;
    Fixed slip_divisor;
    Fixed speed;        ///< In the game's unit, forward positive.
    Angle drift_angle;  ///< From the heading to the travel.
    int drift = 0;
    int steering = 0;
    int counter_steer_ticks = 0;
    bool boosting = false;
    Fixed throttle;
};

/// The game's speed above which the drag with A held outweighs the engine, even with ten bananas.
constexpr Fixed overspeed = 15_fx;

/// Whether any bend ahead is too tight to take even on the brake, unless the kart slows now.
bool must_slow(const CarView& car, const Course& course, Fixed braked_turn) {
    // Metres a tick lost in each tick of braking, at the least. Far above the top speed, A brakes hardest.
    const Fixed deceleration = course.style.bold && car.speed > 22_fx ? 0.07_fx : 0.025_fx;
    return course.must_slow(deceleration, braked_turn * braked_turn);
}

/// The side to drift to, 1 for right and -1 for left, or 0. A drift swings the travel 45° wide and gives
/// that back when it ends, so it suits only bends that go on for well over that.
int drift_side(const CarView& car, const Course& course, Fixed turn, Fixed plain_turn) {
    const auto nose = [&] { return direction(course.kart.body.heading); };
    const auto still_to_turn = [&](int side) {
        return -cross(nose(), course.in(course.speed * 8).direction) * side;
    };
    // It costs a well driven kart more often than it pays, so a bot that plans drifts only by choice.
    const Fixed zeal = course.style.plans ? course.style.zeal - 1_fx : 1_fx;
    if (zeal <= Fixed{}) {
        return 0;
    }
    if (car.drift != 0) {
        return still_to_turn(car.drift) > -0.25_fx - (zeal - 1_fx) * 0.2_fx && car.counter_steer_ticks < 20
                   ? car.drift
                   : 0;
    }
    const int side = turn < Fixed{} ? 1 : -1;
    const bool still_swung = abs(car.drift_angle.degrees()) > 5_fx;
    if (!course.style.drifts || still_swung || abs(turn) * zeal < plain_turn * 0.6_fx ||
        course.speed < 0.6_fx || car.boosting || car.speed > 18_fx) {
        return 0;
    }
    const Vec2 exit = course.in(course.speed * 32).direction;
    const bool long_bend =
        dot(course.ahead(0).direction, exit) < 0.35_fx * zeal && cross(nose(), exit) * side < Fixed{};
    // One that ended at once would only throw the nose into the apex.
    if (!long_bend || still_to_turn(side) * zeal < 0.1_fx) {
        return 0;
    }
    const LinePoint& soon = course.in(course.speed * 10);
    const Fixed room_outside = side > 0 ? soon.room_left + course.lane : soon.room_right - course.lane;
    return room_outside > 1.5_fx ? side : 0;
}

/// The stick that brings the steering to `steering` soon. That closes a quarter of its gap each tick, so the
/// stick overshoots.
std::int8_t stick_to_steer(const CarView& car, Fixed steering, int drift) {
    const Fixed target = steering * 3 - Fixed::whole(car.steering) * 2;
    if (drift == 0) {
        return dkr_axis(target);
    }
    if (car.drift == 0) {
        return dkr_axis(70_fx * drift);
    }
    // A drift steers 60 by itself, and counts only a quarter of any stick that adds to it.
    const Fixed extra = target * drift - 60_fx;
    return dkr_axis((extra > Fixed{} ? extra * 4 : extra) * drift);
}

/// Above speed 8 the drag is lower with A released, while the throttle fades only slowly and a boost
/// holds it open. So the fastest driving taps A, and lets go of it in and after a boost. That takes a bold
/// bot, and a plan or a road that is wide or straight.
bool pays_to_release(const CarView& car, const Course& course) {
    if (!car.boosting && car.speed <= overspeed) {
        return car.speed > 9_fx;
    }
    if (!course.style.bold || car.speed <= 8_fx || !course.has_room_to_boost()) {
        return false;
    }
    if (course.style.plans || car.speed < overspeed + 1_fx) {
        return true;
    }
    // The more daring it is, the higher it lets the speed run.
    if (car.speed > 24_fx + (course.style.daring - 0.95_fx) * 130) {
        return false;
    }
    // It could not steer in the air beyond a crest.
    const LinePoint& soon = course.in(15_fx);
    const LinePoint& later = course.in(50_fx);
    const bool forgiving = min(soon.room_left + soon.room_right, later.room_left + later.room_right) > 9_fx &&
                           min(soon.flight_slope, later.flight_slope) > course.ahead(0).flight_slope - 0.1_fx;
    return forgiving || course.sharpest(80_fx) < 0.008_fx;
}

/// The throttle at which to tap A. The faster the kart, the more a tap costs.
Fixed tapping_throttle(const CarView& car) {
    return min(1.45_fx - car.speed * 0.043_fx, 0.85_fx);
}

Controls drive_car(const CarView& car, const Course& course) {
    Input input;
    if (course.countdown_ticks > 0) {
        input.set(button::a, course.countdown_ticks <= course.style.start_ticks);
        return {input};
    }
    const Body& body = course.kart.body;
    const Vec2 forward = direction(body.heading + car.drift_angle);
    if (course.backing) {
        return {{dkr_axis(course.curvature_to_lane(forward, 6_fx, {}) > Fixed{} ? 70_fx : -70_fx),
                 -Input::axis_max, button::b}};
    }

    // Turns are in radians a tick, positive to the left. The plain turn is full lock without the brake.
    const Fixed unit_turn = turn_per_steering * car.handling;
    const Fixed plain_turn = unit_turn * dkr::stick_max;
    // The stick throws the kart outward before it turns it, so feeding the real slip back would set the
    // steering swinging. This is the slip that the bend will settle at.
    const Fixed settled_stick = clamp(course.ahead(2).curvature * course.speed / unit_turn, -70_fx, 70_fx);
    const Fixed slip_share = car.drift == 0 ? settled_stick * 4 / car.slip_divisor : Fixed{};
    const Vec2 travel = normalized(forward + right_of(forward) * slip_share);
    const Fixed path_turn = course.curvature_to_lane(travel, 3_fx + course.speed * 9, course.speed * 3) *
                            max(course.speed, 0.3_fx);
    const int drift = body.grounded() ? drift_side(car, course, path_turn, plain_turn) : 0;
    const Fixed swing = (Angle::from_degrees(45_fx * drift) - car.drift_angle).radians() / 8;
    const Fixed turn = path_turn - swing;

    const bool tight = abs(turn) > plain_turn * course.style.daring * 1.1_fx && car.speed > 2_fx;
    const bool slowing =
        must_slow(car, course, plain_turn * course.style.daring * (course.style.plans ? 3 : 2)) ||
        (abs(path_turn) > plain_turn * (drift != 0 ? 3.2_fx : 2.4_fx) && car.speed > 5_fx);
    const bool braking = (tight || slowing) && body.grounded();
    const int rate = !braking ? 1 : drift == 0 ? 2 : 3;

    input.x = stick_to_steer(car, -turn / (unit_turn * rate), drift);
    const bool feathering = course.style.tricks && !slowing && pays_to_release(car, course);
    const bool coasting = feathering && (car.boosting || car.throttle > tapping_throttle(car));
    const bool lifting = slowing || course.easing();
    input.set(button::a, lifting ? car.speed > overspeed : !coasting);
    if (!body.grounded()) {
        // Pulling back stretches a jump over a gap, and pushing forward ends any other sooner.
        input.y = course.ahead(0).before_gap ? -Input::axis_max : Input::axis_max;
    }
    input.set(button::b, braking);
    input.set(button::r, drift != 0);
    return {input, feathering ? button::a : std::uint16_t{0}};
}

}  // namespace

KARTSTEP_FLATTEN Controls pilot(const dkr::Tuning& tuning, const dkr::State& state, const Course& course) {
    return drive_car({.handling = tuning.handling,
                      .slip_divisor = tuning.slip_divisor,
                      .speed = -state.speed.velocity.to_fixed(),
                      .drift_angle = state.drift_angle,
                      .drift = state.speed.drift,
                      .steering = state.steering,
                      .counter_steer_ticks = state.counter_steer_ticks,
                      .boosting = state.speed.boost_timer > 0,
                      .throttle = state.speed.throttle.to_fixed()},
                     course);
}

KARTSTEP_FLATTEN Controls pilot(const dkr::CarTuning& tuning, const dkr::CarState& state,
                                const Course& course) {
    return drive_car({.handling = tuning.handling.to_fixed(),
                      .slip_divisor = tuning.slip.to_fixed(),
                      .speed = -state.velocity.to_fixed(),
                      .drift_angle = dkr::to_angle(state.swing),
                      .drift = state.drift,
                      .steering = state.steer,
                      .counter_steer_ticks = static_cast<int>(magnitude(state.strain) / 2),
                      .boosting = state.boost_timer > 0,
                      .throttle = state.throttle.to_fixed()},
                     course);
}

}  // namespace kartstep
