#include <algorithm>

#include "bot/pilot.hpp"

namespace kartstep {
namespace {

/// The gauge from which a boost is worth starting, and at which it is given up.
constexpr Fixed gauge_to_start = 25_fx;
constexpr Fixed gauge_to_stop = 2_fx;

bool wants_boost(const pod::Tuning& tuning, const pod::State& state, const Course& course, Fixed turn_limit) {
    const bool boosting = state.boosting && state.free_boost_ticks == 0;
    if (!course.style.drifts || !course.has_room_to_boost() || state.boost_cancelled ||
        state.gauge < (boosting ? gauge_to_stop : gauge_to_start)) {
        return false;
    }
    // A boost takes half a second to fade, so the road has to suit its speed for longer than that.
    const Fixed boosted =
        (pod::upgraded(tuning, pod::Part::speed) + tuning.boost) * tuning.metres_per_unit / ticks_per_second;
    const Fixed bend = course.sharpest(course.speed * (boosting ? 18 : 28));
    const bool in_lane = abs(course.offset() - course.lane) < 3_fx;
    const Fixed share = course.style.bold ? 0.8_fx : course.style.tricks ? 0.55_fx : 0.35_fx;
    return in_lane && bend * boosted < turn_limit * share * course.style.zeal;
}

}  // namespace

Controls pilot(const pod::Tuning& tuning, const pod::State& state, const Course& course) {
    Input input;
    if (course.countdown_ticks > 0) {
        input.set(button::a, course.countdown_ticks <= course.style.start_ticks);
        return {input};
    }
    // The travel trails the nose by this many ticks, so the nose is steered along the road that far ahead.
    const Fixed hold = pod::upgraded(tuning, pod::Part::traction) * pod::traction_rate;
    const Fixed lag = std::min((1_fx - hold) / hold, 12_fx);
    const Fixed full_turn = radians_per_tick(tuning.max_turn_rate * tuning.turn_scale);
    const Fixed speed = std::max(course.speed, 0.5_fx);
    const Angle settled_slide =
        Angle::from_radians(std::clamp(-course.in(speed * (lag / 2)).curvature * speed * lag, -1_fx, 1_fx));
    // A line through an arena asks for sudden turns, so there it allows for the swing that it takes to end
    // one.
    const Fixed turn_change = pod::upgraded(tuning, pod::Part::turning) * tuning.turn_scale;
    const Angle swing = course.speed_max < Course::no_speed_max
                            ? Angle::from_degrees(clamp(
                                  state.turn_rate * abs(state.turn_rate) / (turn_change * 2), -90_fx, 90_fx))
                            : Angle{};
    const Vec2 travel = direction(course.kart.body.heading + swing +
                                  Angle::from_raw((settled_slide.raw() * 3 + state.slide.raw()) / 4));
    const Fixed turn = course.curvature_to_lane(travel, 4_fx + speed * 11, speed * (lag + 1.5_fx)) * speed;
    input.x = axis_from_share(-turn / full_turn);

    // Braking costs progress for good, so it is kept for bends that no steering would make.
    const Fixed turn_limit = full_turn * course.style.daring;
    const bool slowing = course.must_slow(course.speed / 250, turn_limit * turn_limit * 1.6_fx);
    const bool facing_away = dot(travel, course.ahead(0).direction) < 0.3_fx;
    if (facing_away && course.speed == Fixed{}) {
        // At a kink in the line, the bend can cancel the steering that would bring the nose round.
        input.x = axis_from_share(cross(travel, course.ahead(0).direction) < Fixed{} ? 1_fx : -1_fx);
    }
    input.set(button::b, slowing || facing_away);
    input.set(button::a, !slowing && !facing_away && !course.easing());
    input.set(button::r, input.held(button::a) && wants_boost(tuning, state, course, turn_limit));
    return {input};
}

}  // namespace kartstep
