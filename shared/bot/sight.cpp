#include "bot/sight.hpp"

namespace kartstep {
namespace {

/// More bananas than this make no kart faster.
constexpr int bananas_wanted = 10;

}  // namespace

bool Sight::must_spare(std::size_t other) const {
    return race.are_team_mates(kart, other) && !state.karts[other].is_out() &&
           race.rules().view(race, state).friendly_fire;
}

bool Sight::can_hit_it(const GameObject& object) const {
    return role_of(object) == Role::danger &&
           (!object.owner || *object.owner >= race.kart_count() ||
            !race.are_team_mates(kart, *object.owner) || race.rules().view(race, state).friendly_fire);
}

bool Sight::wants(const GameObject& object) const {
    const Role role = role_of(object);
    return role == Role::item_box ? view.wants_box && !view.item
                                  : role == Role::collectible && own().bananas < bananas_wanted;
}

}  // namespace kartstep
