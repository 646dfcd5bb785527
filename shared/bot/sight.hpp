#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "race/race.hpp"
#include "race/rules.hpp"
#include "race/state.hpp"

namespace kartstep {

/// What one bot knows of the game in one glance. It is only what the rules publish, so it suits any game.
struct Sight {
    const Race& race;
    const RaceState& state;
    std::size_t kart;
    std::vector<GameObject>& room;  ///< For `objects`, so that looking allocates nothing.
    KartView view = race.rules().view_of(race, state, kart);
    std::span<const ObjectKind> kinds = race.rules().kinds();

    [[nodiscard]] const KartState& own() const { return state.karts[kart]; }
    [[nodiscard]] bool in_arena() const { return race.track().data().layout == Layout::arena; }

    /// Good until the next call.
    [[nodiscard]] std::span<const GameObject> objects(const Area& area) const {
        room.clear();
        race.rules().list_objects(race, state, area, room);
        return room;
    }

    // A studio's rules may name a kind that they do not list, which is then a prop of no use.
    [[nodiscard]] Role role_of(const GameObject& object) const {
        return object.kind < kinds.size() ? kinds[object.kind].role : Role::prop;
    }
    [[nodiscard]] Use use() const {
        return view.item && *view.item < kinds.size() ? kinds[*view.item].use : Use::none;
    }

    [[nodiscard]] bool is_rival(std::size_t other) const {
        return other != kart && !state.karts[other].is_out() && !race.are_team_mates(kart, other);
    }
    /// Whether it is a team mate that this kart's items can hit.
    [[nodiscard]] bool must_spare(std::size_t other) const;
    [[nodiscard]] bool can_hit_it(const GameObject& object) const;
    [[nodiscard]] bool wants(const GameObject& object) const;
};

}  // namespace kartstep
