#include "handling/dkr_exact/plane.hpp"

#include <algorithm>
#include <utility>

#include "math/inlining.hpp"

namespace kartstep::dkr {
namespace {

constexpr int barrel_roll = 1;
constexpr int loop = 2;

/// A rule of ours. The game does not limit velocity along the plane's up axis, and from about 100 its drag
/// overshoots by more each tick, until the numbers overflow. Wheels that do not sum to zero can start that.
constexpr Float32 vertical_limit = 400_f32;

/// The part of a tick before the plane moves.
class PlaneFlying {
public:
    PlaneFlying(const PlaneTuning& tuning, PlaneState& plane, const Tick& tick)
        : tuning_{tuning}, plane_{plane}, tick_{tick} {}

    void run() {
        const Float32 gravity = plane_.bubble > 0 ? -0.02_f32 : tuning_.gravity();
        read_controls();
        take_hit();
        work_pedals();
        const Frame frame = Frame::outward(chassis_.heading, chassis_.pitch, 0);
        right_ = {frame.x.x, frame.y.x, frame.z.x};
        up_ = {frame.x.y, frame.y.y, frame.z.y};
        back_ = {frame.x.z, frame.y.z, frame.z.z};
        sink(gravity);
        if (plane_.spin != 0) {
            spin();
        } else if (is_in(barrel_roll)) {
            roll_over();
        } else if (is_in(loop)) {
            loop_over();
        } else {
            steer();
        }
        run_engine();
        meet_air();
    }

private:
    [[nodiscard]] bool is_in(int trick) const { return plane_.trick == trick || plane_.trick == -trick; }

    void read_controls() {
        v_ = within_speed_limit(v_);
        plane_.lateral = within_speed_limit(plane_.lateral);
        plane_.vertical = std::clamp(plane_.vertical, -vertical_limit, vertical_limit);
        world_ = {within_speed_limit(world_.x), within_speed_limit(world_.y), within_speed_limit(world_.z)};
        plane_.fresh_r = !std::exchange(plane_.r_before, pad_.r) && pad_.r;
        if (plane_.tumble || plane_.bubble > 0) {
            pad_ = {};
            plane_.fresh_r = false;
            plane_.steer = 0;
        }
        if (plane_.bubble > 0) {
            plane_.bubble = wrap(plane_.bubble - 2);
            v_ *= 0.9_f32;
            world_ = {world_.x * 0.87_f32, std::min(world_.y, 2_f32), world_.z * 0.87_f32};
        }
        plane_.steer = eased(plane_.steer, pad_.x, plane_.trick != 0 ? 2 : 4);
        plane_.elevator = eased(plane_.elevator, pad_.y, 8);
    }

    void take_hit() {
        const Hit hit = std::exchange(plane_.hit, Hit::none);
        if (hit == Hit::blast || hit == Hit::oil) {
            plane_.spin = bananas_ == 0 ? 60 : 40;
        } else if (hit == Hit::bubble) {
            plane_.bubble = bubble_sixtieths;
            world_.x = f32(f64(world_.x) * 0.7_f64);
            world_.z = f32(f64(world_.z) * 0.7_f64);
        } else {
            return;
        }
        bananas_ = std::max(bananas_ - 2, 0);
    }

    void work_pedals() {
        plane_.throttle =
            std::clamp(f32(f64(plane_.throttle) + (pad_.a ? 0.02_f64 : -0.02_f64)), Float32{}, 1_f32);
        if (pad_.b && (pad_.y < -40 || v_ < Float32{})) {
            const Float32 harder = f32(f64(plane_.brake) + 0.032_f64);
            plane_.brake = f64(harder) > 1.2_f64 ? 1.2_f32 : harder;
        } else {
            plane_.brake = std::max(f32(f64(plane_.brake) - 0.032_f64), Float32{});
        }
        thrust_ = plane_.throttle;
        braking_ = plane_.brake;
    }

    /// Slow flight sinks, and so does flight just under the ceiling.
    void sink(Float32 gravity) {
        const Float32 speed = sqrt(world_.x * world_.x + world_.z * world_.z + world_.y * world_.y);
        Float32 share = 1_f32 - std::clamp(speed - 2_f32, Float32{}, 4_f32).scaled(-2);
        const Float32 room = f32(f64(tick_.ceiling) - 50_f64 - f64(chassis_.position.y));
        if (room < Float32{} && !is_in(loop)) {
            share = std::min(f32(f64(share) + f64(-room) / 25_f64), 2.5_f32);
        }
        world_.y -= share * gravity;
    }

