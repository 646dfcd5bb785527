#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "handling/dkr_exact/chassis.hpp"

// The whole of Diddy Kong Racing's car, bit for bit.

namespace kartstep::dkr {

struct CarTuning : ChassisTuning {
    Float32 slip = 1000_f32;
    std::array<Float32, 4> stone{0.9_f32, 0.8_f32, 0.7_f32, 0.6_f32};

    friend constexpr bool operator==(const CarTuning&, const CarTuning&) = default;

    static constexpr void describe(auto& self, auto&& visit) {
        ChassisTuning::describe(self, visit);
        visit(field::float32("slip", 10_f32, 1000000_f32, "ours: divides the sideways push of a turn"),
              self.slip);
        for (std::size_t i = 0; i < self.stone.size(); ++i) {
            visit(field::float32("stone", {}, 4_f32, "ours: scales the engine with 1 to 4 wheels on stone")
                      .at(i),
                  self.stone[i]);
        }
    }
};

struct CarState {
    static constexpr int spins_max = 100;

    Chassis chassis;
    Float32 velocity;  ///< Negative is forward.
    Float32 lateral;   ///< To the right.
    Float32 vertical;
    Float32 throttle;
    Float32 brake;
    Float32 push_x;  ///< A crash's rebound.
    Float32 push_z;
    std::uint32_t seed = first_seed;
    std::int16_t yaw = 0;      ///< From the heading to the body.
    std::int16_t swing = 0;    ///< From the heading to the travel, in a drift.
    std::int16_t air_aim = 0;  ///< The yaw that it aimed for on its last tick of driving.
    std::int16_t crash_turn = 0;
    std::int16_t boost_timer = 0;  ///< An odd one ends on -1, as do the next two.
    std::int16_t bubble = 0;
    std::int16_t squash = 0;
    std::int8_t steer = 0;  ///< The smoothed stick.
    std::int8_t air_steer = 0;
    std::int8_t drift = 0;   ///< 1 to the right, -1 to the left.
    std::int8_t strain = 0;  ///< Grows while it steers against a drift.
    std::int8_t pivot = 0;   ///< The sense of a spin-turn.
    std::int8_t spin = 0;    ///< Turns left in a spin-out; -1 for one to the right.
    std::int8_t crash = 0;
    std::int8_t shake = 0;
    std::uint8_t clock = 0;  ///< Ticks, modulo 32.
    Hit hit = Hit::none;     ///< One that it has yet to take.
    bool tumble = false;
    bool a_before = false;
    bool pressed_before = false;  ///< A start boost has been tried for.

    friend constexpr bool operator==(const CarState&, const CarState&) = default;

    static constexpr void describe(auto& self, auto&& visit) {
        Chassis::describe(self.chassis, visit);
        visit(angle_field("yaw"), self.yaw);
        visit(field::integer("swing", -8200, 8200), self.swing);
        visit(velocity_field("velocity"), self.velocity);
        visit(velocity_field("lateral"), self.lateral);
        visit(velocity_field("vertical"), self.vertical);
        visit(field::float32("throttle", -1_f32, 1_f32), self.throttle);
        visit(field::float32("brake", -1_f32, 2_f32), self.brake);
        visit(field::integer("steer", -73, 73), self.steer);
        visit(field::integer("drift", -1, 1), self.drift);
        visit(field::integer("strain", -82, 82), self.strain);
        visit(field::integer("pivot", -1, 1), self.pivot);
        visit(field::integer("spin", -1, spins_max), self.spin);
        visit(field::integer("boost_timer", -1, sixtieths_max), self.boost_timer);
        visit(field::integer("crash", 0, 7), self.crash);
        visit(field::integer("seed", 0, 0xffff'ffff), self.seed);
        visit(field::integer("crash_turn", -2048, 2048), self.crash_turn);
        visit(velocity_field("push.x"), self.push_x);
        visit(velocity_field("push.z"), self.push_z);
        visit(field::integer("air_steer", -73, 73), self.air_steer);
        visit(field::integer("air_aim", -quarter_turn, quarter_turn), self.air_aim);
        visit(field::integer("bubble", -1, sixtieths_max), self.bubble);
        visit(field::integer("squash", -1, sixtieths_max), self.squash);
        visit(field::boolean("tumble"), self.tumble);
        visit(field::choice("waiting_hit", hit_names), self.hit);
        visit(field::integer("shake", -25, 25), self.shake);
        visit(field::integer("clock", 0, 31), self.clock);
        visit(field::boolean("a_before"), self.a_before);
        visit(field::boolean("pressed_before"), self.pressed_before);
    }
};

struct Car {
    using Tuning = CarTuning;
    using State = CarState;

    static constexpr std::string_view name = "dkr-exact";
    static constexpr int since = 2;
    static constexpr bool flies = false;

    /// Returns the velocity with which it is about to move.
    static Float3 drive(const Tuning& tuning, State& state, const Tick& tick);
    static Touch move(const Tuning& tuning, State& state, const Tick& tick, const Float3& velocity,
                      const Terrain& terrain, Work& work);

    /// A rule of ours: what a material's speed factor does to the drag.
    static Fixed rate_ground(const Tuning& /*tuning*/, const Material& material) {
        return 1_fx / (material.speed_factor * material.speed_factor);
    }

    static void boost(const Tuning& tuning, State& state, int level);
    static void hold_boost(const Tuning& tuning, State& state);
    static void suffer(const Tuning& tuning, State& state, Mishap mishap, Input input);
    static void set_speed(const Tuning& tuning, State& state, Fixed speed);
    static Readout readout(const Tuning& tuning, const State& state);
    static bool is_spinning(const State& state) { return state.spin != 0 || state.tumble; }
};

}  // namespace kartstep::dkr
