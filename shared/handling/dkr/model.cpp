#include "handling/dkr/model.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "math/inlining.hpp"
#include "math/random.hpp"
#include "math/slope.hpp"

namespace kartstep::dkr {
namespace {

constexpr int spin_turn_ticks = 20;
constexpr std::uint8_t one_spin_ticks = 25;
constexpr std::uint8_t two_spins_ticks = 51;
constexpr Exact shaking_brake = nearest64(4, 10);

/// The game counts 65,536 to the turn.
constexpr Angle game_angle(std::int64_t units) {
    return Angle::from_raw(units * 65536);
}

constexpr int sign(int value) {
    return value < 0 ? -1 : value > 0 ? 1 : 0;
}

Fixed forward_speed(const State& state) {
    return -state.speed.velocity.to_fixed();
}

void set_forward_speed(State& state, Fixed speed) {
    state.speed.velocity = round32(Exact::from_fixed(-speed));
}

void start_spin(State& state, std::uint8_t ticks) {
    state.spin_ticks = ticks;
    state.speed.drift = 0;
    state.counter_steer_ticks = 0;
    state.pivot_ticks = 0;
}

void spin(State& state) {
    set_forward_speed(state, forward_speed(state) * 0.97_fx);
    state.slip = {};
    --state.spin_ticks;
    state.spin_angle = state.spin_ticks == 0 ? Angle{} : state.spin_angle + game_angle(2560);
}

int shaken(int stick_x, State& state) {
    if (state.speed.brake <= shaking_brake) {
        return stick_x;
    }
    return stick_x + static_cast<int>(Random{state.shakes++}.between(-25, 25));
}

/// Game angles by which the body leans into a turn, for each step of steering.
int lean_of(const State& state) {
    return state.speed.drift == 0 ? 92 : 108;
}

void steer_toward(State& state, int target) {
    const int left = target - state.steering;
    state.steering = static_cast<std::int8_t>(state.steering + (left / 4 != 0 ? left / 4 : sign(left)));
}

void follow_stick(State& state, int stick_x) {
    int target = stick_x;
    if (const int drift = sign(state.speed.drift); drift != 0) {
        const int limited_stick = std::clamp(stick_x, -50, 50);
        target = (sign(limited_stick) == drift ? limited_stick / 4 : limited_stick) + 60 * drift;
    }
    steer_toward(state, target);
}

/// The turn that `rate` game angles per step of steering make.
Angle steered(const Tuning& tuning, const State& state, int rate) {
    return Angle::from_turns(tuning.handling * (-rate * state.steering) / 65536);
}

Angle ground_turn(const Tuning& tuning, const State& state, Input input) {
    const Fixed speed = forward_speed(state);
    if (abs(speed) <= 0.3_fx) {
        return {};
    }
    const int rate = !input.held(button::b) ? 6 : state.speed.drift == 0 ? 12 : 18;
    return steered(tuning, state, speed > Fixed{} ? rate : -rate);
}

void check_counter_steer(State& state, int stick_x) {
    if (stick_x * state.speed.drift > -26) {
        state.counter_steer_ticks = 0;
    } else if (++state.counter_steer_ticks > 40) {
        start_spin(state, one_spin_ticks);
    }
}

void update_slip(const Tuning& tuning, State& state, const Situation& situation, int stick_x) {
    const Fixed speed = forward_speed(state);
    if (speed >= 2_fx && state.speed.drift == 0) {
        state.slip -= speed * stick_x / tuning.slip_divisor;
    }
    const Fixed ground = mean_over_wheels(situation, [&](std::size_t wheel) {
        const Material& material = *situation.wheels[wheel];
        return material.zipper ? 0.5_fx : tuning.retention[static_cast<std::size_t>(material.surface)];
    });
    const Fixed retention = speed >= 3_fx ? ground : lerp(0.7_fx, ground, max(speed - 2_fx, 0_fx));
    state.slip = clamp(state.slip * (retention * cosine_from_sine(situation.roll)), -64_fx, 64_fx);
}

/// Half a turn on the spot while the kart keeps rolling the same way, which ends with it facing forward.
Angle pivot(State& state) {
    const int side = sign(state.pivot_ticks);
    const Angle turn = Angle::from_turns(0.5_fx * side / spin_turn_ticks);
    state.pivot_ticks = static_cast<std::int8_t>(state.pivot_ticks - side);
    state.drift_angle -= turn;
    if (state.pivot_ticks == 0) {
        state.drift_angle = {};
        state.speed.velocity = -state.speed.velocity;
    }
    return turn;
}

Angle drive_on_ground(const Tuning& tuning, State& state, const Situation& situation, Input input) {
    const int stick_x = stick_from_axis(input.x);
    const int shaken_x = shaken(stick_x, state);
    if (input.held(button::r) && forward_speed(state) < -2_fx && (shaken_x > 50 || shaken_x < -50)) {
        state.pivot_ticks = static_cast<std::int8_t>(-sign(shaken_x) * spin_turn_ticks);
        return pivot(state);
    }
    update_drift(state.speed, input, shaken_x);
    update_velocity(tuning, state.speed, input, situation);
    follow_stick(state, stick_x);
    update_slip(tuning, state, situation, shaken_x);
    const Angle outside = game_angle(std::int64_t{8192} * state.speed.drift);
    state.drift_angle += Angle::from_raw((outside - state.drift_angle).raw() / 8);
    const Angle turn = ground_turn(tuning, state, input);
    check_counter_steer(state, stick_x);
    return turn;
}

void fly(State& state, Input input, bool boosting, Motion& motion) {
    const int stick_y = stick_from_axis(input.y);
    motion.gravity_scale = stick_y > 50 ? 1.33_fx : stick_y < -50 ? 0.53_fx : 1_fx;
    if (boosting) {
        motion.gravity_scale = motion.gravity_scale / 2;
        if (forward_speed(state) < 20_fx) {
            set_forward_speed(state, forward_speed(state) + 1.6_fx);
        }
    }
    if (stick_y >= 50 || stick_y <= -50) {
        motion.air_pitch = sin(game_angle(std::int64_t{-64} * stick_y));
    }
}

/// Physics 1's tick, up to the move.
void steer_freely(const Tuning& tuning, State& state, const Situation& situation, Input input,
                  Motion& motion) {
    if (state.spin_ticks > 0) {
        spin(state);
    } else if (state.pivot_ticks != 0) {
        motion.heading += pivot(state);
    } else if (situation.grounded()) {
        motion.heading += drive_on_ground(tuning, state, situation, input);
    } else {
        motion.heading += steered(tuning, state, 6);
        fly(state, input, spend_boost(state.speed), motion);
    }
}

/// The game draws a number for its effects twice in 32 ticks.
void advance_clock(State& state) {
    state.clock = static_cast<std::uint8_t>((state.clock + 1) % 32);
    if (state.clock < 2) {
        state.seed = draw(state.seed);
    }
}

/// The same in the exact car's order. Only the slip and the travel are not rounded as there.
class GameSteering {
public:
    GameSteering(const Tuning& tuning, State& state, const Situation& situation, Input input, Motion& motion)
        : tuning_{tuning}, state_{state}, situation_{situation}, input_{input}, motion_{motion} {}

