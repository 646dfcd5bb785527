#include "handling/dkr_exact/car.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "math/inlining.hpp"

namespace kartstep::dkr {
namespace {

struct GroundFeel {
    Float32 drag;
    Float32 retention;  ///< Of sideways velocity.
};
constexpr std::array<GroundFeel, ground_names.size()> ground_feels{{{0.004_f32, 0.8_f32},
                                                                    {0.007_f32, 0.85_f32},
                                                                    {0.01_f32, 0.85_f32},
                                                                    {0.004_f32, 0.5_f32},
                                                                    {0.01_f32, 0.5_f32},
                                                                    {0.004_f32, 0.84_f32}}};

constexpr int tilt_max = 13312;

constexpr std::int8_t small(int value) {
    return static_cast<std::int8_t>(value);
}

constexpr std::int8_t sign_of(int value) {
    return small(std::clamp(value, -1, 1));
}

constexpr int size_of(int value) {
    return value < 0 ? -value : value;
}

/// The part of a tick before the car moves.
class CarDriving {
public:
    CarDriving(const CarTuning& tuning, CarState& car, const Tick& tick)
        : tuning_{tuning}, car_{car}, tick_{tick} {}

    Float3 run() {
        begin();
        read_controls();
        smooth_stick();
        work_pedals();
        take_hit();
        const int aim = car_.spin != 0 ? spin() : car_.chassis.contacts != 0 ? drive() : fly();
        car_.yaw = wrap(car_.yaw + 2 * std::clamp(gap(aim, car_.yaw) >> 2, -750, 750));

        const int course = car_.chassis.heading + car_.swing;
        const Float32 sin = sine(course);
        const Float32 cos = cosine(course);
        Float3 velocity{cos * car_.lateral + sin * v_, car_.vertical, cos * v_ - sin * car_.lateral};
        if (car_.crash != 0) {
            velocity.x += car_.push_x;
            velocity.z += car_.push_z;
        }
        return velocity;
    }

private:
    void begin() {
        v_ = within_speed_limit(v_);
        car_.lateral = within_speed_limit(car_.lateral);
        car_.vertical = within_speed_limit(car_.vertical);
        if (tick_.countdown != 0) {
            car_.seed = draw(car_.seed);
        }
        gravity_ = car_.bubble > 0 ? -0.02_f32 : tuning_.gravity();
        if (car_.vertical < 4_f32 && std::popcount(car_.chassis.contacts) > 2) {
            car_.tumble = false;
        }
        car_.clock = static_cast<std::uint8_t>((car_.clock + 1) % 32);
    }

    void read_controls() {
        fresh_press_ = !std::exchange(car_.a_before, pad_.a) && pad_.a;
        if (tick_.countdown == Tick::settling || car_.tumble || car_.bubble > 0) {
            pad_ = {};
            fresh_press_ = false;
            car_.steer = 0;
        }
        if (car_.bubble > 0) {
            car_.bubble = wrap(car_.bubble - 2);
            v_ *= 0.9_f32;
            car_.vertical = std::min(car_.vertical, 2_f32);
        }
        if (tick_.countdown != 0) {
            pad_ = {};
        }
        pad_.a &= car_.crash == 0;
        if (car_.clock < 2) {
            car_.seed = draw(car_.seed);
        }
    }

    void smooth_stick() {
        if (car_.drift == 0) {
            car_.strain = 0;
        } else {
            const bool against = pad_.x * car_.drift <= -26;
            car_.strain = small(against ? -car_.drift * std::clamp(2 - car_.strain * car_.drift, 0, 82) : 0);
            if (size_of(car_.strain) > 80) {
                car_.spin = small(-std::exchange(car_.drift, std::int8_t{0}));
            }
            pad_.x = std::clamp(pad_.x, -50, 50);
            pad_.x = (pad_.x * car_.drift > 0 ? pad_.x >> 2 : pad_.x) + 60 * car_.drift;
        }
        car_.steer = eased(car_.steer, pad_.x, 4);
    }

