#pragma once

#include <cstdint>
#include <string_view>

#include "handling/body.hpp"
#include "handling/dkr/speed.hpp"
#include "handling/dkr/tuning.hpp"
#include "handling/dkr_exact/game_math.hpp"
#include "handling/fields.hpp"

// Diddy Kong Racing's car: its exact speed, and the steering, slides and crashes around it.

namespace kartstep::dkr {

/// Metres a tick at a speed of 1.
inline constexpr Fixed metres_per_speed = Fixed::ratio(2, 24);

struct State {
    SpeedState speed;
    Fixed slip;                  ///< Sideways velocity in the unit of speed; positive is to the right.
    Angle drift_angle;           ///< From the heading to the direction of travel.
    Angle spin_angle;            ///< From the heading to the body, in a spin-out.
    Vec2 crash_push;             ///< Metres a tick, away from the wall.
    std::int8_t steering = 0;    ///< Follows the stick; positive is to the right.
    std::int8_t crash_turn = 0;  ///< 1 to the left, -1 to the right.
    std::uint8_t crash_ticks = 0;
    std::uint8_t counter_steer_ticks = 0;
    std::uint8_t spin_ticks = 0;
    std::int8_t pivot_ticks = 0;  ///< Left of a spin-turn, or just its sense; negative to the right.
    std::uint16_t shakes =
        0;                ///< Seeds the brake's next shake of the stick, the same in a race and on the bench.
    bool revved = false;  ///< A was pressed during the countdown.

    // For `Physics::dkr_follows_exact`, and as in `CarState`.
    std::uint32_t seed = first_seed;
    std::int16_t yaw = 0;  ///< It times spin-outs and spin-turns.
    std::int16_t air_aim = 0;
    std::int8_t air_steering = 0;
    std::int8_t shake = 0;
    std::uint8_t clock = 0;
    bool spins_right = false;

    friend constexpr bool operator==(const State&, const State&) = default;

    static constexpr void describe(auto& self, auto&& visit) {
        visit(field::binary32("velocity", Exact::whole(-72), Exact::whole(72)), self.speed.velocity);
        visit(field::binary32("throttle", Exact::whole(-1), Exact::whole(1)), self.speed.throttle);
        visit(field::binary32("brake", Exact::whole(-1), Exact::whole(2)), self.speed.brake);
        visit(field::integer("drift", -1, 1), self.speed.drift);
        visit(field::integer("boost_timer", -1, 75), self.speed.boost_timer);
        visit(field::fixed("slip", -64_fx, 64_fx), self.slip);
        visit(field::angle("drift_angle"), self.drift_angle);
        visit(field::angle("spin_angle"), self.spin_angle);
        visit(field::fixed("crash_push.x", -16_fx, 16_fx), self.crash_push.x);
        visit(field::fixed("crash_push.z", -16_fx, 16_fx), self.crash_push.z);
        visit(field::integer("steering", -73, 73), self.steering);
        visit(field::integer("crash_turn", -1, 1), self.crash_turn);
        visit(field::integer("crash_ticks", 0, 3), self.crash_ticks);
        visit(field::integer("counter_steer_ticks", 0, 40), self.counter_steer_ticks);
        visit(field::integer("spin_ticks", 0, 51), self.spin_ticks);
        visit(field::integer("pivot_ticks", -20, 20), self.pivot_ticks);
        visit(field::integer("shakes", 0, 0xffff), self.shakes);
        visit(field::boolean("revved"), self.revved);
        const auto added = [&](Field field, auto& value) {
            field.since = 2;
            visit(field, value);
        };
        added(field::integer("seed", 0, 0xffff'ffff), self.seed);
        added(field::integer("yaw", -half_turn, half_turn - 1), self.yaw);
        added(field::integer("air_aim", -quarter_turn, quarter_turn), self.air_aim);
        added(field::integer("air_steering", -73, 73), self.air_steering);
        added(field::integer("shake", -25, 25), self.shake);
        added(field::integer("clock", 0, 31), self.clock);
        added(field::boolean("spins_right"), self.spins_right);
    }
};

struct Model {
    using Tuning = dkr::Tuning;
    using State = dkr::State;

    static constexpr std::string_view name = "dkr";
    static constexpr int since = 1;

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

}  // namespace kartstep::dkr