    void run() {
        advance_clock(state_);
        smooth_stick();
        const int aim = state_.spin_ticks > 0 ? spin_out() : situation_.grounded() ? on_ground() : in_air();
        state_.yaw = eased_yaw(state_.yaw, aim);
        state_.spin_angle =
            state_.spin_ticks > 0 || state_.pivot_ticks != 0 ? game_angle(state_.yaw) : Angle{};
        if (velocity_ > Exact::whole(-3) && velocity_ < Exact::whole(1).scaled(-1)) {
            state_.seed = draw(state_.seed);
        }
    }

private:
    static constexpr std::int16_t eased_yaw(int yaw, int aim) {
        return wrap(yaw + 2 * std::clamp(gap(aim, yaw) >> 2, -750, 750));
    }

    [[nodiscard]] int spin_rate() const { return state_.spins_right ? -2560 : 2560; }

    /// A failed drift spins until the body passes the heading. Easing a negative yaw to itself moves it.
    [[nodiscard]] std::uint8_t ticks_to_come_round() const {
        std::uint8_t ticks = 1;
        for (int yaw = state_.yaw; ticks < two_spins_ticks; ++ticks) {
            const int next = wrap(yaw + spin_rate());
            if (yaw * spin_rate() < 0 && next * spin_rate() > 0) {
                break;
            }
            yaw = eased_yaw(next, next);
        }
        return ticks;
    }

    void smooth_stick() {
        if (stick_x_ * drift_ > -26) {
            state_.counter_steer_ticks = 0;
        } else if (++state_.counter_steer_ticks > 40) {
            state_.spins_right = drift_ > 0;
            start_spin(state_, ticks_to_come_round());
        }
        if (drift_ != 0) {
            stick_x_ = std::clamp(stick_x_, -50, 50);
            stick_x_ = (stick_x_ * drift_ > 0 ? stick_x_ >> 2 : stick_x_) + 60 * drift_;
        }
        steer_toward(state_, stick_x_);
    }

    // These three return the yaw that the body turns toward.

