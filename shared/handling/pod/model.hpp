#pragma once

#include <cstdint>
#include <string_view>

#include "handling/common.hpp"
#include "handling/pod/tuning.hpp"

// A podracer: its speed creeps toward a limit that it never reaches, so lost progress stays lost.

namespace kartstep::pod {

inline constexpr Fixed gauge_full = 100_fx;
inline constexpr Fixed progress_max = 1000000_fx;
/// Share of the angle between nose and travel that a traction of 1 closes in a tick.
inline constexpr Fixed traction_rate = 0.6_fx;

struct State {
    Fixed speed;           ///< What the last tick worked out from the rest.
    Fixed progress;        ///< Along the curve toward the top speed.
    Fixed boost_progress;  ///< Along the curve toward the boost's.
    Fixed terrain_factor = 1_fx;
    Fixed extra_speed;  ///< From slopes and fast terrain.
    Fixed gauge = gauge_full;
    Fixed damage;
    Fixed turn_rate;  ///< Degrees a second; positive is to the left.
    Angle slide;      ///< From the heading to the direction of travel.
    SpinOut spin;
    std::uint8_t boost_start_ticks = 0;
    std::uint8_t free_boost_ticks = 0;  ///< From a zipper or an item; these do not heat.
    std::uint8_t oil_ticks = 0;
    std::uint8_t crash_ticks = 0;  ///< Until the next hit can count as another crash.
    bool boosting = false;
    bool boost_cancelled = false;  ///< R must be released before it boosts again.
    bool revved = false;           ///< A was pressed during the countdown.

    friend constexpr bool operator==(const State&, const State&) = default;

    static constexpr void describe(auto& self, auto&& visit) {
        visit(field::fixed("velocity", 0_fx, 3000_fx), self.speed);
        visit(field::fixed("progress", 0_fx, progress_max), self.progress);
        visit(field::fixed("boost_progress", 0_fx, progress_max), self.boost_progress);
        visit(field::fixed("terrain_factor", 0_fx, 1_fx), self.terrain_factor);
        visit(field::fixed("extra_speed", -1000_fx, 1200_fx), self.extra_speed);
        visit(field::fixed("gauge", 0_fx, gauge_full), self.gauge);
        visit(field::fixed("damage", 0_fx, 1_fx), self.damage);
        visit(field::fixed("turn_rate", -1000_fx, 1000_fx), self.turn_rate);
        visit(field::angle("slide"), self.slide);
        SpinOut::describe(self.spin, visit);
        visit(field::integer("boost_start_ticks", 0, 240), self.boost_start_ticks);
        visit(field::integer("free_boost_ticks", 0, boost_ticks.back()), self.free_boost_ticks);
        visit(field::integer("oil_ticks", 0, ticks_per_second), self.oil_ticks);
        visit(field::integer("crash_ticks", 0, ticks_per_second), self.crash_ticks);
        visit(field::boolean("boosting"), self.boosting);
        visit(field::boolean("boost_cancelled"), self.boost_cancelled);
        visit(field::boolean("revved"), self.revved);
    }
};

struct Model {
    using Tuning = pod::Tuning;
    using State = pod::State;

    static constexpr std::string_view name = "pod";
    static constexpr int since = 1;

    static void count_down(const Tuning& tuning, State& state, const Situation& situation, int ticks_left);
    static Motion drive(const Tuning& tuning, State& state, const Situation& situation);
    static Reaction react(const Tuning& tuning, State& state, Angle heading, const Obstruction& obstruction);
    static void boost(const Tuning& tuning, State& state, int level);
    static void hold_boost(const Tuning& tuning, State& state);
    static void suffer(const Tuning& tuning, State& state, Mishap mishap, Input input);
    static void recover(const Tuning& tuning, State& state);
    static void set_speed(const Tuning& tuning, State& state, Fixed speed);
    /// Keeps the share `kept` of the speed, which `set_speed` cannot do in a boost or off the road.
    static void scale_speed(const Tuning& tuning, State& state, Fixed kept);
    static Readout readout(const Tuning& tuning, const State& state);
    static bool is_spinning(const State& state) { return state.spin.active(); }
};

}  // namespace kartstep::pod
