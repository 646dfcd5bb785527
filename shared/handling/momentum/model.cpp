#include "handling/momentum/model.hpp"

#include <algorithm>
#include <utility>

namespace kartstep::momentum {
namespace {

/// m/s below which a wall neither hurts nor can be run along.
constexpr Fixed wall_speed_min = 2_fx;

/// m/s lost in a second.
Fixed decay_rate(const Tuning& tuning, const State& state) {
    const Fixed rate = tuning.decay[static_cast<std::size_t>(tuning.law)];
    if (tuning.law == Law::linear) {
        return rate;
    }
    const Fixed age = state.clock * state.clock * sqrt(state.clock);
    return tuning.law == Law::power ? rate * age : rate * (state.speed * sqrt(state.speed)) * age;
}

Fixed running_speed(const Tuning& tuning, const Situation& situation) {
    constexpr std::array<Fixed, surface_names.size()> footing{1_fx, 0.8_fx, 0.65_fx, 1_fx};
    const Fixed ground = mean_over_wheels(situation, [&](std::size_t wheel) {
        return footing[static_cast<std::size_t>(situation.wheels[wheel]->surface)] *
               situation.wheels[wheel]->speed_factor;
    });
    return std::min(tuning.run_speed * ground * (100 + counted_bananas(situation)) / 100, tuning.speed_cap);
}

void burst(const Tuning& tuning, State& state, int count) {
    state.speed = std::max(state.speed, std::min(state.speed + tuning.burst * count, tuning.speed_cap));
    state.clock = {};
}

void run(const Tuning& tuning, State& state, const Situation& situation, Input input) {
    const bool braking = input.held(button::b);
    const Fixed held = input.held(button::a) && !braking ? running_speed(tuning, situation) : Fixed{};
    if (state.speed <= held) {
        state.speed = approach(state.speed, held, tuning.run_accel / ticks_per_second);
    } else {
        const Fixed loss = decay_rate(tuning, state) + (braking ? tuning.braking : Fixed{});
        state.speed = approach(state.speed, held, loss / ticks_per_second);
    }
    if (!spend(state.zipper_ticks) && on_zipper(situation)) {
        state.zipper_ticks = zipper_ticks;
        burst(tuning, state, 1);
    }
}

Fixed steering_share(const Situation& situation) {
    if (!situation.grounded()) {
        return 0.5_fx;
    }
    return mean_over_wheels(situation, [&](std::size_t wheel) {
        return situation.wheels[wheel]->surface == Surface::ice ? 0.6_fx : 1_fx;
    });
}

}  // namespace

Motion Model::drive(const Tuning& tuning, State& state, const Situation& situation) {
    state.clock = std::min(state.clock + tick_seconds, tuning.clock_max);
    spend(state.rest_ticks);
    spend(state.contact_ticks);
    Angle heading = situation.heading;
    if (spend(state.spin.ticks)) {
        state.speed *= SpinOut::speed_retention;
    } else {
        if (situation.grounded()) {
            run(tuning, state, situation, situation.input);
        }
        heading -= Angle::from_degrees(axis_share(situation.input.x) * tuning.turn_rate *
                                       steering_share(situation) / ticks_per_second);
    }
    return {.heading = heading, .travel = direction(heading) * (state.speed / ticks_per_second)};
}

Reaction Model::react(const Tuning& tuning, State& state, Angle heading, const Obstruction& obstruction) {
    const Fixed incidence = wall_incidence(obstruction);
    const bool moving = state.speed > wall_speed_min;
    if (obstruction.touched_wall()) {
        const bool fresh = std::exchange(state.contact_ticks, State::contact_grace) == 0;
        if (moving && incidence < sin(Angle::from_degrees(tuning.wall_run_degrees))) {
            if (fresh && state.rest_ticks == 0 && !state.spin.active()) {
                state.rest_ticks =
                    static_cast<std::uint8_t>((tuning.burst_seconds * ticks_per_second).round());
                burst(tuning, state, 1);
            }
            return {.turn = turn_along_wall(heading, obstruction.wall_normal, 1_fx)};
        }
    }
    const bool crashed = moving && incidence > head_on_incidence;
    state.speed = crashed ? state.speed * 0.15_fx : after_scrape(state.speed, obstruction);
    return {.turn = moving ? turn_along_wall(heading, obstruction.wall_normal, 0.25_fx) : Angle{},
            .crashed = crashed};
}

void Model::boost(const Tuning& tuning, State& state, int level) {
    burst(tuning, state, level);
}

void Model::hold_boost(const Tuning& tuning, State& state) {
    state.speed = max(state.speed, min(tuning.run_speed + tuning.burst, tuning.speed_cap));
    state.clock = {};
}

void Model::suffer(const Tuning& /*tuning*/, State& state, Mishap /*mishap*/, Input /*input*/) {
    state.spin.start();
}

void Model::recover(const Tuning& /*tuning*/, State& state) {
    state = {};
}

void Model::set_speed(const Tuning& /*tuning*/, State& state, Fixed speed) {
    state.speed = std::clamp(speed, Fixed{}, momentum_max);
    state.clock = {};
}

Readout Model::readout(const Tuning& tuning, const State& state) {
    return {.speed = state.speed,
            .body_yaw = state.spin.yaw(),
            .boosting = state.clock < 0.5_fx && state.speed > tuning.run_speed,
            .spinning = is_spinning(state)};
}

}  // namespace kartstep::momentum
