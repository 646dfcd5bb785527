#include "handling/kart/model.hpp"

#include <algorithm>
#include <utility>

#include "math/inlining.hpp"

namespace kartstep::kart {
namespace {

/// Metres: no turn is tighter, so a kart that barely moves barely turns.
constexpr Fixed turn_radius_min = 4_fx;
/// On the throttle a kart turns as if it did at least this many m/s, so it can steer off a wall.
constexpr Fixed pivot_speed = 5_fx;
/// Share of the stick that chooses a drift's side.
constexpr Fixed drift_stick_min = 0.2_fx;
/// m/s into a wall from which meeting it head-on is a crash.
constexpr Fixed crash_closing_min = 6_fx;
/// The travel never lags further, so a kart on ice cannot end up going backward.
constexpr Fixed slide_turns_max = Fixed::ratio(1, 6);

constexpr Fixed per_tick(Fixed per_second) {
    return per_second / ticks_per_second;
}

constexpr std::uint8_t ticks_of(Fixed seconds) {
    return static_cast<std::uint8_t>(ticks_in(seconds));
}

constexpr void count_up(std::uint8_t& ticks) {
    ticks = static_cast<std::uint8_t>(std::min<int>(ticks + 1, timer_ticks_max));
}

void grant(const Tuning& tuning, State& state, std::size_t from) {
    state.boost_ticks[from] = std::max(state.boost_ticks[from], ticks_of(tuning.boosts[from].seconds));
}

/// Runs every boost for a tick, and gives the m/s of the strongest.
Fixed spend_boosts(const Tuning& tuning, State& state) {
    Fixed strongest;
    if (state.boosting()) {
        for (std::size_t from = 0; from < source::count; ++from) {
            if (spend(state.boost_ticks[from])) {
                strongest = max(strongest, tuning.boosts[from].speed);
            }
        }
    }
    return strongest;
}

void drop_drift(State& state) {
    state.drift = 0;
    state.charge = {};
    state.drift_ready = false;
}

Fixed stick_of(const Tuning& tuning, Input input) {
    const Fixed stick = axis_share(input.x);
    return tuning.dead_zone == Fixed{} ? stick
                                       : approach(stick, {}, tuning.dead_zone) / (1_fx - tuning.dead_zone);
}

/// What is under the wheels. The defaults are the air's.
struct Footing {
    Fixed speed_factor = 1_fx;
    Fixed roughness;  ///< Share of top speed that grass and sand take.
    Fixed traction;
    Fixed slide_retention = 1_fx;
};

Footing footing_of(const Tuning& tuning, const Situation& situation) {
    const auto surface = [&](std::size_t wheel) { return situation.wheels[wheel]->surface; };
    const auto mean = [&](auto rate) { return mean_over_wheels(situation, rate); };
    return {
        mean([&](std::size_t wheel) { return situation.wheels[wheel]->speed_factor; }),
        mean([&](std::size_t wheel) {
            if (surface(wheel) == Surface::grass) {
                return 1_fx - tuning.grass_speed;
            }
            return surface(wheel) == Surface::sand ? 1_fx - tuning.sand_speed : Fixed{};
        }),
        mean([&](std::size_t wheel) { return surface(wheel) == Surface::ice ? tuning.ice_traction : 1_fx; }),
        mean([&](std::size_t wheel) { return situation.ground_ratings[wheel]; })};
}

void leave_grid(const Tuning& tuning, State& state) {
    const std::uint8_t revved = std::exchange(state.rev_ticks, std::uint8_t{0});
    if (revved <= ticks_of(tuning.start_window_seconds)) {
        grant(tuning, state, source::start);
    } else if (revved > ticks_of(tuning.burnout_after_seconds)) {
        state.burnout_ticks = ticks_of(tuning.burnout_seconds);
    }
}

/// Notes ramps and flights, and pays for a trick on landing.
void follow_flight(const Tuning& tuning, State& state, const Situation& situation) {
    spend(state.ramp_ticks);
    if (!situation.grounded()) {
        count_up(state.air_ticks);
    } else if (state.hop_ticks == 0) {
        if (std::exchange(state.trick, false) && state.air_ticks >= ticks_of(tuning.trick_air_seconds)) {
            grant(tuning, state, source::trick);
        }
        state.air_ticks = 0;
        if (situation.climb * ticks_per_second >= tuning.trick_climb) {
            state.ramp_ticks = ticks_of(tuning.trick_window_seconds);
        }
    }
}

/// A hop falls by the kart's own gravity, so that it takes as long on every track.
void hop(const Tuning& tuning, State& state, const Situation& situation, bool pressed, Motion& motion) {
    const Fixed fall = per_tick(per_tick(tuning.gravity));
    if (pressed && situation.grounded() && state.hop_ticks == 0) {
        state.hop_ticks = ticks_of(tuning.hop_seconds);
        motion.hop = state.hop_ticks > 0 ? fall * (state.hop_ticks + 1) / 2 : Fixed{};
    }
    if (spend(state.hop_ticks) && situation.grounded()) {
        motion.hop -= fall;
        motion.gravity_scale = {};
    }
}

void start_or_end_drift(const Tuning& tuning, State& state, const Situation& situation, Fixed stick) {
    if (!state.drift_held) {
        if (const int level = state.drift != 0 ? charge_level(tuning, state) : 0; level > 0) {
            grant(tuning, state, source::mini_turbo + static_cast<std::size_t>(level - 1));
        }
        drop_drift(state);
    } else if (state.speed < tuning.drift_speed_min) {
        if (state.drift != 0) {
            drop_drift(state);
        }
    } else if (state.drift_ready && state.hop_ticks == 0 && situation.grounded() &&
               abs(stick) >= drift_stick_min) {
        state.drift = stick > Fixed{} ? std::int8_t{1} : std::int8_t{-1};
        state.drift_ready = false;
    }
}

void follow_wake(const Tuning& tuning, State& state, const Situation& situation) {
    state.drafting = situation.wake_distance > Fixed{} &&
                     situation.wake_distance <= tuning.slipstream_reach &&
                     state.speed * 2 >= tuning.top_speed;
    if (!state.drafting) {
        spend(state.wake_ticks);
        return;
    }
    count_up(state.wake_ticks);
    if (state.wake_ticks >= ticks_of(tuning.slipstream_charge_seconds)) {
        state.wake_ticks = 0;
        grant(tuning, state, source::slipstream);
    }
}

/// The speed that the throttle tends to.
Fixed speed_limit(const Tuning& tuning, const State& state, const Situation& situation,
                  const Footing& footing, Fixed boost) {
    Fixed limit = tuning.top_speed * (1_fx + tuning.banana_gain * counted_bananas(situation));
    if (situation.grounded()) {
        limit *= 1_fx - tuning.slope_loss * situation.pitch;
    }
    limit *= 1_fx - (state.drift != 0 ? tuning.drift_loss : tuning.steer_loss * abs(state.steering));
    // A material's factor is how a track marks its own off-road, so a boost overcomes that too.
    limit *=
        boost > Fixed{} ? max(footing.speed_factor, 1_fx) : footing.speed_factor * (1_fx - footing.roughness);
    return clamp(limit + boost, {}, speed_max);
}

/// The result never falls as `speed` rises, and is greatest on the throttle. So no taps can beat holding it.
Fixed next_speed(const Tuning& tuning, Fixed speed, Input input, const Footing& footing, Fixed limit,
                 bool boosting) {
    if (speed > limit) {
        const bool rough = !boosting && (footing.roughness > Fixed{} || footing.speed_factor < 1_fx);
        speed = max(speed - per_tick(rough ? tuning.off_road_braking : tuning.boost_fade), limit);
    }
    const auto change = [&](Fixed rate) { return per_tick(rate * footing.traction); };
    if (input.held(button::b)) {
        return speed > Fixed{}
                   ? approach(speed, {}, change(tuning.braking))
                   : approach(speed, -min(tuning.reverse_speed, limit), change(tuning.acceleration / 2));
    }
    if (!input.held(button::a)) {
        return approach(speed, {}, change(tuning.coasting));
    }
    if (speed >= limit) {
        return speed;
    }
    if (speed < Fixed{}) {
        return approach(speed, {}, change(max(tuning.braking, tuning.coasting)));
    }
    const Fixed engine = change(tuning.acceleration * (1_fx - min(speed / tuning.top_speed, 1_fx) * 0.75_fx));
    return min(speed + (boosting ? max(engine, per_tick(tuning.boost_acceleration)) : engine), limit);
}

/// Radians a second to the right. A drift charges by how tightly it turns, so weaving down a straight earns
/// less than it costs.
Fixed drift_rate(const Tuning& tuning, State& state, bool charges) {
    const Fixed inward = state.steering * state.drift;
    const Fixed radius =
        lerp(tuning.drift_radius, inward > Fixed{} ? tuning.drift_radius_tight : tuning.drift_radius_wide,
             abs(inward));
    if (charges) {
        const Fixed share = radius > tuning.drift_radius ? tuning.drift_radius / radius : 1_fx;
        state.charge = min(state.charge + per_tick(share), timer_seconds_max);
    }
    return state.speed / radius * state.drift;
}

/// Radians a second to the right.
Fixed steering_rate(const Tuning& tuning, const State& state, Input input) {
    if (state.steering == Fixed{}) {
        return {};
    }
    const Fixed speed = input.held(button::a) ? max(abs(state.speed), pivot_speed) : abs(state.speed);
    const Fixed rate = full_lock_rate(tuning, speed) * state.steering;
    return state.speed < Fixed{} ? -rate : rate;
}

void swing_body(State& state) {
    const Fixed degrees = state.drift != 0 ? 25_fx * state.drift + state.steering * 10 : Fixed{};
    const std::int64_t gap = (Angle::from_degrees(-degrees) - state.body_yaw).raw();
    state.body_yaw += Angle::from_raw(gap / 4 != 0 ? gap / 4 : gap);
}

Vec2 travel_of(const State& state, Angle heading) {
    return direction(heading + state.slide) * per_tick(state.speed);
}

}  // namespace

Fixed full_lock_rate(const Tuning& tuning, Fixed speed) {
    constexpr Fixed radians_per_degree = pi / 180;
    constexpr Fixed curvature_max = 1_fx / turn_radius_min;
    const Fixed degrees = speed >= tuning.top_speed
                              ? tuning.turn_rate
                              : lerp(tuning.turn_rate_slow, tuning.turn_rate, speed / tuning.top_speed);
    return min(degrees * radians_per_degree, speed * curvature_max);
}

int charge_level(const Tuning& tuning, const State& state) {
    // Half a tick of slack, since a sum of thirtieths rounds down.
    const Fixed charge = state.charge + tick_seconds / 2;
    return static_cast<int>(
        std::ranges::count_if(tuning.charge_seconds, [&](Fixed needed) { return charge >= needed; }));
}

Fixed Model::rate_ground(const Tuning& tuning, const Material& material) {
    const Fixed lag = material.surface == Surface::ice ? tuning.ice_slide_seconds : tuning.slide_seconds;
    return lag / (lag + tick_seconds);
}

void Model::count_down(const Tuning& /*tuning*/, State& state, const Situation& situation, int ticks_left) {
    if (!situation.input.held(button::a)) {
        state.rev_ticks = 0;
    } else if (state.rev_ticks == 0) {
        state.rev_ticks = static_cast<std::uint8_t>(std::min<int>(ticks_left, timer_ticks_max));
    }
}

KARTSTEP_FLATTEN Motion Model::drive(const Tuning& tuning, State& state, const Situation& situation) {
    Input input = situation.input;
    const bool pressed = input.held(button::r) && !state.drift_held;
    state.drift_held = input.held(button::r);
    if (state.rev_ticks != 0) {
        leave_grid(tuning, state);
    }
    if (spend(state.burnout_ticks)) {
        input.set(button::a, false);
    }
    swing_body(state);
    follow_flight(tuning, state, situation);
    Motion motion{.heading = situation.heading};
    if (spend(state.spin_ticks)) {
        spend_boosts(tuning, state);
        state.speed = approach(state.speed, {}, per_tick(tuning.spin_braking));
        motion.travel = travel_of(state, motion.heading);
        return motion;
    }

    const Fixed stick = stick_of(tuning, input);
    if (state.steering != stick) {
        state.steering = approach(state.steering, stick, tick_seconds / tuning.steer_seconds);
    }
    state.drift_ready |= pressed && state.drift == 0;
    state.trick |= pressed && state.ramp_ticks > 0;
    hop(tuning, state, situation, pressed, motion);
    start_or_end_drift(tuning, state, situation, stick);
    follow_wake(tuning, state, situation);
    if (on_zipper(situation)) {
        grant(tuning, state, source::zipper);
    }

    const bool grounded = situation.grounded();
    const Footing footing = grounded ? footing_of(tuning, situation) : Footing{};
    const Fixed boost = spend_boosts(tuning, state);
    const bool boosting = boost > Fixed{};
    state.speed = next_speed(tuning, state.speed, input, footing,
                             speed_limit(tuning, state, situation, footing, boost), boosting);

    const bool charges = grounded && (boosting || footing.roughness == Fixed{});
    Fixed rate = state.drift != 0 ? drift_rate(tuning, state, charges) : steering_rate(tuning, state, input);
    if (grounded) {
        const Fixed lag = state.slide.turns() + Angle::from_radians(per_tick(rate)).turns();
        // Rounded toward zero, so that a slide to either side ends.
        const Fixed left = min(abs(lag) * footing.slide_retention, slide_turns_max);
        state.slide = Angle::from_turns(lag < Fixed{} ? -left : left);
    } else {
        rate *= tuning.air_steering;
        motion.gravity_scale = 1_fx + tuning.air_lift * axis_share(input.y);
        motion.air_pitch = axis_share(input.y) * -0.25_fx;
    }
    motion.heading -= Angle::from_radians(per_tick(rate));
    motion.travel = travel_of(state, motion.heading);
    return motion;
}

Reaction Model::react(const Tuning& tuning, State& state, Angle heading, const Obstruction& obstruction) {
    const Fixed incidence = min(wall_incidence(obstruction), 1_fx);
    if (incidence <= Fixed{}) {
        state.speed = after_scrape(state.speed, obstruction);
        return {};
    }
    const Fixed closing = -dot(obstruction.travel, obstruction.wall_normal);
    const bool crashed = incidence > head_on_incidence && closing > per_tick(crash_closing_min);
    const Fixed deflection = state.speed > Fixed{} ? tuning.wall_deflection * (1_fx - incidence) : Fixed{};
    state.speed *= 1_fx - lerp(tuning.wall_scrape, tuning.wall_loss, incidence);
    state.charge = {};
    if (crashed) {
        drop_drift(state);
        state.boost_ticks = {};
    }
    return {.turn = turn_along_wall(heading, obstruction.wall_normal, deflection),
            .crashed = crashed,
            .bounce = obstruction.wall_normal * (closing * tuning.wall_bounce)};
}

void Model::boost(const Tuning& tuning, State& state, int level) {
    grant(tuning, state, source::item + static_cast<std::size_t>(level - 1));
}

// The second tick keeps `boosting` true between steps.
void Model::hold_boost(const Tuning& /*tuning*/, State& state) {
    state.boost_ticks[source::item] = std::max<std::uint8_t>(state.boost_ticks[source::item], 2);
}

void Model::suffer(const Tuning& tuning, State& state, Mishap /*mishap*/, Input /*input*/) {
    if (!is_spinning(state)) {
        state = {.speed = state.speed,
                 .slide = state.slide,
                 .body_yaw = state.body_yaw,
                 .spin_ticks = ticks_of(tuning.spin_seconds),
                 .drift_held = state.drift_held};
    }
}

void Model::recover(const Tuning& /*tuning*/, State& state) {
    state = {};
}

void Model::set_speed(const Tuning& /*tuning*/, State& state, Fixed speed) {
    state.speed = clamp(speed, -speed_max, speed_max);
}

Readout Model::readout(const Tuning& tuning, const State& state) {
    const Angle spin =
        Angle::from_turns(Fixed::whole(-state.spin_ticks) / int{ticks_of(tuning.spin_seconds)});
    return {.speed = state.speed,
            .body_yaw = state.body_yaw + spin,
            .drift = state.drift,
            .boosting = state.boosting(),
            .spinning = is_spinning(state),
            .drift_charge = charge_level(tuning, state),
            .drafting = state.drafting};
}

}  // namespace kartstep::kart
