#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "handling/body.hpp"
#include "handling/fields.hpp"

// Rules that more than one model uses.

namespace kartstep {

/// How long a zipper boosts, and a boost of each level: as in the DKR car.
inline constexpr std::uint8_t zipper_ticks = 23;
inline constexpr std::array<std::uint8_t, boost_level_max> boost_ticks{18, 28, 38};

inline constexpr int counted_bananas_max = 20;

/// The bananas that have an effect, after the cheats: negative if they slow the kart.
[[nodiscard]] constexpr int counted_bananas(const Situation& situation) {
    const int counted = std::min(situation.bananas, situation.cheats.vitamin_b ? counted_bananas_max : 10);
    return situation.cheats.bogus_bananas ? -counted : counted;
}

[[nodiscard]] constexpr bool on_zipper(const Situation& situation) {
    if (const Material* const only = situation.only_material()) {
        return only->zipper;
    }
    return std::ranges::any_of(situation.wheels,
                               [](const Material* wheel) { return wheel != nullptr && wheel->zipper; });
}

/// The mean of `rate(wheel)` over the wheels that are down, of which there must be one. The rate
/// must depend only on the wheel's material.
[[nodiscard]] constexpr Fixed mean_over_wheels(const Situation& situation, auto rate) {
    if (situation.only_material() != nullptr) {
        return rate(std::size_t{0});
    }
    Fixed sum;
    int count = 0;
    for (std::size_t wheel = 0; wheel < situation.wheels.size(); ++wheel) {
        if (situation.wheels[wheel] != nullptr) {
            sum += rate(wheel);
            ++count;
        }
    }
    return sum / count;
}

/// The sine of the angle at which the kart met the wall: 1 head-on, and 0 along it or with no wall.
[[nodiscard]] constexpr Fixed wall_incidence(const Obstruction& obstruction) {
    return -dot(normalized(obstruction.travel), obstruction.wall_normal);
}

/// Above this incidence, 45°, a wall is met head-on.
inline constexpr Fixed head_on_incidence = 0.70710678_fx;

/// The turn that brings the nose `share` of the way toward running along a wall that it points into.
[[nodiscard]] inline Angle turn_along_wall(Angle heading, Vec2 normal, Fixed share) {
    const Vec2 nose = direction(heading);
    const Fixed into_wall = std::max(-dot(nose, normal), Fixed{});
    const Angle turn = Angle::from_radians(into_wall * share);
    return cross(nose, normal) < Fixed{} ? -turn : turn;
}

/// What is left of a speed in m/s after a wall or a kart has taken part of the move.
[[nodiscard]] constexpr Fixed after_scrape(Fixed speed, const Obstruction& obstruction) {
    const Fixed lost = dot(obstruction.removed, normalized(obstruction.travel)) * ticks_per_second;
    return approach(speed, {}, std::max(lost / 2, Fixed{}));
}

/// A turn on the spot that the driver cannot stop, while the kart slides straight on.
struct SpinOut {
    static constexpr std::uint8_t duration = 25;
    static constexpr Fixed speed_retention = 0.97_fx;

    std::uint8_t ticks = 0;

    [[nodiscard]] constexpr bool active() const { return ticks > 0; }
    [[nodiscard]] constexpr Angle yaw() const { return Angle::from_turns(Fixed::ratio(-ticks, duration)); }

    constexpr void start() { ticks = active() ? ticks : duration; }

    friend constexpr bool operator==(SpinOut, SpinOut) = default;

    static constexpr void describe(auto& self, auto&& visit) {
        visit(field::integer("spin_ticks", 0, duration), self.ticks);
    }
};

/// Counts a timer down by a tick, and says whether it was running.
constexpr bool spend(std::uint8_t& ticks) {
    const bool running = ticks > 0;
    ticks = static_cast<std::uint8_t>(running ? ticks - 1 : 0);
    return running;
}

/// The fields that the chassis reads from every tuning.
constexpr void describe_chassis(auto& tuning, auto&& visit) {
    visit(field::fixed("weight", 0.1_fx, 10_fx, "the heavier of two karts gives way less"), tuning.weight);
    visit(field::fixed("gravity", 1_fx, 200_fx, "m/s², unless the track has its own"), tuning.gravity);
}

}  // namespace kartstep
