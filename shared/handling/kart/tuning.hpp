#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "handling/common.hpp"

namespace kartstep::kart {

inline constexpr std::size_t charge_count = 3;
/// No timer is longer, so each fits a byte.
inline constexpr Fixed timer_seconds_max = 8_fx;

/// Where each source's boost is in `Tuning::boosts` and `State::boost_ticks`.
namespace source {
inline constexpr std::size_t mini_turbo = 0;                    ///< The first of one for each charge.
inline constexpr std::size_t item = mini_turbo + charge_count;  ///< The first of one for each level.
inline constexpr std::size_t zipper = item + boost_level_max;
inline constexpr std::size_t start = zipper + 1;
inline constexpr std::size_t trick = start + 1;
inline constexpr std::size_t slipstream = trick + 1;
inline constexpr std::size_t count = slipstream + 1;
}  // namespace source

struct Boost {
    Fixed speed;  ///< m/s on top of the top speed.
    Fixed seconds;

    friend constexpr bool operator==(Boost, Boost) = default;
};

/// The defaults are `kart/medium`. `describe` gives each key's meaning and unit.
struct Tuning {
    Fixed top_speed = 30_fx;
    Fixed acceleration = 20_fx;
    Fixed coasting = 6_fx;
    Fixed braking = 32_fx;
    Fixed reverse_speed = 9_fx;
    Fixed banana_gain = 0.005_fx;
    Fixed slope_loss = 0.6_fx;

    Fixed dead_zone;
    Fixed steer_seconds = 0.13_fx;
    Fixed turn_rate = 52_fx;
    Fixed turn_rate_slow = 110_fx;
    Fixed steer_loss = 0.1_fx;
    Fixed slide_seconds = 0.03_fx;
    Fixed air_steering = 0.5_fx;
    Fixed air_lift = 0.25_fx;

    Fixed grass_speed = 0.55_fx;
    Fixed sand_speed = 0.45_fx;
    Fixed off_road_braking = 30_fx;
    Fixed ice_slide_seconds = 0.3_fx;
    Fixed ice_traction = 0.5_fx;

    Fixed hop_seconds = 0.2_fx;
    Fixed drift_speed_min = 10_fx;
    Fixed drift_radius_tight = 16_fx;
    Fixed drift_radius = 32_fx;
    Fixed drift_radius_wide = 100_fx;
    Fixed drift_loss = 0.02_fx;
    std::array<Fixed, charge_count> charge_seconds{1.1_fx, 1.8_fx, 2.5_fx};

    std::array<Boost, source::count> boosts{{{4_fx, 0.5_fx},
                                             {6_fx, 1.1_fx},
                                             {8_fx, 1.8_fx},
                                             {10_fx, 1.2_fx},
                                             {12_fx, 1.5_fx},
                                             {14_fx, 1.8_fx},
                                             {10_fx, 1_fx},
                                             {6_fx, 1_fx},
                                             {6_fx, 0.8_fx},
                                             {4_fx, 1.5_fx}}};
    Fixed boost_acceleration = 40_fx;
    Fixed boost_fade = 12_fx;
    Fixed start_window_seconds = 0.4_fx;
    Fixed burnout_after_seconds = 1_fx;
    Fixed burnout_seconds = 0.8_fx;
    Fixed trick_climb = 1.5_fx;
    Fixed trick_window_seconds = 0.3_fx;
    Fixed trick_air_seconds = 0.3_fx;
    Fixed slipstream_reach = 20_fx;
    Fixed slipstream_charge_seconds = 1.5_fx;

    Fixed wall_scrape = 0.1_fx;
    Fixed wall_loss = 0.85_fx;
    Fixed wall_bounce = 0.4_fx;
    Fixed wall_deflection = 0.5_fx;
    Fixed spin_seconds = 1_fx;
    Fixed spin_braking = 20_fx;
    Fixed stun_seconds = 1.2_fx;
    Fixed grace_seconds = 1.5_fx;

    Fixed weight = 1_fx;
    Fixed gravity = 40_fx;

    friend constexpr bool operator==(const Tuning&, const Tuning&) = default;

