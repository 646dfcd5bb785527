#include "handling/pod/model.hpp"

#include <algorithm>

namespace kartstep::pod {
namespace {

constexpr Fixed very_slow_factor = 0.1_fx;
constexpr Fixed slow_factor = 0.75_fx;
/// A material with a lower speed factor is very slow terrain.
constexpr Fixed very_slow_below = 0.35_fx;
constexpr Fixed fast_terrain_speed = 200_fx;
/// A boost needs this much gauge to start, or tapping R would boost on an empty one.
constexpr Fixed gauge_to_ignite = 10_fx;
/// Share of the top speed that full damage takes.
constexpr Fixed damage_cost = 0.2_fx;
/// Metres a tick below which a wall only stops the pod.
constexpr Fixed crash_travel_min = 0.2_fx;

constexpr Fixed per_tick(Fixed per_second) {
    return per_second / ticks_per_second;
}

/// What a tick of slowing leaves of the progress; a lower `ease` leaves less.
constexpr Fixed retention(Fixed ease) {
    return ease / (ease + Fixed::ratio(10, 9));
}

Fixed terrain_factor_of(const Material& material) {
    if (material.speed_factor < very_slow_below) {
        return very_slow_factor;
    }
    const bool slow = material.speed_factor < 1_fx || material.surface == Surface::grass ||
                      material.surface == Surface::sand;
    return slow ? slow_factor : 1_fx;
}

/// False on very slow terrain, which allows no boost.
bool follow_terrain(const Tuning& tuning, State& state, const Situation& situation) {
    if (!situation.grounded()) {
        return true;
    }
    const Fixed factor = mean_over_wheels(
        situation, [&](std::size_t wheel) { return terrain_factor_of(*situation.wheels[wheel]); });
    const Fixed fast = mean_over_wheels(situation, [&](std::size_t wheel) {
        return situation.wheels[wheel]->zipper || situation.wheels[wheel]->speed_factor > 1_fx
                   ? fast_terrain_speed
                   : Fixed{};
    });
    state.terrain_factor = approach(state.terrain_factor, factor, per_tick(0.5_fx));
    state.extra_speed =
        approach(state.extra_speed, fast - tuning.slope_speed * situation.pitch * abs(situation.pitch),
                 per_tick(25_fx));
    if (state.free_boost_ticks == 0 && on_zipper(situation)) {
        state.free_boost_ticks = zipper_ticks;
    }
    return factor > very_slow_below;
}

void cancel_boost(State& state) {
    state.boost_cancelled = true;
    state.boosting = false;
    state.boost_start_ticks = 0;
    state.free_boost_ticks = 0;
}

void update_boost(const Tuning& tuning, State& state, const Situation& situation, Input input) {
    if (!follow_terrain(tuning, state, situation) || input.held(button::b)) {
        cancel_boost(state);
    }
    state.boost_cancelled &= input.held(button::r);
    const bool free = spend(state.free_boost_ticks);
    const bool heating = !free && input.held(button::r) && !state.boost_cancelled &&
                         (state.boosting || state.gauge >= gauge_to_ignite);
    state.boosting = free || heating;
    if (heating) {
        state.gauge = std::max(state.gauge - per_tick(tuning.heat), Fixed{});
        state.boost_cancelled = state.gauge == Fixed{};
    } else {
        const Fixed cooling = upgraded(tuning, Part::cooling) * (20 + counted_bananas(situation)) / 20;
        state.gauge = std::min(state.gauge + per_tick(cooling), gauge_full);
    }
}

void update_progress(const Tuning& tuning, State& state, Input input, Fixed accel) {
    const bool starting = spend(state.boost_start_ticks) && input.held(button::a);
    if (state.boosting) {
        state.progress += per_tick(accel * 3);
        state.boost_progress += per_tick(1.5_fx);
    } else if (starting) {
        state.progress += per_tick(1.5_fx);
        state.boost_progress += per_tick(0.75_fx) / accel;
    } else {
        if (input.held(button::b)) {
            state.progress *= retention(upgraded(tuning, Part::airbrake));
        } else if (input.held(button::a)) {
            state.progress += per_tick(1.5_fx);
        } else {
            state.progress *= retention(tuning.coast);
        }
        state.boost_progress *= retention(5_fx);
        state.boost_progress = state.boost_progress < 0.001_fx ? Fixed{} : state.boost_progress;
    }
    state.progress =
        std::min(state.progress + per_tick(std::max(state.extra_speed, Fixed{})) / 30, progress_max);
    state.boost_progress = std::min(state.boost_progress, progress_max);
}

Fixed speed_of(const Tuning& tuning, const State& state, Fixed accel) {
    const Fixed top =
        upgraded(tuning, Part::speed) * state.terrain_factor * (1_fx - state.damage * damage_cost);
    const Fixed base = top * (state.progress / (state.progress + accel));
    const Fixed boost = state.boost_progress == Fixed{}
                            ? Fixed{}
                            : tuning.boost * (state.boost_progress / (state.boost_progress + 0.5_fx));
    return std::max(base + boost + state.extra_speed, Fixed{});
}

/// The progress at which the pod runs at `share` of its top speed, which must be under 1.
Fixed progress_at(Fixed share, Fixed accel) {
    return std::min(accel * share / (1_fx - share), progress_max);
}

Angle steer(const Tuning& tuning, State& state, const Situation& situation, Input input) {
    const Fixed wanted = -axis_share(input.x) * tuning.max_turn_rate * tuning.turn_scale;
    state.turn_rate =
        approach(state.turn_rate, wanted, per_tick(upgraded(tuning, Part::turning) * tuning.turn_scale));
    const Angle turn = Angle::from_degrees(per_tick(state.turn_rate));

    const auto on_ice = [&](std::size_t wheel) {
        return situation.wheels[wheel]->surface == Surface::ice ? 0.5_fx : 1_fx;
    };
    const bool loose = spend(state.oil_ticks) || !situation.grounded();
    const Fixed hold = upgraded(tuning, Part::traction) * traction_rate *
                       (loose ? 0.25_fx : mean_over_wheels(situation, on_ice));
    state.slide =
        Angle::from_turns(std::clamp((state.slide - turn).turns() * (1_fx - hold), -0.2_fx, 0.2_fx));
    return turn;
}

}  // namespace

void Model::count_down(const Tuning& tuning, State& state, const Situation& situation, int ticks_left) {
    if (state.revved || !situation.input.held(button::a)) {
        return;
    }
    state.revved = true;
    // From 0.30 to 0.05 s before the signal.
    if (ticks_left >= 2 && ticks_left <= 9) {
        state.boost_start_ticks =
            static_cast<std::uint8_t>((tuning.boost_start_seconds * ticks_per_second).round());
    }
}

Motion Model::drive(const Tuning& tuning, State& state, const Situation& situation) {
    const Input input = spend(state.spin.ticks) ? Input{} : situation.input;
    const Fixed accel = upgraded(tuning, Part::accel);
    spend(state.crash_ticks);
    state.damage = approach(state.damage, {}, per_tick(upgraded(tuning, Part::repair)) / 4);
    update_boost(tuning, state, situation, input);
    update_progress(tuning, state, input, accel);
    state.speed = speed_of(tuning, state, accel);

    const Angle heading = situation.heading + steer(tuning, state, situation, input);
    return {.heading = heading,
            .travel = direction(heading + state.slide) * per_tick(state.speed * tuning.metres_per_unit)};
}

Reaction Model::react(const Tuning& tuning, State& state, Angle heading, const Obstruction& obstruction) {
    if (!obstruction.touched_wall()) {
        return {};
    }
    const bool hard = wall_incidence(obstruction) > cos(Angle::from_degrees(tuning.crash_degrees)) &&
                      length(obstruction.travel) > crash_travel_min && state.crash_ticks == 0;
    if (hard) {
        const Fixed accel = upgraded(tuning, Part::accel);
        cancel_boost(state);
        state.damage = std::min(state.damage + state.speed / 2000, 1_fx);
        state.progress =
            progress_at(state.progress / (state.progress + accel) * tuning.crash_retention, accel);
        state.boost_progress = {};
        state.crash_ticks = ticks_per_second / 2;
        state.speed = speed_of(tuning, state, accel);
    }
    // The wall steers the pod along itself, and at no cost.
    const Angle course_turn = turn_along_wall(heading + state.slide, obstruction.wall_normal, 0.5_fx);
    const Angle nose_turn = turn_along_wall(heading, obstruction.wall_normal, 0.3_fx);
    state.slide += course_turn - nose_turn;
    return {.turn = nose_turn, .crashed = hard};
}

void Model::boost(const Tuning& /*tuning*/, State& state, int level) {
    state.free_boost_ticks =
        std::max(state.free_boost_ticks, boost_ticks[static_cast<std::size_t>(level - 1)]);
}

void Model::hold_boost(const Tuning& /*tuning*/, State& state) {
    state.free_boost_ticks = std::max<std::uint8_t>(state.free_boost_ticks, 1);
}

void Model::suffer(const Tuning& /*tuning*/, State& state, Mishap mishap, Input /*input*/) {
    if (mishap == Mishap::oil) {
        state.oil_ticks = ticks_per_second;
        return;
    }
    cancel_boost(state);
    state.spin.start();
}

void Model::recover(const Tuning& /*tuning*/, State& state) {
    state = {.gauge = state.gauge};
}

void Model::set_speed(const Tuning& tuning, State& state, Fixed speed) {
    const Fixed accel = upgraded(tuning, Part::accel);
    state.progress = progress_at(std::clamp(speed / upgraded(tuning, Part::speed), 0_fx, 0.999999_fx), accel);
    state.speed = speed_of(tuning, state, accel);
}

void Model::scale_speed(const Tuning& tuning, State& state, Fixed kept) {
    const auto scale = [&](Fixed& progress, Fixed half_way) {
        progress = progress_at(progress / (progress + half_way) * kept, half_way);
    };
    const Fixed accel = upgraded(tuning, Part::accel);
    scale(state.progress, accel);
    scale(state.boost_progress, 0.5_fx);
    state.extra_speed *= kept;
    state.speed = speed_of(tuning, state, accel);
}

Readout Model::readout(const Tuning& /*tuning*/, const State& state) {
    return {.speed = state.speed,
            .body_yaw = state.spin.yaw(),
            .heat = 1_fx - state.gauge / gauge_full,
            .boosting = state.boosting || state.boost_start_ticks > 0,
            .spinning = is_spinning(state)};
}

}  // namespace kartstep::pod
