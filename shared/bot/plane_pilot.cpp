#include "bot/pilot.hpp"
#include "math/inlining.hpp"

namespace kartstep {
namespace {

/// Radians in a step of the game's angles.
constexpr Fixed game_angle_step = pi / 32768;

/// Steps of roll that a step of stick settles at.
constexpr int roll_per_stick(bool with_r) {
    return with_r ? 252 : 140;
}

/// Radians a tick that a step of roll turns, without the brake.
Fixed turn_per_roll(const dkr::PlaneTuning& tuning) {
    return game_angle_step * tuning.handling.to_fixed() / 32;
}

/// The pitch to ask for, in radians. The elevator, the pitch and the climb each lag the one before by 8 to
/// 12 ticks, so each is compared with the path that much further on. The gains damp all three critically.
Fixed pitch_for_path(const dkr::PlaneState& plane, const Course& course, Fixed elevator_pitch) {
    const Body& body = course.kart.body;
    const LinePoint& here = course.ahead(0);
    const Fixed speed = max(course.speed, 0.4_fx);
    const Fixed passed =
        clamp(dot(flat(body.position - here.position), here.direction), Fixed{}, here.spacing);
    const auto slope_in = [&](int ticks) { return course.in(passed + speed * ticks).flight_slope; };

    Fixed height = here.flight_height + here.flight_slope * passed;
    // Off the line, a banked road may be higher.
    const Vec3 soon = body.position + at_height(body.travel * 6_fx, ride_height);
    const Fixed floor = course.race.track().floors().probe(soon).floor;
    height += clamp(floor - course.in(passed + speed * 6).position.y, Fixed{}, 2_fx);

    const Fixed too_low = clamp(height - body.position.y, -3_fx, 3_fx);
    return slope_in(22) + (slope_in(15) - elevator_pitch) * 2.6_fx +
           (slope_in(8) - game_angle_step * plane.chassis.pitch) * 3.7_fx +
           (slope_in(1) - body.rise / speed) * 5.3_fx + too_low * 0.53_fx / speed;
}

/// A plane cannot reverse, but it turns on the spot. So it leaves a wall by turning across toward the line.
Fixed turn_from_wall(const Course& course, Vec2 nose) {
    const Vec2 along = course.ahead(0).direction;
    const Vec2 aim = along * 0.25_fx + (course.offset() > Fixed{} ? -right_of(along) : right_of(along));
    return cross(nose, aim) / 8;
}

}  // namespace

KARTSTEP_FLATTEN Controls pilot(const dkr::PlaneTuning& tuning, const dkr::PlaneState& state,
                                const Course& course) {
    if (course.countdown_ticks > 0) {
        return {};
    }
    const Body& body = course.kart.body;
    const Fixed speed = -state.velocity.to_fixed();
    const Vec2 nose = direction(body.heading);
    const Vec2 travel = normalized(body.travel + nose * 0.3_fx);

    // Turns are in radians a tick, positive to the left.
    const Fixed unit_turn = turn_per_roll(tuning);
    const Fixed plain_turn = unit_turn * (roll_per_stick(false) * dkr::stick_max);
    const Fixed banked_turn = unit_turn * (roll_per_stick(true) * dkr::stick_max);
    const Fixed turn = course.backing
                           ? turn_from_wall(course, nose)
                           : course.curvature_to_lane(travel, 4_fx + course.speed * 9, course.speed * 5) *
                                 max(course.speed, 0.3_fx);
    const Fixed turn_max = banked_turn * course.style.daring * 1.5_fx;
    // Below this speed it sinks.
    const bool slowing =
        speed > 6.5_fx && (abs(turn) > banked_turn * 2 || course.must_slow(0.015_fx, turn_max * turn_max));
    // Letting go of A for a moment would only lower the drag, so a cautious bot holds its pace on the brake.
    const bool too_fast = course.style.pace < 1_fx && speed > max(course.style.pace * 14, 8_fx);
    const bool braking = slowing || too_fast || abs(turn) > banked_turn * course.style.daring;

    const auto pitch_per_stick = [&](bool with_r) {
        return game_angle_step * clamp(speed, 4_fx, 14_fx) * (with_r ? -120 : -76) / 7;
    };
    const Fixed pitch = pitch_for_path(state, course, pitch_per_stick(state.r_before) * state.elevator);

    // A second press of R soon after the first would start a trick.
    const bool wants_r = braking || abs(turn) > plain_turn / 2 || abs(pitch) > 0.6_fx;
    const bool with_r = state.tap != 0 ? state.r_before : wants_r;

    // The roll lags the steering, and that the stick, so each is asked for more than its gap.
    const Fixed roll = turn / (unit_turn * (braking && with_r ? 2 : 1));
    const Fixed steering = (Fixed::whole(state.chassis.roll) * 2 - roll * 3) / roll_per_stick(with_r);
    Input input{dkr_axis(steering * 2 - Fixed::whole(state.steer)),
                dkr_axis(pitch / pitch_per_stick(with_r))};
    input.set(button::a, !slowing);
    input.set(button::b, braking);
    input.set(button::r, with_r);

    // As in the car, the drag is lower with A released above speed 8, and the throttle fades only slowly.
    const bool feathering = course.style.tricks && speed > 9_fx && state.throttle.to_fixed() > 0.95_fx;
    if (course.style.bold && course.has_room_to_boost() && speed > 16_fx &&
        state.throttle.to_fixed() > 0.5_fx) {
        input.set(button::a, slowing);
    }
    return {input, feathering ? button::a : std::uint16_t{0}};
}

}  // namespace kartstep