    void work_pedals() {
        if (pad_.a) {
            car_.throttle = 1_f32;
        } else if (car_.throttle > Float32{}) {
            car_.throttle = f32(f64(car_.throttle) - 0.1_f64);
        }
        if (pad_.b && car_.brake < 1_f32) {
            car_.brake = f32(f64(car_.brake) + 0.2_f64);
        } else if (!pad_.b && f64(car_.brake) > 0.05_f64) {
            car_.brake = f32(f64(car_.brake) - 0.1_f64);
        }
    }

    void take_hit() {
        if (car_.squash > 0) {
            car_.squash = wrap(car_.squash - 2);
            car_.throttle = {};
        }
        if (car_.hit == Hit::squash && car_.squash > 0) {
            return;
        }
        switch (std::exchange(car_.hit, Hit::none)) {
            case Hit::none:
                return;
            case Hit::oil:
                car_.spin = 2;
                car_.yaw = 4098;
                return;
            case Hit::squash:
                car_.squash = 60;
                return;
            case Hit::blast:
                car_.tumble = true;
                v_ = bananas_ == 0 ? Float32{} : v_.scaled(-2);
                car_.vertical += bananas_ == 0 ? 10.5_f32 : 8.5_f32;
                break;
            case Hit::bubble:
                car_.bubble = bubble_sixtieths;
                v_ = v_.scaled(-1);
                break;
        }
        bananas_ = std::max(bananas_ - 2, 0);
    }

    // Spinning, driving and flying each return the yaw that the body turns toward.

    int spin() {
        v_ = f32(f64(v_) * 0.97_f64);
        car_.lateral = {};
        car_.steer = 0;
        car_.vertical -= gravity_.scaled(1);
        const int before = car_.yaw;
        car_.yaw = wrap(before + 2560 * sign_of(car_.spin));
        if (car_.spin > 0 && before < 0 && car_.yaw > 0) {
            car_.spin = small(car_.spin == 2 && pad_.x > 50 ? 0 : car_.spin - 1);
        } else if (car_.spin < 0 && before > 0 && car_.yaw < 0) {
            car_.spin = 0;
        }
        return car_.yaw;
    }

    int drive() {
        const Float32 square = v_ * abs(v_);
        shake_stick();
        pivot();
        if (car_.drift == 0 && pad_.r && v_ < -3_f32 && size_of(pad_.x) > 15) {
            car_.drift = sign_of(pad_.x);
        }
        if (v_ > -2_f32 || !pad_.r) {
            car_.drift = 0;
        }
        try_start_boost();
        Float32 multiplier =
            (tick_.countdown != 0 ? Float32{} : 1_f32) + banana_bonus(bananas_, tick_.cheats);
        if (car_.drift != 0) {
            multiplier = f32(f64(multiplier) * 1.1_f64);
        }
        car_.swing = wrap(car_.swing - ((car_.swing - 8192 * car_.drift) >> 3));
        turn();
        int aim = body_aim();

        const GroundFeel feel = mean_feel();
        if (car_.boost_timer == 0 && car_.chassis.is_on_zipper()) {
            car_.boost_timer = zipper_sixtieths;
        }
        slide(feel.retention, aim);
        if (const auto on_stone = std::ranges::count(car_.chassis.grounds, Ground::stone); on_stone > 0) {
            car_.lateral = {};
            multiplier *= tuning_.stone[static_cast<std::size_t>(on_stone - 1)];
        }
        v_ -= short_of_reversing(!pad_.a && square < 1_f32 ? (v_ * feel.drag).scaled(3) : square * feel.drag);
        run_engine(multiplier);
        car_.vertical -= gravity_.scaled(1);
        if (tick_.countdown == 0 && f64(car_.brake) < 0.9_f64) {
            roll_on_slope();
        }
        car_.air_steer = car_.steer;
        car_.air_aim = wrap(aim);
        return aim;
    }

