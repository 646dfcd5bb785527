#include <algorithm>

#include "bot/pilot.hpp"
#include "math/inlining.hpp"

namespace kartstep {
namespace {

/// The axis that gives this share of the steering, beyond the dead zone.
std::int8_t kart_axis(const kart::Tuning& tuning, Fixed steering) {
    const Fixed share = lerp(tuning.dead_zone, 1_fx, min(abs(steering), 1_fx));
    return axis_from_share(steering < Fixed{} ? -share : share);
}

/// The steering into a drift that gives it this curvature, or the nearest.
Fixed inward_steering(const kart::Tuning& tuning, Fixed curvature) {
    const Fixed radius = 1_fx / max(curvature, 0.001_fx);
    const Fixed span = radius < tuning.drift_radius ? tuning.drift_radius - tuning.drift_radius_tight
                                                    : tuning.drift_radius_wide - tuning.drift_radius;
    return clamp((tuning.drift_radius - radius) / max(span, 0.1_fx), -1_fx, 1_fx);
}

/// The side to drift to, 1 for right and -1 for left, or 0. `curvature` is what the lane asks for now.
int kart_drift_side(const kart::Tuning& tuning, const kart::State& state, const Course& course,
                    Fixed curvature) {
    const Fixed zeal = course.style.plans ? course.style.zeal * 1.6_fx : 1_fx;
    if (state.drift != 0) {
        // Only the better bots wait for the last charge.
        const bool content = !course.style.tricks && kart::charge_level(tuning, state) >= 2 &&
                             abs(curvature) * state.speed < kart::full_lock_rate(tuning, state.speed);
        const bool too_straight =
            -curvature * state.drift * tuning.drift_radius_wide < 0.3_fx - (zeal - 1_fx) * 1.5_fx;
        return content || too_straight || zeal == Fixed{} ? 0 : state.drift;
    }
    if (!course.style.drifts || state.speed < tuning.drift_speed_min * 1.2_fx || course.ahead(0).before_gap) {
        return 0;
    }
    const int side = curvature < Fixed{} ? 1 : -1;
    const auto bends = [&](Fixed bend) { return -bend * side * tuning.drift_radius_wide * zeal > 1_fx; };
    return bends(curvature * 1.5_fx) && bends(course.in(course.speed * 8).curvature) &&
                   bends(course.in(course.speed * 20).curvature)
               ? side
               : 0;
}

bool must_brake(const kart::Tuning& tuning, const kart::State& state, const Course& course, Fixed curvature) {
    Fixed rate = kart::full_lock_rate(tuning, max(state.speed, 8_fx));
    if (state.drift != 0 || (course.style.drifts && state.speed > tuning.drift_speed_min)) {
        rate = max(rate, state.speed / tuning.drift_radius_tight * 0.85_fx);
    }
    const Fixed turn = rate * course.style.daring * 1.15_fx / ticks_per_second;
    const Fixed deceleration = tuning.braking * 0.6_fx / (ticks_per_second * ticks_per_second);
    // No bend needs less than this speed, in m/s, but the driver may.
    const Fixed least = course.speed > course.speed_max ? 1_fx : 8_fx;
    return state.speed > least &&
           (course.must_slow(deceleration, turn * turn) || abs(curvature) * state.speed > rate * 1.8_fx);
}

}  // namespace

KARTSTEP_FLATTEN Controls pilot(const kart::Tuning& tuning, const kart::State& state, const Course& course) {
    Input input;
    if (course.countdown_ticks > 0) {
        input.set(button::a, course.countdown_ticks <= course.style.start_ticks);
        return {input};
    }
    const Body& body = course.kart.body;
    // Halfway between the nose and the travel, which keeps a slide on ice from swinging.
    const Vec2 forward = direction(body.heading + Angle::from_raw(state.slide.raw() / 2));
    if (course.backing) {
        const bool left = course.curvature_to_lane(forward, 6_fx, {}) > Fixed{};
        return {{.x = kart_axis(tuning, left ? 1_fx : -1_fx), .buttons = button::b}};
    }

    const Fixed curvature = course.curvature_to_lane(forward, 4_fx + course.speed * 9, course.speed * 3);
    const int side = kart_drift_side(tuning, state, course, curvature);
    const Fixed speed = max(state.speed, 5_fx);
    Fixed steering = -curvature * speed / kart::full_lock_rate(tuning, speed);
    if (side != 0) {
        steering =
            (state.drift != 0 ? inward_steering(tuning, -curvature * side) : max(steering * side, 0.25_fx)) *
            side;
    }
    input.x = kart_axis(tuning, steering);

    const bool braking = body.grounded() && must_brake(tuning, state, course, curvature);
    input.set(button::a, !braking && !course.easing());
    input.set(button::b, braking);
    const bool tricking = course.style.tricks && !body.grounded() && state.ramp_ticks > 0 && !state.trick;
    // A press that has lost its drift is let go of, so that the next one counts.
    const bool spent = state.drift_held && state.drift == 0 && !state.drift_ready;
    input.set(button::r, (side != 0 || tricking) && !spent);
    if (!body.grounded()) {
        input.y = course.ahead(0).before_gap ? std::int8_t{-Input::axis_max} : std::int8_t{0};
    }
    return {input};
}

}  // namespace kartstep
