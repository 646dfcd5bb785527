#include "race/contacts.hpp"

#include <algorithm>

namespace kartstep {
namespace {

constexpr Fixed touching_distance = kart_radius * 2;
/// Metres a tick at which karts that already overlap are eased apart.
constexpr Fixed separation_max = 0.15_fx;
/// Share of the closing speed that lives on as a shove.
constexpr Fixed bounce = 0.4_fx;

/// The unit vector from one kart to the other at the moment they meet, if they do in this tick.
/// `offset` and `travel` are the second kart's, relative to the first.
std::optional<Vec2> meeting_normal(Vec2 offset, Vec2 travel) {
    const Fixed gap = dot(offset, offset) - touching_distance * touching_distance;
    if (gap < Fixed{}) {
        return offset == Vec2{} ? Vec2{1_fx, {}} : normalized(offset);
    }
    // The earlier root of |offset + t × travel| = touching_distance, in the form that stays exact when slow.
    const Fixed closing = -dot(offset, travel);
    const Fixed discriminant = closing * closing - dot(travel, travel) * gap;
    if (closing <= Fixed{} || discriminant < Fixed{}) {
        return std::nullopt;
    }
    const Fixed divisor = closing + sqrt(discriminant);
    if (gap > divisor) {
        return std::nullopt;
    }
    return normalized(offset + travel * (gap / divisor));
}

}  // namespace

void resolve_contacts(const Race& race, RaceState& state, std::array<PlannedMove, karts_max>& moves) {
    for (std::size_t second = 1; second < race.kart_count(); ++second) {
        for (std::size_t first = 0; moves[second].solid && first < second; ++first) {
            Body& first_body = state.karts[first].body;
            Body& second_body = state.karts[second].body;
            const Vec3 offset = second_body.position - first_body.position;
            const Vec2 travel = moves[second].travel - moves[first].travel;
            if (abs(offset.x) > touching_distance + abs(travel.x) ||
                abs(offset.z) > touching_distance + abs(travel.z) || abs(offset.y) > touching_distance ||
                !moves[first].solid) {
                continue;
            }
            const std::optional<Vec2> normal = meeting_normal(flat(offset), travel);
            if (!normal) {
                continue;
            }
            const Fixed closing = std::max(-dot(travel, *normal), Fixed{});
            const Fixed overlap =
                std::min(touching_distance - dot(flat(offset) + travel, *normal), closing + separation_max);
            if (overlap <= Fixed{}) {
                continue;
            }
            const Fixed first_share = race.weight(second) / (race.weight(first) + race.weight(second));
            const auto give_way = [&](std::size_t kart, Body& body, Vec2 away, std::size_t other) {
                moves[kart].travel = limited(moves[kart].travel + away * overlap, travel_max);
                moves[kart].touched = static_cast<std::uint8_t>(other);
                body.shove = limited(body.shove + away * (closing * bounce), travel_max);
            };
            give_way(first, first_body, -*normal * first_share, second);
            give_way(second, second_body, *normal * (1_fx - first_share), first);
        }
    }
}

}  // namespace kartstep
