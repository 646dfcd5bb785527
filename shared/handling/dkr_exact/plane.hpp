#pragma once

#include <cstdint>
#include <string_view>

#include "handling/dkr_exact/chassis.hpp"

// Diddy Kong Racing's plane: bit for bit in open air, and by rules of our own where it touches anything.

namespace kartstep::dkr {

struct PlaneTuning : ChassisTuning {
    friend constexpr bool operator==(const PlaneTuning&, const PlaneTuning&) = default;
};

struct PlaneState {
    Chassis chassis;
    Float3 world_velocity;
    // That velocity along the plane's own axes.
    Float32 lateral;  ///< To the right.
    Float32 vertical;
    Float32 velocity;  ///< Negative is forward.
    Float32 throttle;
    Float32 brake;
    std::int16_t boost_timer = 0;  ///< An odd one ends on -1, as does a bubble.
    std::int16_t bubble = 0;
    std::int16_t spin = 0;
    std::int8_t steer = 0;  ///< The smoothed stick, across and along.
    std::int8_t elevator = 0;
    std::int8_t trick = 0;  ///< ±1 in a barrel roll, and ±2 in a loop.
    std::int8_t hold = 0;   ///< A loop is paused upside down.
    std::int8_t tap = 0;    ///< Left for a second press of R.
    Hit hit = Hit::none;    ///< One that it has yet to take.
    bool halfway = false;   ///< The trick is under way.
    bool tapped = false;
    bool r_before = false;
    bool fresh_r = false;
    bool tumble = false;

    friend constexpr bool operator==(const PlaneState&, const PlaneState&) = default;

    static constexpr void describe(auto& self, auto&& visit) {
        Chassis::describe(self.chassis, visit);
        visit(velocity_field("vx"), self.world_velocity.x);
        visit(velocity_field("vy"), self.world_velocity.y);
        visit(velocity_field("vz"), self.world_velocity.z);
        visit(velocity_field("velocity"), self.velocity);
        visit(velocity_field("lateral"), self.lateral);
        visit(velocity_field("vertical"), self.vertical);
        visit(field::float32("throttle", {}, 1_f32), self.throttle);
        visit(field::float32("brake", {}, 2_f32), self.brake);
        visit(field::integer("steer", -70, 70), self.steer);
        visit(field::integer("elevator", -70, 70), self.elevator);
        visit(field::integer("trick", -2, 2), self.trick);
        visit(field::integer("spin", 0, sixtieths_max), self.spin);
        visit(field::integer("boost_timer", -1, sixtieths_max), self.boost_timer);
        visit(field::integer("bubble", -1, sixtieths_max), self.bubble);
        visit(field::integer("hold", 0, 60), self.hold);
        visit(field::integer("tap", 0, 22), self.tap);
        visit(field::choice("waiting_hit", hit_names), self.hit);
        visit(field::boolean("halfway"), self.halfway);
        visit(field::boolean("tapped"), self.tapped);
        visit(field::boolean("r_before"), self.r_before);
        visit(field::boolean("fresh_r"), self.fresh_r);
        visit(field::boolean("tumble"), self.tumble);
    }
};

struct Plane {
    using Tuning = PlaneTuning;
    using State = PlaneState;

    static constexpr std::string_view name = "dkr-plane";
    static constexpr int since = 2;
    static constexpr bool flies = true;

    /// Returns the velocity with which it is about to move.
    static Float3 drive(const Tuning& tuning, State& state, const Tick& tick);
    static Touch move(const Tuning& tuning, State& state, const Tick& tick, const Float3& velocity,
                      const Terrain& terrain, Work& work);

    static void boost(const Tuning& tuning, State& state, int level);
    static void hold_boost(const Tuning& tuning, State& state);
    static void suffer(const Tuning& tuning, State& state, Mishap mishap, Input input);
    static void set_speed(const Tuning& tuning, State& state, Fixed speed);
    static Readout readout(const Tuning& tuning, const State& state);
    static bool is_spinning(const State& state) { return state.spin != 0; }
};

}  // namespace kartstep::dkr
