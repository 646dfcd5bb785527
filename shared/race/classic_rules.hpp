#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "race/rules.hpp"

namespace kartstep {

/// Metres from a kart's path within which it collects a pickup: the game's 55 units.
inline constexpr Fixed pickup_radius = Fixed::ratio(55, 24);
inline constexpr Fixed slick_radius = 1.75_fx;

/// Whether the track's pickup `index` is switched on and has not just been taken. Other games have none.
[[nodiscard]] inline bool pickup_present(const Race& race, const RaceState& state, std::size_t index) {
    return race.setup().game.is_classic() && state.tick >= state.pickup_return_ticks[index] &&
           race.setup().pickups[static_cast<std::size_t>(race.track().data().pickups[index].kind)];
}

/// Whether the body's last move came within `radius` of a point on the ground.
[[nodiscard]] inline bool passed_over(const Body& body, Vec3 ground, Fixed radius) {
    // Metres of height within which a kart meets what lies on the ground.
    constexpr Fixed meeting_height = 2_fx;
    const Vec3 offset = ground - body.position;
    if (abs(offset.x) > radius + abs(body.travel.x) || abs(offset.z) > radius + abs(body.travel.z) ||
        abs(offset.y + ride_height) > meeting_height + abs(body.rise)) {
        return false;
    }
    const Fixed square = dot(body.travel, body.travel);
    const Fixed behind = clamp(-dot(flat(offset), body.travel), Fixed{}, square);
    const Vec2 miss = behind == Fixed{} ? flat(offset) : flat(offset) + body.travel * (behind / square);
    return dot(miss, miss) <= radius * radius;
}

[[nodiscard]] ObjectKind banana_object_kind();

/// Bananas, boosts and oil. Its kinds are those of `PickupKind`, and then the slick.
class ClassicRules final : public Rules {
public:
    static constexpr std::uint16_t slick_kind = pickup_names.size();

    [[nodiscard]] static Result<std::shared_ptr<const Rules>> make(const Race& race);
    explicit ClassicRules(const Track& track);

    void before_driving(RulesContext& context) const override;
    void after_moving(RulesContext& context) const override;

    [[nodiscard]] std::span<const ObjectKind> kinds() const override { return kinds_; }
    void list_objects(const Race& race, const RaceState& state, const Area& area,
                      std::vector<GameObject>& objects) const override;
    [[nodiscard]] KartView view_of(const Race& race, const RaceState& state, std::size_t kart) const override;

private:
    static constexpr std::uint32_t run_length = 6;

    std::array<ObjectKind, slick_kind + 1> kinds_;
    /// Round each run of the track's pickups. Bots ask often what is near, and a track lists neighbours
    /// together.
    std::vector<Box> runs_;
};

}  // namespace kartstep
