#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "handling/common.hpp"
#include "handling/fields.hpp"

namespace kartstep::pod {

enum class Part : std::uint8_t { speed, accel, traction, turning, airbrake, cooling, repair };
inline constexpr std::size_t part_count = 7;
inline constexpr int upgrade_level_max = 5;

inline constexpr std::array<std::string_view, 6> speed_part_names{"stock",  "Plug-3",  "Plug-5",
                                                                  "Plug-8", "Block 5", "Block 6"};
inline constexpr std::array<std::string_view, 6> accel_part_names{"stock",     "44PCX",  "Dual32PCX",
                                                                  "Quad32PCX", "Quad44", "Mag-6"};

/// Speeds are in the game's unit. The defaults are Ebe Endocott's.
struct Tuning {
    Fixed speed = 500_fx;
    Fixed boost = 190_fx;
    Fixed accel = 2.5_fx;
    Fixed traction = 0.6_fx;
    Fixed turning = 294_fx;
    Fixed max_turn_rate = 100_fx;
    Fixed airbrake = 40_fx;
    Fixed coast = 70_fx;
    Fixed heat = 15.2_fx;
    Fixed cooling = 11_fx;
    Fixed repair = 0.45_fx;
    std::array<std::uint8_t, part_count> upgrades{};
    std::array<Fixed, part_count> health{1_fx, 1_fx, 1_fx, 1_fx, 1_fx, 1_fx, 1_fx};
    Fixed speed_cap = 650_fx;
    Fixed metres_per_unit = 0.1_fx;
    Fixed turn_scale = 2_fx;
    Fixed slope_speed = 400_fx;
    Fixed boost_start_seconds = 2_fx;
    Fixed crash_degrees = 45_fx;
    Fixed crash_retention = 0.5_fx;
    Fixed weight = 2_fx;
    Fixed gravity = 50_fx;

    friend constexpr bool operator==(const Tuning&, const Tuning&) = default;

    static constexpr void describe(auto& self, auto&& visit) {
        constexpr std::array upgrade_names{"upgrades.speed",   "upgrades.accel",    "upgrades.traction",
                                           "upgrades.turning", "upgrades.airbrake", "upgrades.cooling",
                                           "upgrades.repair"};
        constexpr std::array health_names{"health.speed",   "health.accel",    "health.traction",
                                          "health.turning", "health.airbrake", "health.cooling",
                                          "health.repair"};
        visit(field::fixed("speed", 450_fx, 1000_fx, "the top speed that the pod tends to"), self.speed);
        visit(field::fixed("boost", 0_fx, 600_fx, "the speed that boosting adds"), self.boost);
        visit(field::fixed("accel", 0.1_fx, 5_fx,
                           "lower is quicker: half the top speed takes this ÷ 1.5 seconds"),
              self.accel);
        visit(field::fixed("traction", 0.01_fx, 1_fx, "how fast the travel follows the nose"), self.traction);
        visit(field::fixed("turning", 50_fx, 1000_fx,
                           "degrees/s² by which the turn rate changes, before turn_scale"),
              self.turning);
        visit(field::fixed("max_turn_rate", 10_fx, 200_fx, "degrees/s at full lock, before turn_scale"),
              self.max_turn_rate);
        visit(field::fixed("airbrake", 1_fx, 1000_fx, "lower brakes harder"), self.airbrake);
        visit(field::fixed("coast", 1_fx, 1000_fx, "lower slows sooner off the throttle"), self.coast);
        visit(field::fixed("heat", 0_fx, 100_fx, "drained from the gauge of 100 in a second of boost"),
              self.heat);
        visit(field::fixed("cooling", 1_fx, 20_fx, "returned to the gauge in a second without"),
              self.cooling);
        visit(field::fixed("repair", 0_fx, 1_fx, "damage mended in four seconds"), self.repair);
        for (std::size_t i = 0; i < part_count; ++i) {
            Field level =
                field::integer(upgrade_names[i], 0, upgrade_level_max, "level of the part; 0 is stock");
            if (i < 2) {
                level.choices = i == 0 ? speed_part_names : accel_part_names;
            }
            visit(level, self.upgrades[i]);
        }
        for (std::size_t i = 0; i < part_count; ++i) {
            visit(field::fixed(health_names[i], 0_fx, 1_fx, "share of the upgrade that works"),
                  self.health[i]);
        }
        visit(field::fixed("speed_cap", 450_fx, 1000_fx, "limits the top speed with its upgrade"),
              self.speed_cap);
        visit(field::fixed("metres_per_unit", 0.01_fx, 0.2_fx, "m/s at a speed of 1"), self.metres_per_unit);
        visit(
            field::fixed("turn_scale", 0.5_fx, 5_fx, "scales turning and max_turn_rate to suit kart tracks"),
            self.turn_scale);
        visit(field::fixed("slope_speed", 0_fx, 1000_fx,
                           "times the squared sine of a slope is gained down it and lost up it"),
              self.slope_speed);
        visit(field::fixed("boost_start_seconds", 0_fx, 8_fx, "how long a boost start lasts"),
              self.boost_start_seconds);
        visit(field::fixed("crash_degrees", 0_fx, 90_fx, "a wall met this close to head-on is a hard crash"),
              self.crash_degrees);
        visit(field::fixed("crash_retention", 0_fx, 0.99_fx, "share of the speed that survives a hard crash"),
              self.crash_retention);
        describe_chassis(self, visit);
    }
};

/// A statistic with its upgrade, that part's health and its clamp applied.
[[nodiscard]] Fixed upgraded(const Tuning& tuning, Part part);

}  // namespace kartstep::pod
