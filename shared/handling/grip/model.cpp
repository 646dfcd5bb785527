#include "handling/grip/model.hpp"

#include <algorithm>

namespace kartstep::grip {
namespace {

/// m/s² that a boost pushes with. It is a rocket, so it asks nothing of the tyres.
constexpr Fixed boost_push = 12_fx;
/// How far back B pulls the pointer.
constexpr Fixed reverse_reach = 0.3_fx;
constexpr Fixed crash_speed_min = 6_fx;

Fixed grip_on(const Tuning& tuning, Decimal friction) {
    return std::min(product_to_fixed(tuning.friction_slip.value(), friction).value_or(grip_max), grip_max);
}

/// A and B stand in for the pointer's reach, for keyboards and pads.
Fixed pointer_reach(Input input) {
    return input.held(button::b) ? -reverse_reach : input.held(button::a) ? 1_fx : axis_share(input.y);
}

Fixed commanded_speed(const Tuning& tuning, const Situation& situation, bool boosting) {
    const Fixed ground =
        mean_over_wheels(situation, [&](std::size_t wheel) { return situation.wheels[wheel]->speed_factor; });
    const Fixed top = tuning.top_speed * ground * (100 + counted_bananas(situation)) / 100;
    return std::clamp((boosting ? top + tuning.boost_speed : top) * pointer_reach(situation.input),
                      -speed_max, speed_max);
}

/// Carries out the pointer's command and returns the turn, or starts a skid if that asks too much.
Angle obey_pointer(const Tuning& tuning, State& state, const Situation& situation, Fixed limit) {
    const bool boosting = spend(state.boost_ticks);
    const Fixed commanded = commanded_speed(tuning, situation, boosting);
    const Fixed turn = -axis_share(situation.input.x) * tuning.turn_rate;
    const Fixed forward =
        std::clamp((commanded - state.speed) / tuning.response_seconds, -limit / 2, limit / 2);
    const Fixed demand = length(Vec2{turn * state.speed, forward});
    if (demand > limit) {
        state.demand = demand;
        state.skid_turn = turn;
        return {};
    }
    state.speed += forward / ticks_per_second;
    if (boosting && state.speed < commanded) {
        state.speed = approach(state.speed, commanded, boost_push / ticks_per_second);
    }
    return Angle::from_radians(turn / ticks_per_second);
}

/// The body keeps turning while the travel keeps its direction.
Angle skid_turn(State& state) {
    const Angle turn = Angle::from_radians(state.skid_turn / ticks_per_second);
    state.slide -= turn;
    return turn;
}

void regain_grip(State& state) {
    state.speed *= cos(state.slide);
    state.demand = {};
    state.skid_turn = {};
    state.slide = {};
}

Motion moving(const State& state, Angle heading) {
    return {.heading = heading,
            .travel = direction(heading + state.slide) * (state.speed / ticks_per_second)};
}

}  // namespace

Fixed traction_limit(const Tuning& tuning, Fixed grip) {
    return 9.81_fx * std::max(grip, tuning.grip_min);
}

Fixed oil_grip(const Tuning& tuning) {
    return grip_on(tuning, tuning.oil_friction.value());
}

Fixed Model::rate_ground(const Tuning& tuning, const Material& material) {
    const bool as_sand = tuning.ice_as_sand && material.surface == Surface::ice;
    return grip_on(tuning, as_sand ? default_material(Surface::sand).friction : material.friction);
}

Motion Model::drive(const Tuning& tuning, State& state, const Situation& situation) {
    if (spend(state.spin.ticks)) {
        state.speed *= SpinOut::speed_retention;
        return moving(state, situation.heading);
    }
    if (!situation.grounded()) {
        return moving(state, situation.heading + skid_turn(state));
    }
    if (state.boost_ticks == 0 && on_zipper(situation)) {
        state.boost_ticks = zipper_ticks;
    }
    state.grip = situation.on_oil ? oil_grip(tuning) : mean_over_wheels(situation, [&](std::size_t wheel) {
        return situation.ground_ratings[wheel];
    });
    const Fixed limit = traction_limit(tuning, state.grip);
    // Better ground ends a skid at once; its friction must not act as a brake first.
    if (state.skidding() && state.demand < limit) {
        regain_grip(state);
    }
    if (!state.skidding()) {
        const Angle turn = obey_pointer(tuning, state, situation, limit);
        if (!state.skidding()) {
            return moving(state, situation.heading + turn);
        }
    }

    state.speed = approach(state.speed, {}, limit / ticks_per_second);
    state.demand -= limit * 2 / ticks_per_second;
    const Angle heading = situation.heading + skid_turn(state);
    const Motion motion = moving(state, heading);
    if (state.demand < limit) {
        regain_grip(state);
    }
    return motion;
}

Reaction Model::react(const Tuning& /*tuning*/, State& state, Angle heading, const Obstruction& obstruction) {
    const bool crashed =
        wall_incidence(obstruction) > head_on_incidence && abs(state.speed) > crash_speed_min;
    state.speed = crashed ? state.speed * 0.15_fx : after_scrape(state.speed, obstruction);
    if (obstruction.touched_wall() && state.skidding()) {
        regain_grip(state);
    }
    return {.turn = state.speed > 1_fx ? turn_along_wall(heading, obstruction.wall_normal, 0.25_fx) : Angle{},
            .crashed = crashed};
}

void Model::boost(const Tuning& /*tuning*/, State& state, int level) {
    state.boost_ticks = std::max(state.boost_ticks, boost_ticks[static_cast<std::size_t>(level - 1)]);
}

void Model::hold_boost(const Tuning& /*tuning*/, State& state) {
    state.boost_ticks = std::max<std::uint8_t>(state.boost_ticks, 2);
}

// Oil acts through the ground instead, for as long as the kart is on it.
void Model::suffer(const Tuning& /*tuning*/, State& state, Mishap mishap, Input /*input*/) {
    if (mishap == Mishap::spin) {
        state.spin.start();
    }
}

void Model::recover(const Tuning& /*tuning*/, State& state) {
    state = {};
}

void Model::set_speed(const Tuning& /*tuning*/, State& state, Fixed speed) {
    state.speed = std::clamp(speed, -speed_max, speed_max);
}

Readout Model::readout(const Tuning& /*tuning*/, const State& state) {
    return {.speed = state.speed,
            .body_yaw = state.spin.yaw(),
            .drift = !state.skidding()           ? 0
                     : state.skid_turn < Fixed{} ? 1
                                                 : -1,
            .boosting = state.boost_ticks > 0,
            .spinning = is_spinning(state)};
}

bool Model::is_spinning(const State& state) {
    return state.spin.active() || abs(state.slide.degrees()) > 60_fx;
}

}  // namespace kartstep::grip