    int fly() {
        car_.boost_timer = wrap(car_.boost_timer > 0 ? car_.boost_timer - 2 : 0);
        Chassis& chassis = car_.chassis;
        chassis.heading = wrap(chassis.heading + (f64(v_) > 0.3_f64 ? 6 * car_.steer : -6 * car_.air_steer));
        if (car_.boost_timer != 0 && v_ > -20_f32) {
            v_ = f32(f64(v_) - 1.6_f64);
        }
        const int y = size_of(pad_.y) < 50 ? 0 : pad_.y;
        chassis.pitch = wrap(chassis.pitch + (gap((-64 * y) & 0xffff, chassis.pitch) >> 3));
        car_.vertical = f32(f64(car_.vertical) - (f64(car_.vertical) * 0.025_f64).scaled(1));
        Float32 pull = car_.tumble ? 0.45_f32 : gravity_;
        if (size_of(y) > 50) {
            pull = f32(f64(pull) * (y > 0 ? 1.33_f64 : 0.53_f64));
        }
        car_.vertical -= (pull * tick_.air_gravity_factor).scaled(car_.boost_timer != 0 ? 0 : 1);
        return car_.air_aim;
    }

    void shake_stick() {
        if (f64(car_.brake) <= 0.4_f64) {
            return;
        }
        if (car_.clock % 8 < 2) {
            car_.seed = draw(car_.seed);
            car_.shake = small(shake_of(car_.seed));
        }
        pad_.x += car_.shake;
    }

    /// The spin-turn: half a turn while rolling backwards.
    void pivot() {
        if (car_.pivot == 0 && v_ > 2_f32 && pad_.r && size_of(pad_.x) > 50) {
            car_.pivot = sign_of(pad_.x);
        }
        if (car_.pivot == 0) {
            return;
        }
        pad_.a = false;
        pad_.b = true;
        pad_.y = -70;
        const int before = car_.yaw;
        car_.yaw = wrap(before + 3072 * car_.pivot);
        if (before * car_.pivot >= 0 && car_.yaw * car_.pivot < 0) {
            car_.chassis.heading = wrap(car_.chassis.heading + (car_.pivot > 0 ? half_turn - 1 : half_turn));
            car_.pivot = 0;
            car_.yaw = 0;
            v_ = -v_;
        }
    }

    void try_start_boost() {
        const int left = tick_.countdown;
        if (fresh_press_ && left > 0 && left < 30 && !car_.pressed_before) {
            car_.boost_timer = wrap(left <= 14 ? 20 : (38 - left) >> 1);
        }
        car_.pressed_before |= fresh_press_ && left < 80;
    }

    void turn() {
        const int rate = !pad_.b ? 6 : car_.drift == 0 ? 12 : 18;
        const int sense = f64(v_) < -0.3_f64 ? 1 : f64(v_) > 0.3_f64 ? -1 : 0;
        car_.chassis.heading =
            wrap(car_.chassis.heading - (f32(car_.steer * rate * sense) * tuning_.handling).truncated());
    }

    [[nodiscard]] int body_aim() const {
        const Float32 speed = f64(abs(v_)) > 1.8_f64 ? 1.8_f32 : abs(v_);
        const Float32 lean = std::max(f32(f64(speed) - 0.2_f64), Float32{});
        const int aim = (v_ > Float32{} ? car_.steer : -car_.steer) *
                        static_cast<int>((lean * (car_.drift != 0 ? 68_f32 : 58_f32)).truncated());
        if (v_ >= -4_f32 || (size_of(aim) <= 5120 && car_.drift == 0)) {
            return aim;
        }
        const int phase = car_.clock % 8;
        return aim + sign_of(aim) * 400 * (phase >= 4 ? 7 - phase : phase);
    }

