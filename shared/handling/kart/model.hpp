#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "handling/kart/tuning.hpp"

// An arcade kart that hops, drifts and boosts. docs/kart.md has its rules.

namespace kartstep::kart {

inline constexpr Fixed speed_max = 150_fx;
inline constexpr std::uint8_t timer_ticks_max = 255;
static_assert(timer_seconds_max * ticks_per_second < Fixed::whole(timer_ticks_max));

struct State {
    Fixed speed;     ///< m/s along the travel; negative in reverse.
    Fixed steering;  ///< -1 to 1, positive to the right. It follows the stick.
    Fixed charge;    ///< Seconds that the drift has earned.
    Angle slide;     ///< From the heading to the travel.
    Angle body_yaw;  ///< Only drawn.
    /// Each source has a timer of its own, so no boost can shorten another.
    std::array<std::uint8_t, source::count> boost_ticks{};
    std::int8_t drift = 0;  ///< 1 to the right, -1 to the left.
    std::uint8_t hop_ticks = 0;
    std::uint8_t air_ticks = 0;
    std::uint8_t ramp_ticks = 0;  ///< Left in which a press is a trick.
    std::uint8_t wake_ticks = 0;  ///< Earned toward a slipstream boost.
    std::uint8_t rev_ticks = 0;   ///< Before the signal at which the throttle was opened; 0 if it is shut.
    std::uint8_t burnout_ticks = 0;
    std::uint8_t spin_ticks = 0;
    bool drift_held = false;   ///< The button, a tick ago.
    bool drift_ready = false;  ///< This press of the button has yet to start a drift.
    bool trick = false;
    bool drafting = false;

    [[nodiscard]] constexpr bool boosting() const { return boost_ticks != decltype(boost_ticks){}; }

    friend constexpr bool operator==(const State&, const State&) = default;

    static constexpr void describe(auto& self, auto&& visit) {
        const auto timer = [](std::string_view name) { return field::integer(name, 0, timer_ticks_max); };
        visit(field::fixed("velocity", -speed_max, speed_max), self.speed);
        visit(field::fixed("steering", -1_fx, 1_fx), self.steering);
        visit(field::fixed("charge", 0_fx, timer_seconds_max), self.charge);
        visit(field::angle("slide"), self.slide);
        visit(field::angle("body_yaw"), self.body_yaw);
        for (std::size_t i = 0; i < source::count; ++i) {
            visit(timer("boost_ticks").at(i), self.boost_ticks[i]);
        }
        visit(field::integer("drift", -1, 1), self.drift);
        visit(timer("hop_ticks"), self.hop_ticks);
        visit(timer("flight_ticks"), self.air_ticks);
        visit(timer("ramp_ticks"), self.ramp_ticks);
        visit(timer("wake_ticks"), self.wake_ticks);
        visit(timer("rev_ticks"), self.rev_ticks);
        visit(timer("burnout_ticks"), self.burnout_ticks);
        visit(timer("spin_ticks"), self.spin_ticks);
        visit(field::boolean("drift_held"), self.drift_held);
        visit(field::boolean("drift_ready"), self.drift_ready);
        visit(field::boolean("trick"), self.trick);
        visit(field::boolean("drafting"), self.drafting);
    }
};

/// Radians a second at full lock, out of a drift, at a speed in m/s that is not negative.
[[nodiscard]] Fixed full_lock_rate(const Tuning& tuning, Fixed speed);

/// The mini-turbo that ending the drift would give: 0 to `charge_count`.
[[nodiscard]] int charge_level(const Tuning& tuning, const State& state);

struct Model {
    using Tuning = kart::Tuning;
    using State = kart::State;

    static constexpr std::string_view name = "kart";
    static constexpr int since = 2;
    static constexpr bool drafts = true;

    /// The share of a slide that is left after a tick on this ground.
    static Fixed rate_ground(const Tuning& tuning, const Material& material);

    static void count_down(const Tuning& tuning, State& state, const Situation& situation, int ticks_left);
    static Motion drive(const Tuning& tuning, State& state, const Situation& situation);
    static Reaction react(const Tuning& tuning, State& state, Angle heading, const Obstruction& obstruction);
    static void boost(const Tuning& tuning, State& state, int level);
    static void hold_boost(const Tuning& tuning, State& state);
    static void suffer(const Tuning& tuning, State& state, Mishap mishap, Input input);
    static void recover(const Tuning& tuning, State& state);
    static void set_speed(const Tuning& tuning, State& state, Fixed speed);
    static Readout readout(const Tuning& tuning, const State& state);
    static bool is_spinning(const State& state) { return state.spin_ticks > 0; }
};

}  // namespace kartstep::kart