    void spin() {
        pad_.a = false;
        plane_.spin = wrap(std::max(plane_.spin - 2, 0));
        plane_.boost_timer = 0;
        plane_.brake = 1_f32;
        plane_.tumble = plane_.spin > 0;
        chassis_.pitch = wrap(chassis_.pitch + (gap(55296, chassis_.pitch) >> 3));
    }

    /// Whether a trick has come full circle. Both angles are measured in its own sense.
    [[nodiscard]] bool completes(int before, int after) {
        plane_.halfway |= before > 0;
        return before < 0 && after >= 0 && plane_.halfway;
    }

    void roll_over() {
        thrust_ = 1.2_f32;
        const int before = chassis_.roll * plane_.trick;
        chassis_.roll = wrap(chassis_.roll + 3072 * plane_.trick);
        if (completes(before, chassis_.roll * plane_.trick)) {
            plane_.trick = 0;
            chassis_.roll = 0;
        }
    }

    void loop_over() {
        const int sense = plane_.trick / loop;
        const int before = chassis_.pitch * sense;
        if (plane_.hold == 0) {
            chassis_.pitch = wrap(chassis_.pitch + 1536 * sense);
        }
        plane_.hold = static_cast<std::int8_t>(pad_.r ? std::max(plane_.hold - 2, 0) : 0);
        chassis_.roll = wrap(chassis_.roll - (chassis_.roll >> 3));
        world_ = back_ * v_;
        if (completes(before, chassis_.pitch * sense)) {
            plane_.trick = 0;
            chassis_.pitch = 0;
            plane_.boost_timer = 10;
        }
        if (before > quarter_turn && chassis_.pitch * sense < -quarter_turn && pad_.r) {
            plane_.hold = 60;
        }
    }

    void steer() {
        const int steepness = std::clamp(std::max<int>(chassis_.pitch, -chassis_.pitch) - 12288, 0, 4096);
        const int bank = plane_.steer * (4096 - steepness) / 4096;
        chassis_.roll = wrap(chassis_.roll - (pad_.r ? 36 : 20) * bank);
        chassis_.roll = wrap(chassis_.roll - (chassis_.roll >> 3));

        const int lean = (-chassis_.roll >> 6) * (pad_.r && pad_.b ? 2 : 1);
        const std::int64_t turn = (f32(lean) * tuning_.handling).truncated();
        chassis_.heading = wrap(chassis_.heading - 2 * turn);
        world_ -= right_ * f32(f64(v_ * f32(turn)) * 0.00015_f64);

        const Float32 authority = std::clamp(-v_, 4_f32, 14_f32) / 7_f32;
        const std::int64_t dive = (f32(plane_.elevator) * authority).truncated() >> 1;
        chassis_.pitch = wrap(chassis_.pitch - (chassis_.pitch >> 3) - (pad_.r ? 30 : 19) * dive);

        if (std::exchange(plane_.tapped, false) && v_ < -6.5_f32) {
            plane_.trick = static_cast<std::int8_t>(pad_.y > 40    ? -loop
                                                    : pad_.x > 40  ? -barrel_roll
                                                    : pad_.x < -40 ? barrel_roll
                                                                   : loop);
            plane_.halfway = false;
            plane_.hold = 0;
        }
    }

    void run_engine() {
        Float32 engine =
            f32(f64(tuning_.engine(v_) * (1_f32 + banana_bonus(bananas_, tick_.cheats))) * 1.8_f64);
        if (plane_.boost_timer > 0) {
            plane_.throttle = 1_f32;
            engine = 2_f32;
        }
        plane_.boost_timer = wrap(plane_.boost_timer > 0 ? plane_.boost_timer - 2 : 0);
        world_ -= back_ * ((f64(thrust_) < 0.4_f64 ? 0.4_f32 : thrust_) * engine);
        if (v_ < 1_f32) {
            world_ += back_ * (braking_ * engine).scaled(-2);
        }
    }

    void meet_air() {
        const auto resistance = [](Float32 velocity, Float32 drag) {
            return velocity * abs(velocity) * drag + (velocity * drag).scaled(2);
        };
        const Float32 square = v_ * abs(v_);
        world_ -= back_ * (!pad_.a && square < 1_f32 ? (v_ * 0.004_f32).scaled(3) : square * 0.004_f32);
        world_ -= right_ * resistance(plane_.lateral, 0.01_f32);
        if (is_in(barrel_roll)) {
            constexpr Float64 seventeenth = 1_f64 / 17_f64;
            const Float32 swing = f32(plane_.trick) * f32(f64(v_) * seventeenth * 1.5_f64);
            const bool inverted = chassis_.roll > quarter_turn || chassis_.roll < -quarter_turn;
            world_ -= right_ * (cosine(chassis_.roll) * swing).scaled(inverted ? 1 : 0);
            world_ -= up_ * (sine(chassis_.roll) * swing * 1.5_f32);
        }
        world_ -= up_ * resistance(plane_.vertical, 0.02_f32);
    }