    [[nodiscard]] GroundFeel mean_feel() const {
        // Adding a binary32 number up four times gives exactly four times it, whatever the third sum lost.
        const std::array<Ground, 4>& grounds = car_.chassis.grounds;
        if (car_.chassis.contacts == 0b1111 && std::ranges::count(grounds, grounds[0]) == 4 &&
            !tick_.drag_factors) {
            return ground_feels[static_cast<std::size_t>(grounds[0])];
        }
        GroundFeel sum;
        for (std::size_t wheel = 0; wheel < grounds.size(); ++wheel) {
            if (car_.chassis.is_down(wheel)) {
                const GroundFeel& feel = ground_feels[static_cast<std::size_t>(grounds[wheel])];
                sum.drag += tick_.drag_factors ? feel.drag * (*tick_.drag_factors)[wheel] : feel.drag;
                sum.retention += feel.retention;
            }
        }
        const Float32 count = f32(std::popcount(car_.chassis.contacts));
        return {sum.drag / count, sum.retention / count};
    }

    /// A material's speed factor is ours, and can give more drag than the car has speed.
    [[nodiscard]] Float32 short_of_reversing(Float32 drag) const {
        return tick_.drag_factors ? std::clamp(drag, -abs(v_), abs(v_)) : drag;
    }

    void slide(Float32 retention, int& aim) {
        if (v_ <= -2_f32 && car_.drift == 0) {
            car_.lateral += v_ * f32(pad_.x) / tuning_.slip;
        }
        if (v_ > -3_f32) {
            const Float32 share = std::max(-v_ - 2_f32, Float32{});
            aim = static_cast<int>((f32(aim) * share).truncated());
            retention = f32((1_f64 - f64(share)) * 0.7_f64 + f64(retention * share));
        }
        car_.lateral = car_.lateral * retention * abs(cosine(car_.chassis.roll));
    }

    void run_engine(Float32 multiplier) {
        Float32 engine = f32(f64(tuning_.engine(v_)) * 1.7_f64) * multiplier;
        if (car_.boost_timer <= 0) {
            car_.boost_timer = 0;
        } else if (tick_.countdown == 0) {
            car_.throttle = 1_f32;
            engine = engine == Float32{} ? engine : 2_f32;
            car_.boost_timer = wrap(car_.boost_timer - 2);
        }
        if (v_ > -2_f32 && v_ < 3_f32 && pad_.b && !pad_.a && pad_.y < -25) {
            v_ += f32((3_f64 - f64(v_)) * 0.15_f64);
            car_.brake = {};
        }
        v_ -= engine * car_.throttle;
        if (f64(abs(v_)) < 0.04_f64) {
            v_ = {};
        }
        const Float32 braking = f32(f64(car_.brake * engine) * 0.32_f64);
        v_ = v_ < Float32{} ? std::min(v_ + braking, Float32{}) : std::max(v_ - braking, Float32{});
    }

    void roll_on_slope() {
        const Float32 pitch = -sine(-car_.chassis.pitch);
        const Float32 excess = std::max(f32(f64(-pitch) - 0.3_f64), Float32{});
        const Float32 steepness = f64(excess) > 0.1_f64 ? 0.1_f32 : excess;
        v_ += (gravity_ * (pitch / (4_f32 - 35_f32 * steepness))).scaled(1);
    }

