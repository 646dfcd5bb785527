#pragma once

#include <cstdint>
#include <string_view>

#include "handling/common.hpp"
#include "handling/packed_decimal.hpp"

// A kart whose pointer commands a velocity, and which skids when that asks more than the ground can give.

namespace kartstep::grip {

/// Grips above this never skid either, and are held at it.
inline constexpr Fixed grip_max = 10000000_fx;
inline constexpr Fixed speed_max = 150_fx;

/// Speeds are in m/s.
struct Tuning {
    PackedDecimal friction_slip{{1, 7}};
    PackedDecimal oil_friction{{3, -8}};
    bool ice_as_sand = false;
    Fixed top_speed = 25_fx;
    Fixed response_seconds = 0.5_fx;
    Fixed turn_rate = 0.8_fx;
    Fixed grip_min = 0.05_fx;
    Fixed boost_speed = 10_fx;
    Fixed weight = 1_fx;
    Fixed gravity = 25_fx;

    friend constexpr bool operator==(const Tuning&, const Tuning&) = default;

    static constexpr void describe(auto& self, auto&& visit) {
        visit(field::decimal("friction_slip", {1, -7}, {1, 7}, "times the terrain's friction gives the grip"),
              self.friction_slip);
        visit(field::decimal("oil_friction", {1, -9}, {1, 7},
                             "replaces the terrain's friction on an oil slick"),
              self.oil_friction);
        visit(field::boolean("ice_as_sand", "ice has the friction of the built-in sand"), self.ice_as_sand);
        visit(field::fixed("top_speed", 1_fx, 60_fx, "m/s commanded by the pointer at full reach"),
              self.top_speed);
        visit(field::fixed("response_seconds", 0.05_fx, 10_fx,
                           "the time in which the kart tries to reach the commanded speed"),
              self.response_seconds);
        visit(field::fixed("turn_rate", 0.1_fx, 6_fx, "radians/s with the pointer fully to one side"),
              self.turn_rate);
        visit(field::fixed("grip_min", 0.01_fx, 1_fx, "no ground gives less grip than this"), self.grip_min);
        visit(field::fixed("boost_speed", 0_fx, 40_fx, "m/s that a boost adds to the commanded speed"),
              self.boost_speed);
        describe_chassis(self, visit);
    }
};

struct State {
    Fixed speed;      ///< Along the direction of travel.
    Fixed grip;       ///< Of the ground last driven on.
    Fixed demand;     ///< m/s² that a skid has still to work off; 0 while gripping.
    Fixed skid_turn;  ///< Radians a second at which the body turns in a skid; positive is to the left.
    Angle slide;      ///< From the heading to the direction of travel.
    SpinOut spin;
    std::uint8_t boost_ticks = 0;

    [[nodiscard]] constexpr bool skidding() const { return demand > Fixed{}; }

    friend constexpr bool operator==(const State&, const State&) = default;

    static constexpr void describe(auto& self, auto&& visit) {
        visit(field::fixed("velocity", -speed_max, speed_max), self.speed);
        visit(field::fixed("grip", 0_fx, grip_max), self.grip);
        visit(field::fixed("demand", 0_fx, 10000_fx), self.demand);
        visit(field::fixed("skid_turn", -6_fx, 6_fx), self.skid_turn);
        visit(field::angle("slide"), self.slide);
        SpinOut::describe(self.spin, visit);
        visit(field::integer("boost_ticks", 0, kartstep::boost_ticks.back()), self.boost_ticks);
    }
};

/// The most acceleration that a grip allows, in m/s².
[[nodiscard]] Fixed traction_limit(const Tuning& tuning, Fixed grip);

[[nodiscard]] Fixed oil_grip(const Tuning& tuning);

struct Model {
    using Tuning = grip::Tuning;
    using State = grip::State;

    static constexpr std::string_view name = "grip";
    static constexpr int since = 1;

    /// The exact product of the two decimals, rounded once.
    static Fixed rate_ground(const Tuning& tuning, const Material& material);

    static void count_down(const Tuning& /*tuning*/, State& /*state*/, const Situation& /*situation*/,
                           int /*ticks_left*/) {}
    static Motion drive(const Tuning& tuning, State& state, const Situation& situation);
    static Reaction react(const Tuning& tuning, State& state, Angle heading, const Obstruction& obstruction);
    static void boost(const Tuning& tuning, State& state, int level);
    static void hold_boost(const Tuning& tuning, State& state);
    static void suffer(const Tuning& tuning, State& state, Mishap mishap, Input input);
    static void recover(const Tuning& tuning, State& state);
    static void set_speed(const Tuning& tuning, State& state, Fixed speed);
    static Readout readout(const Tuning& tuning, const State& state);
    static bool is_spinning(const State& state);
};

}  // namespace kartstep::grip