    int spin_out() {
        constexpr Exact retention = nearest64(97, 100);
        velocity_ = multiply64_32(velocity_, retention);
        state_.slip = {};
        state_.steering = 0;
        state_.yaw = wrap(state_.yaw + spin_rate());
        if (--state_.spin_ticks == 0) {
            state_.spins_right = false;
        }
        return state_.yaw;
    }

    int on_ground() {
        shake_stick();
        const bool turned_round = spin_turn();
        update_drift(state_.speed, input_, stick_x_);
        const auto swing = static_cast<int>(state_.drift_angle.raw() >> 16);
        state_.drift_angle = game_angle(swing - ((swing - 8192 * drift_) >> 3));

        const Fixed speed = forward_speed(state_);
        if (abs(speed) > 0.3_fx) {
            const int rate = !input_.held(button::b) ? 6 : drift_ == 0 ? 12 : 18;
            const Fixed turn = tuning_.handling * (state_.steering * (speed > Fixed{} ? -rate : rate));
            motion_.heading += game_angle(truncated(turn));
        }
        state_.air_steering = state_.steering;
        state_.air_aim = wrap(body_aim(speed));
        update_slip(tuning_, state_, situation_, stick_x_);
        update_velocity(tuning_, state_.speed, input_, situation_, turned_round);
        return state_.air_aim;
    }

    int in_air() {
        const int steering = forward_speed(state_) < -0.3_fx ? state_.steering : -state_.air_steering;
        motion_.heading += game_angle(std::int64_t{6} * steering);
        spend_boost(state_.speed);
        fly(state_, input_, state_.speed.boost_timer != 0, motion_);
        return state_.air_aim;
    }

    void shake_stick() {
        if (state_.speed.brake <= shaking_brake) {
            return;
        }
        if (state_.clock % 8 < 2) {
            state_.seed = draw(state_.seed);
            state_.shake = static_cast<std::int8_t>(shake_of(state_.seed));
        }
        stick_x_ += state_.shake;
    }

    /// The body turns while the kart reverses. True on the tick on which the heading follows it.
    bool spin_turn() {
        if (state_.pivot_ticks == 0) {
            if (velocity_ <= Exact::whole(2) || !input_.held(button::r) || magnitude(stick_x_) <= 50) {
                return false;
            }
            state_.pivot_ticks = static_cast<std::int8_t>(sign(stick_x_));
        }
        const int sense = sign(state_.pivot_ticks);
        input_.set(button::a, false);
        input_.set(button::b, true);
        input_.y = -Input::axis_max;
        const int before = std::exchange(state_.yaw, wrap(state_.yaw + 3072 * sense));
        if (before * sense < 0 || state_.yaw * sense >= 0) {
            return false;
        }
        motion_.heading += game_angle(sense > 0 ? half_turn - 1 : half_turn);
        state_.pivot_ticks = 0;
        state_.yaw = 0;
        velocity_ = -velocity_;
        return true;
    }

    [[nodiscard]] int body_aim(Fixed speed) const {
        const int aim = -state_.steering * lean_of(state_);
        if (speed < 3_fx) {
            return static_cast<int>(truncated(max(speed - 2_fx, Fixed{}) * aim));
        }
        const bool wobbles = speed > 4_fx && (drift_ != 0 || magnitude(aim) > 5120);
        const int phase = state_.clock % 8;
        return wobbles ? aim + sign(aim) * 400 * std::min(phase, 7 - phase) : aim;
    }

    static constexpr std::int64_t truncated(Fixed value) { return value.raw() / (1_fx).raw(); }