    const PlaneTuning& tuning_;
    PlaneState& plane_;
    const Tick& tick_;
    Chassis& chassis_ = plane_.chassis;
    Float3& world_ = plane_.world_velocity;
    Float32& v_ = plane_.velocity;
    Pad pad_ = tick_.pad;
    int bananas_ = tick_.bananas;
    // As the pedals and the axes were before the attitude changed.
    Float32 thrust_;
    Float32 braking_;
    Float3 right_;
    Float3 up_;
    Float3 back_;
};

/// A rule of ours: touching anything ends a trick, and a zipper boosts as it does a car.
void feel_ground(PlaneState& plane) {
    plane.trick = 0;
    if (plane.boost_timer == 0 && plane.chassis.is_on_zipper()) {
        plane.boost_timer = zipper_sixtieths;
    }
}

}  // namespace

// A rule of ours: it stands still until the start.
KARTSTEP_FLATTEN_TWICE Float3 Plane::drive(const Tuning& tuning, State& state, const Tick& tick) {
    if (tick.countdown == 0) {
        PlaneFlying{tuning, state, tick}.run();
    }
    return state.world_velocity;
}

KARTSTEP_FLATTEN_TWICE Touch Plane::move(const Tuning& tuning, State& state, const Tick& tick,
                                         const Float3& velocity, const Terrain& terrain, Work& work) {
    if (tick.countdown != 0) {
        return {};
    }
    Chassis& chassis = state.chassis;
    const int face = chassis.heading;
    const Float3 old_position = chassis.position;
    chassis.position += tick.paced(velocity).scaled(1);
    chassis.position.y = std::min(chassis.position.y, tick.ceiling);

    Touch touch{chassis.collide(tuning, face, terrain, work)};
    const std::optional<Float3>& wall_normal = touch.collision.wall_normal;
    touch.crashed = wall_normal && state.velocity < -4_f32 && is_head_on(*wall_normal, face);
    chassis.heading = wrap(face + (chassis.measure(face, !wall_normal) >> 2));
    if (chassis.contacts != 0) {
        feel_ground(state);
    }

    state.world_velocity = tick.unpaced((chassis.position - old_position).scaled(-1));
    const Float3 own = Frame::inward(chassis.heading, chassis.pitch, 0)(state.world_velocity);
    state.lateral = own.x;
    state.vertical = own.y;
    state.velocity = own.z;

    if (std::exchange(state.fresh_r, false)) {
        state.tapped |= state.tap != 0;
        state.tap = state.tap != 0 ? 0 : 22;
    }
    state.tap = static_cast<std::int8_t>(std::max(state.tap - 2, 0));
    return touch;
}

void Plane::boost(const Tuning& /*tuning*/, State& state, int level) {
    state.boost_timer = boost_sixtieths(level);
}

void Plane::hold_boost(const Tuning& /*tuning*/, State& state) {
    state.boost_timer = std::max<std::int16_t>(state.boost_timer, 3);
}

void Plane::suffer(const Tuning& /*tuning*/, State& state, Mishap mishap, Input /*input*/) {
    state.hit = mishap == Mishap::bubble ? Hit::bubble : Hit::blast;
}

void Plane::set_speed(const Tuning& /*tuning*/, State& state, Fixed speed) {
    const Frame frame = Frame::outward(state.chassis.heading, state.chassis.pitch, 0);
    state.velocity = within_speed_limit(-Float32::from_fixed(speed));
    state.world_velocity = frame({{}, {}, state.velocity});
}

Readout Plane::readout(const Tuning& /*tuning*/, const State& state) {
    // The game spins only the drawing, so this is ours: a turn in 20 sixtieths.
    return {.speed = -state.velocity.to_fixed(),
            .body_yaw = Angle::from_turns(Fixed::ratio(state.spin, 20)),
            .boosting = state.boost_timer > 0,
            .spinning = is_spinning(state),
            .attitude = Attitude{to_angle(state.chassis.pitch), to_angle(state.chassis.roll)}};
}

}  // namespace kartstep::dkr
