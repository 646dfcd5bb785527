#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "rules/file_state.hpp"
#include "rules/game_file.hpp"
#include "rules/rules_with.hpp"

namespace kartstep {

/// Plays a game file on one track. Its kinds are the file's items, then its boxes, its hazards and the
/// banana.
class FileRules final : public RulesWith<FileState> {
public:
    static constexpr std::size_t hazards_max = 32;

    [[nodiscard]] static Result<std::shared_ptr<const Rules>> make(const Race& race);
    FileRules(GameFile file, const Race& race);

    void start(RulesContext& context) const override;
    void before_driving(RulesContext& context) const override;
    void after_moving(RulesContext& context) const override;

    [[nodiscard]] bool is_over(const Race& race, const RaceState& state) const override;
    void rank(const Race& race, const RaceState& state, std::span<Standing> table) const override;

    [[nodiscard]] std::span<const ObjectKind> kinds() const override { return kinds_; }
    void list_objects(const Race& race, const RaceState& state, const Area& area,
                      std::vector<GameObject>& objects) const override;
    [[nodiscard]] KartView view_of(const Race& race, const RaceState& state, std::size_t kart) const override;
    [[nodiscard]] GameView view(const Race& race, const RaceState& state) const override;

private:
    /// Where a box or a banana lies.
    struct Spot {
        Vec3 ground;
        std::uint8_t box = nobody;  ///< Its kind of box; none for a banana.
        std::uint16_t number = 0;   ///< Among the track's pickups, or else its `itembox` markers.
    };

    struct Hazard {
        std::size_t kind = 0;  ///< In the file's list.
        std::vector<Vec3> path;
    };

    /// Where a hit comes from.
    struct Blow {
        const HitSpec& spec;
        std::size_t kind;
        std::optional<std::uint8_t> by;
        Vec3 origin;
    };

    // boxes.cpp
    void place_spots(const Race& race);
    [[nodiscard]] std::span<const Spot> spots_across(Fixed low_x, Fixed high_x) const;
    void meet_spots(RulesContext& context, std::size_t kart) const;
    [[nodiscard]] bool take_box(Hand& hand, std::size_t box) const;
    void run_roulette(RulesContext& context, std::size_t kart) const;

    // items.cpp
    void use_item(RulesContext& context, std::size_t kart) const;
    [[nodiscard]] std::optional<std::uint8_t> choose_target(const RulesContext& context, std::size_t kart,
                                                            const ItemSpec& item, Vec2 facing) const;
    void run_active_item(RulesContext& context, std::size_t kart) const;
    [[nodiscard]] bool may_hit(const RulesContext& context, std::optional<std::uint8_t> by,
                               std::size_t kart) const;
    void hit(RulesContext& context, std::size_t kart, const Blow& blow) const;
    void blast(RulesContext& context, const Blow& blow, Fixed metres,
               std::optional<std::size_t> spared) const;

    // projectiles.cpp
    void launch(RulesContext& context, std::size_t kart, std::uint8_t item, Vec2 facing,
                std::optional<std::uint8_t> target) const;
    void move_launched(RulesContext& context) const;
    /// False once it is gone.
    [[nodiscard]] bool advance(RulesContext& context, Launched& object) const;

    // hazards.cpp
    void place_hazards(const Race& race);
    [[nodiscard]] Vec3 hazard_position(const Hazard& hazard, std::uint32_t tick) const;
    void meet_hazards(RulesContext& context) const;

    // modes.cpp
    void run_mode(RulesContext& context) const;
    void score_hit(RulesContext& context, std::size_t kart, std::optional<std::uint8_t> by) const;
    void catch_up(RulesContext& context) const;
    /// Whether `kart` leads `other`, by what the mode goes by.
    [[nodiscard]] bool leads(const Race& race, const RaceState& state, std::size_t kart,
                             std::size_t other) const;
    [[nodiscard]] bool ranks_by_score(const Race& race) const;

    [[nodiscard]] std::size_t first_box_kind() const { return file_.items.size(); }
    [[nodiscard]] std::size_t first_hazard_kind() const { return first_box_kind() + file_.boxes.size(); }
    [[nodiscard]] std::size_t banana_kind() const { return first_hazard_kind() + file_.hazards.size(); }

    GameFile file_;
    std::vector<ObjectKind> kinds_;
    std::vector<std::vector<std::uint8_t>> box_items_;  ///< For each kind of box, the items that it gives.
    std::vector<Spot> spots_;                           ///< By rising X.
    std::vector<Hazard> hazards_;
};

/// Whether something that has just moved by `travel` to `position` came within `metres` of a kart's centre on
/// the way, which has just moved too.
[[nodiscard]] inline bool came_within(const Body& body, Vec3 position, Vec3 travel, Fixed metres) {
    const Vec3 apart = position - body.position;
    const Vec3 closing = travel - at_height(body.travel, body.rise);
    if (abs(apart.x) > metres + abs(closing.x) || abs(apart.z) > metres + abs(closing.z) ||
        abs(apart.y) > metres + abs(closing.y)) [[likely]] {
        return false;
    }
    const Fixed square = dot(closing, closing);
    const Fixed back = clamp(dot(apart, closing), Fixed{}, square);
    const Vec3 nearest = back == Fixed{} ? apart : apart - closing * (back / square);
    return dot(nearest, nearest) <= metres * metres;
}

}  // namespace kartstep
