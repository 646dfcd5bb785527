#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "handling/fields.hpp"
#include "race/game_objects.hpp"
#include "race/rules_context.hpp"
#include "race/standings.hpp"

namespace kartstep {

/// All that happens in a race besides driving: items, hazards and the mode. It runs inside `step`, so it is
/// predicted, rolled back and verified, and it keeps the core's rules: integers only, no allocation in a
/// tick, and nothing that changes outside the `RaceState`. Derive from `RulesWith`, which gives it a state.
class Rules {
public:
    virtual ~Rules() = default;

    /// Once, with the karts on the grid.
    virtual void start(RulesContext& /*context*/) const {}
    /// In each tick of the race, after the server's commands.
    virtual void before_driving(RulesContext& /*context*/) const {}
    /// After every kart has moved, and before laps are counted and karts recovered.
    virtual void after_moving(RulesContext& /*context*/) const {}

    /// Whether the rules end the race. It also ends when every kart is out, and at its time limit.
    [[nodiscard]] virtual bool is_over(const Race& /*race*/, const RaceState& /*state*/) const {
        return false;
    }
    /// May reorder a table that is in the order of a race. Ties must keep a fixed order.
    virtual void rank(const Race& /*race*/, const RaceState& /*state*/, std::span<Standing> /*table*/) const {
    }

    /// What `GameObject::kind`, `KartView::item` and events count in. It never changes.
    [[nodiscard]] virtual std::span<const ObjectKind> kinds() const { return {}; }
    /// Appends the objects that are within `area`: at most `GameObject::count_max`.
    virtual void list_objects(const Race& /*race*/, const RaceState& /*state*/, const Area& /*area*/,
                              std::vector<GameObject>& /*objects*/) const {}
    [[nodiscard]] virtual KartView view_of(const Race& /*race*/, const RaceState& /*state*/,
                                           std::size_t /*kart*/) const {
        return {};
    }
    [[nodiscard]] virtual GameView view(const Race& /*race*/, const RaceState& /*state*/) const { return {}; }

    // The state's fields, as `RulesWith` reads them off its description.
    static constexpr std::size_t fields_max = 2048;
    virtual void reset(RulesState& /*state*/) const {}
    [[nodiscard]] virtual std::vector<Field> fields() const { return {}; }
    /// Returns how many it wrote.
    virtual std::size_t flatten(const RulesState& /*state*/,
                                std::span<std::int64_t, fields_max> /*values*/) const {
        return 0;
    }
    virtual void restore(RulesState& /*state*/, std::span<const std::int64_t> /*values*/) const {}
};

/// Reorders a table by score, and by its team's before a kart's own. Karts that are still in come first.
void rank_by_score(const Race& race, const RaceState& state, std::span<Standing> table);

/// The sum of the scores in a team.
[[nodiscard]] std::int64_t team_score(const Race& race, const RaceState& state, std::uint8_t team);

}  // namespace kartstep