    const Tuning& tuning_;
    State& state_;
    const Situation& situation_;
    Input input_;
    Motion& motion_;
    Exact& velocity_ = state_.speed.velocity;
    const std::int8_t& drift_ = state_.speed.drift;
    int stick_x_ = stick_from_axis(input_.x);
};

Vec2 travel_of(const State& state, Angle heading) {
    const Vec2 course = direction(heading + state.drift_angle);
    return (course * forward_speed(state) + right_of(course) * state.slip) * metres_per_speed;
}

/// Pulls a velocity toward zero until it is within 1/2 of what is left of it after `removed`.
Fixed pulled(Fixed velocity, Fixed removed) {
    const Fixed loss = (velocity < Fixed{} ? -removed : removed) - 0.5_fx;
    return loss > Fixed{} ? approach(velocity, {}, loss) : velocity;
}

Reaction crash(State& state, Vec2 travel, Vec2 normal) {
    state.crash_push = normal * (length(travel) * 1.075_fx);
    state.crash_turn = cross(travel, normal) < Fixed{} ? -1 : 1;
    state.crash_ticks = 3;
    set_forward_speed(state, forward_speed(state) * 0.15_fx);
    state.slip = {};
    state.speed.drift = 0;
    return {.crashed = true};
}

/// A scrape twists the nose a quarter of the way toward running along the wall.
Angle twist(State& state, Angle heading, Vec2 normal) {
    if (forward_speed(state) <= 0.3_fx) {
        return {};
    }
    const Fixed most = game_angle(1000).turns();
    const Fixed turns = std::clamp(turn_along_wall(heading, normal, 0.25_fx).turns(), -most, most);
    if (abs(turns) > game_angle(500).turns()) {
        state.speed.drift = 0;
    }
    return Angle::from_turns(turns);
}

}  // namespace

void Model::count_down(const Tuning& /*tuning*/, State& state, const Situation& situation, int ticks_left) {
    if (situation.physics->dkr_follows_exact) {
        // The game draws once for the countdown, and once for standing still.
        advance_clock(state);
        state.seed = draw(draw(state.seed));
    }
    if (state.revved || !situation.input.held(button::a)) {
        return;
    }
    state.revved = true;
    const int sixtieths = 2 * ticks_left;
    state.speed.boost_timer = static_cast<std::int16_t>(sixtieths <= 14  ? 20
                                                        : sixtieths < 30 ? (38 - sixtieths) / 2
                                                                         : 0);
}

KARTSTEP_FLATTEN_TWICE Motion Model::drive(const Tuning& tuning, State& state, const Situation& situation) {
    Input input = situation.input;
    if (state.crash_ticks > 0) {
        input.set(button::a, false);
    }
    update_pedals(tuning, state.speed, input);

    Motion motion{.heading = situation.heading, .climb_retention = 0.95_fx};
    if (situation.physics->dkr_follows_exact) {
        GameSteering{tuning, state, situation, input, motion}.run();
    } else {
        steer_freely(tuning, state, situation, input, motion);
    }
    motion.travel = travel_of(state, motion.heading);

    if (state.crash_ticks > 0) {
        motion.travel += state.crash_push;
        motion.heading += game_angle(std::int64_t{512} * state.crash_turn);
        if (--state.crash_ticks == 0) {
            state.crash_push = {};
        }
    }
    return motion;
}

Reaction Model::react(const Tuning& /*tuning*/, State& state, Angle heading, const Obstruction& obstruction) {
    if (state.crash_ticks > 0) {
        return {};
    }
    const Fixed speed = forward_speed(state);
    const Vec2 normal = obstruction.wall_normal;
    const bool head_on = wall_incidence(obstruction) > head_on_incidence;
    if (head_on && abs(speed) * 1.075_fx > 4_fx) {
        return crash(state, obstruction.travel, normal);
    }
    const Vec2 course = direction(heading + state.drift_angle);
    const Fixed slowed = pulled(speed, dot(obstruction.removed, course) * 12);
    if (slowed != speed) {
        set_forward_speed(state, slowed);
    }
    state.slip = pulled(state.slip, dot(obstruction.removed, right_of(course)) * 12);
    return {.turn = obstruction.touched_wall() ? twist(state, heading, normal) : Angle{}};
}

void Model::boost(const Tuning& /*tuning*/, State& state, int level) {
    constexpr std::array<std::int16_t, boost_level_max> sixtieths{35, 55, 75};
    state.speed.boost_timer = sixtieths[static_cast<std::size_t>(level - 1)];
}

void Model::hold_boost(const Tuning& /*tuning*/, State& state) {
    state.speed.boost_timer = std::max<std::int16_t>(state.speed.boost_timer, 3);
}

void Model::suffer(const Tuning& /*tuning*/, State& state, Mishap mishap, Input input) {
    if (state.spin_ticks == 0) {
        const bool caught = stick_from_axis(input.x) > 50;
        start_spin(state, mishap == Mishap::oil && !caught ? two_spins_ticks : one_spin_ticks);
    }
}

void Model::recover(const Tuning& /*tuning*/, State& state) {
    state = {};
}

void Model::set_speed(const Tuning& tuning, State& state, Fixed speed) {
    set_forward_speed(state,
                      std::clamp(speed, -tuning.speed_limit.to_fixed(), tuning.speed_limit.to_fixed()));
}

Readout Model::readout(const Tuning& /*tuning*/, const State& state) {
    const std::int64_t lean = lean_of(state);
    return {.speed = forward_speed(state),
            .body_yaw = state.spin_angle - game_angle(lean * state.steering),
            .drift = sign(state.speed.drift),
            .boosting = state.speed.boost_timer > 0,
            .spinning = is_spinning(state)};
}

}  // namespace kartstep::dkr