    const CarTuning& tuning_;
    CarState& car_;
    const Tick& tick_;
    Float32& v_ = car_.velocity;
    Pad pad_ = tick_.pad;
    int bananas_ = tick_.bananas;
    Float32 gravity_;
    bool fresh_press_ = false;
};

/// True if the wall was met hard enough.
bool try_crash(CarState& car, const Float3& wall_normal, int face) {
    const Float32 rebound = abs(f32(f64(car.velocity) * 1.075_f64));
    if (rebound <= 4_f32 || !is_head_on(wall_normal, face)) {
        return false;
    }
    car.crash = 7;
    car.push_x = wall_normal.x * rebound;
    car.push_z = wall_normal.z * rebound;
    car.velocity = f32(f64(car.velocity) * 0.15_f64);
    car.lateral = {};
    return true;
}

void apply_twist(CarState& car, int face, int twist) {
    if (car.crash == 7 && twist != 0) {
        car.crash_turn = wrap(twist > 0 ? 2048 : -2048);
    }
    twist = car.crash != 0 ? car.crash_turn : twist;
    if (size_of(twist) > 500) {
        car.drift = 0;
        car.swing = wrap((7 * car.swing) >> 3);
        car.yaw = wrap((7 * car.yaw) >> 3);
    }
    car.chassis.heading = wrap(face + (twist >> 2) - car.yaw);
}

/// To within 0.5 of what was measured.
Float32 pulled_toward(Float32 velocity, Float32 measured) {
    const Float32 error = velocity - measured;
    if (abs(error) <= 0.5_f32) {
        return velocity;
    }
    return f32(f64(velocity) - (f64(error) - (error > Float32{} ? 0.5_f64 : -0.5_f64)));
}

}  // namespace

KARTSTEP_FLATTEN_TWICE Float3 Car::drive(const Tuning& tuning, State& state, const Tick& tick) {
    return CarDriving{tuning, state, tick}.run();
}

KARTSTEP_FLATTEN_TWICE Touch Car::move(const Tuning& tuning, State& state, const Tick& tick,
                                       const Float3& velocity, const Terrain& terrain, Work& work) {
    Chassis& chassis = state.chassis;
    const int face = wrap(chassis.heading + state.yaw);
    const Float3 old_position = chassis.position;
    const int old_roll = chassis.roll;
    chassis.position += tick.paced(velocity).scaled(1);

    Touch touch{chassis.collide(tuning, face, terrain, work)};
    const std::optional<Float3>& wall_normal = touch.collision.wall_normal;
    touch.crashed = wall_normal && try_crash(state, *wall_normal, face);
    apply_twist(state, face, chassis.measure(face, !wall_normal));
    chassis.pitch = wrap(std::clamp<int>(chassis.pitch, -tilt_max, tilt_max));
    chassis.roll = wrap(std::clamp<int>(chassis.roll, -tilt_max, tilt_max));

    Float3 measured = tick.unpaced((chassis.position - old_position).scaled(-1));
    state.vertical = std::exchange(measured.y, {});
    if (state.crash != 0) {
        state.crash = small(std::max(state.crash - 2, 0));
    } else {
        const Frame frame = Frame::inward(chassis.heading + state.swing, chassis.pitch, old_roll);
        state.velocity = pulled_toward(state.velocity, dot(frame.z, measured));
        state.lateral = pulled_toward(state.lateral, dot(frame.x, measured));
    }
    if (state.velocity > -3_f32 && state.velocity < 0.5_f32) {
        state.seed = draw(state.seed);
    }
    return touch;
}

void Car::boost(const Tuning& /*tuning*/, State& state, int level) {
    state.boost_timer = boost_sixtieths(level);
}

void Car::hold_boost(const Tuning& /*tuning*/, State& state) {
    state.boost_timer = std::max<std::int16_t>(state.boost_timer, 3);
}

void Car::suffer(const Tuning& /*tuning*/, State& state, Mishap mishap, Input /*input*/) {
    if (mishap != Mishap::spin) {
        state.hit = hit_of(mishap);
    } else if (state.spin == 0) {
        state.spin = 1;
        state.yaw = std::max<std::int16_t>(state.yaw, 0);
    }
}

void Car::set_speed(const Tuning& /*tuning*/, State& state, Fixed speed) {
    state.velocity = within_speed_limit(-Float32::from_fixed(speed));
}

Readout Car::readout(const Tuning& /*tuning*/, const State& state) {
    return {.speed = -state.velocity.to_fixed(),
            .body_yaw = to_angle(state.yaw),
            .drift = state.drift,
            .boosting = state.boost_timer > 0,
            .spinning = is_spinning(state)};
}

}  // namespace kartstep::dkr