    static constexpr void describe(auto& self, auto&& visit) {
        const auto key = [&](std::string_view name, auto& value, Fixed low, Fixed high,
                             std::string_view help) { visit(field::fixed(name, low, high, help), value); };
        const auto share = [&](std::string_view name, auto& value, std::string_view help) {
            key(name, value, 0_fx, 1_fx, help);
        };
        const auto seconds = [&](std::string_view name, auto& value, std::string_view help) {
            key(name, value, 0_fx, timer_seconds_max, help);
        };
        const auto boosts = [&](std::size_t first, std::size_t count, std::string_view speed_name,
                                std::string_view seconds_name, std::string_view help) {
            const Field speed = field::fixed(speed_name, 0_fx, 40_fx, help);
            const Field time = field::fixed(seconds_name, 0_fx, timer_seconds_max, "how long that lasts");
            for (std::size_t i = 0; i < count; ++i) {
                visit(count == 1 ? speed : speed.at(i), self.boosts[first + i].speed);
            }
            for (std::size_t i = 0; i < count; ++i) {
                visit(count == 1 ? time : time.at(i), self.boosts[first + i].seconds);
            }
        };

        key("top_speed", self.top_speed, 5_fx, 80_fx, "m/s on a level road");
        key("acceleration", self.acceleration, 1_fx, 100_fx,
            "m/s² from rest, falling to a quarter at top speed");
        key("coasting", self.coasting, 0_fx, 100_fx, "m/s² lost with the throttle shut");
        key("braking", self.braking, 1_fx, 100_fx, "m/s² lost on the brake");
        key("reverse_speed", self.reverse_speed, 1_fx, 30_fx, "m/s backward");
        key("banana_gain", self.banana_gain, 0_fx, 0.04_fx, "share of top speed that each banana adds");
        share("slope_loss", self.slope_loss, "times the sine of a climb is the share of top speed lost");

        key("dead_zone", self.dead_zone, 0_fx, 0.9_fx, "share of the stick's travel that is ignored");
        key("steer_seconds", self.steer_seconds, 0.01_fx, 2_fx, "from straight ahead to full lock");
        key("turn_rate", self.turn_rate, 5_fx, 360_fx, "degrees/s at full lock and top speed");
        key("turn_rate_slow", self.turn_rate_slow, 5_fx, 360_fx, "degrees/s that this tends to near rest");
        key("steer_loss", self.steer_loss, 0_fx, 0.9_fx,
            "share of top speed lost at full lock, out of a drift");
        key("slide_seconds", self.slide_seconds, 0_fx, 2_fx, "by which the travel lags behind the nose");
        share("air_steering", self.air_steering, "share of the turn that is left in the air");
        key("air_lift", self.air_lift, 0_fx, 0.9_fx,
            "share of gravity that pulling back takes off in the air");

        key("grass_speed", self.grass_speed, 0.05_fx, 1_fx, "share of top speed on grass, unless boosting");
        key("sand_speed", self.sand_speed, 0.05_fx, 1_fx, "share of top speed on sand, unless boosting");
        key("off_road_braking", self.off_road_braking, 1_fx, 200_fx,
            "m/s² at which they slow the kart to that");
        key("ice_slide_seconds", self.ice_slide_seconds, 0_fx, 2_fx, "replaces slide_seconds on ice");
        key("ice_traction", self.ice_traction, 0.05_fx, 1_fx, "share of acceleration and braking on ice");

        key("hop_seconds", self.hop_seconds, 0_fx, 0.5_fx,
            "from the press to the landing that starts a drift");
        key("drift_speed_min", self.drift_speed_min, 1_fx, 80_fx, "m/s below which there is no drift");
        key("drift_radius_tight", self.drift_radius_tight, 4_fx, 1000_fx, "metres, steering into a drift");
        key("drift_radius", self.drift_radius, 4_fx, 1000_fx, "metres, with the stick centred");
        key("drift_radius_wide", self.drift_radius_wide, 4_fx, 1000_fx, "metres, steering out of a drift");
        key("drift_loss", self.drift_loss, 0_fx, 0.9_fx, "share of top speed lost in a drift");
        for (std::size_t i = 0; i < charge_count; ++i) {
            visit(field::fixed("charge_seconds", 0.1_fx, timer_seconds_max,
                               "of drift for each charge; a drift wider than drift_radius counts for less")
                      .at(i),
                  self.charge_seconds[i]);
        }

        boosts(source::mini_turbo, charge_count, "mini_turbo_speed", "mini_turbo_seconds",
               "m/s that the mini-turbo of each charge adds");
        boosts(source::item, boost_level_max, "item_boost_speed", "item_boost_seconds",
               "m/s that a boost of each level adds; a pickup gives the first");
        boosts(source::zipper, 1, "zipper_speed", "zipper_seconds", "m/s that a zipper adds");
        boosts(source::start, 1, "start_boost_speed", "start_boost_seconds", "m/s that a good start adds");
        boosts(source::trick, 1, "trick_boost_speed", "trick_boost_seconds", "m/s that landing a trick adds");
        boosts(source::slipstream, 1, "slipstream_speed", "slipstream_seconds", "m/s that a slipstream adds");
        key("boost_acceleration", self.boost_acceleration, 1_fx, 200_fx, "m/s² in any boost");
        key("boost_fade", self.boost_fade, 1_fx, 200_fx, "m/s² at which speed above the top is lost");
        seconds("start_window_seconds", self.start_window_seconds,
                "a throttle opened within this of the signal gives the start boost");
        seconds("burnout_after_seconds", self.burnout_after_seconds,
                "a throttle held for longer than this at the signal gives a burn-out");
        seconds("burnout_seconds", self.burnout_seconds, "for which a burn-out takes the throttle away");
        key("trick_climb", self.trick_climb, 0.1_fx, 50_fx, "m/s upward at which ground counts as a ramp");
        seconds("trick_window_seconds", self.trick_window_seconds, "after a ramp in which a hop is a trick");
        key("trick_air_seconds", self.trick_air_seconds, 0.1_fx, timer_seconds_max,
            "of flight that a trick needs");
        key("slipstream_reach", self.slipstream_reach, 0_fx, Situation::wake_length,
            "metres behind another kart");
        key("slipstream_charge_seconds", self.slipstream_charge_seconds, 0.1_fx, timer_seconds_max,
            "spent there to earn the boost");

        share("wall_scrape", self.wall_scrape, "share of speed lost in each tick of grazing a wall");
        share("wall_loss", self.wall_loss,
              "share of speed lost head-on; between the two it goes by the sine");
        share("wall_bounce", self.wall_bounce, "share of the speed into a wall that comes back");
        share("wall_deflection", self.wall_deflection,
              "share of a graze's angle by which the nose is turned");
        key("spin_seconds", self.spin_seconds, 0.1_fx, timer_seconds_max, "of a spin, from oil or a hit");
        key("spin_braking", self.spin_braking, 0_fx, 200_fx, "m/s² lost in a spin");
        seconds("stun_seconds", self.stun_seconds, "of a stun that has no duration of its own");
        seconds("grace_seconds", self.grace_seconds, "after a hit wears off in which no other lands");
        describe_chassis(self, visit);
    }
};

}  // namespace kartstep::kart
