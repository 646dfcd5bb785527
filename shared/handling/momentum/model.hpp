#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "handling/common.hpp"

// A runner who gains speed in bursts, from running along walls, and loses it ever faster in between.

namespace kartstep::momentum {

/// How momentum n decays, x seconds after a burst: by 1, by x^2.5, or by n^1.5 × x^2.5, times a rate.
enum class Law : std::uint8_t { linear, power, full };
inline constexpr std::array<std::string_view, 3> law_names{"linear", "power", "full"};

inline constexpr Fixed momentum_max = 150_fx;

/// Speeds are in m/s.
struct Tuning {
    Law law = Law::full;
    std::array<Fixed, law_names.size()> decay{2_fx, 0.3_fx, 0.01_fx};
    Fixed clock_max = 10_fx;
    Fixed burst = 5_fx;
    Fixed burst_seconds = 2_fx;
    Fixed wall_run_degrees = 30_fx;
    Fixed speed_cap = 50_fx;
    Fixed run_speed = 15_fx;
    Fixed run_accel = 10_fx;
    Fixed braking = 20_fx;
    Fixed turn_rate = 120_fx;
    Fixed weight = 0.5_fx;
    Fixed gravity = 25_fx;

    friend constexpr bool operator==(const Tuning&, const Tuning&) = default;

    static constexpr void describe(auto& self, auto&& visit) {
        visit(field::choice("law", law_names, "how momentum decays"), self.law);
        visit(field::fixed("decay.linear", 0_fx, 100_fx, "m/s lost each second under the linear law"),
              self.decay[0]);
        visit(field::fixed("decay.power", 0_fx, 100_fx,
                           "times clock^2.5 is lost each second under the power law"),
              self.decay[1]);
        visit(field::fixed("decay.full", 0_fx, 1_fx,
                           "times speed^1.5 × clock^2.5 is lost each second under the full law"),
              self.decay[2]);
        visit(field::fixed("clock_max", 0_fx, 30_fx, "seconds at which the decay clock stops"),
              self.clock_max);
        visit(field::fixed("burst", 0_fx, 50_fx, "m/s that a wall-run adds"), self.burst);
        visit(field::fixed("burst_seconds", 0_fx, 8_fx, "the least time between two wall-runs"),
              self.burst_seconds);
        visit(field::fixed("wall_run_degrees", 0_fx, 45_fx, "a wall met at a shallower angle is run along"),
              self.wall_run_degrees);
        visit(field::fixed("speed_cap", 1_fx, momentum_max, "m/s beyond which nothing adds momentum"),
              self.speed_cap);
        visit(field::fixed("run_speed", 1_fx, 60_fx, "m/s that the throttle reaches and holds on road"),
              self.run_speed);
        visit(field::fixed("run_accel", 0.5_fx, 100_fx, "m/s² on the way there"), self.run_accel);
        visit(field::fixed("braking", 0.5_fx, 100_fx, "m/s² lost with B held"), self.braking);
        visit(field::fixed("turn_rate", 10_fx, 720_fx, "degrees/s at full lock"), self.turn_rate);
        describe_chassis(self, visit);
    }
};

struct State {
    static constexpr std::uint8_t contact_grace = 4;

    Fixed speed;  ///< The momentum.
    Fixed clock;  ///< Seconds since the last burst.
    SpinOut spin;
    std::uint8_t rest_ticks = 0;     ///< Until a wall can give another burst.
    std::uint8_t contact_ticks = 0;  ///< Until the last touch of a wall stops counting as the same contact.
    std::uint8_t zipper_ticks = 0;   ///< Until a zipper can give another.

    friend constexpr bool operator==(const State&, const State&) = default;

    static constexpr void describe(auto& self, auto&& visit) {
        visit(field::fixed("momentum", 0_fx, momentum_max), self.speed);
        visit(field::fixed("clock", 0_fx, 30_fx), self.clock);
        SpinOut::describe(self.spin, visit);
        visit(field::integer("rest_ticks", 0, 240), self.rest_ticks);
        visit(field::integer("contact_ticks", 0, contact_grace), self.contact_ticks);
        visit(field::integer("zipper_ticks", 0, kartstep::zipper_ticks), self.zipper_ticks);
    }
};

struct Model {
    using Tuning = momentum::Tuning;
    using State = momentum::State;

    static constexpr std::string_view name = "momentum";
    static constexpr int since = 1;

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
    static bool is_spinning(const State& state) { return state.spin.active(); }
};

}  // namespace kartstep::momentum
