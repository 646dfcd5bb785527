#include "race/contacts.hpp"

namespace kartstep {
namespace {

constexpr Fixed touching_distance = kart_radius * 2;
/// Units of work for two karts that may meet.
constexpr std::uint64_t pair_work = 100;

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

[[gnu::noinline]] void resolve_pair(const Race& race, RaceState& state,
                                    std::array<PlannedMove, karts_max>& moves, std::size_t first,
                                    std::size_t second) {
    const Vec3 offset = state.karts[second].body.position - state.karts[first].body.position;
    const Vec2 travel = moves[second].travel - moves[first].travel;
    const std::optional<Vec2> normal =
        abs(offset.y) > touching_distance ? std::nullopt : meeting_normal(flat(offset), travel);
    if (!normal) {
        return;
    }
    const Fixed closing = max(-dot(travel, *normal), Fixed{});
    const Fixed overlap =
        min(touching_distance - dot(flat(offset) + travel, *normal), closing + race.physics().separation_max);
    if (overlap <= Fixed{}) {
        return;
    }
    const Fixed first_share = race.weight(second) / (race.weight(first) + race.weight(second));
    const auto give_way = [&](std::size_t kart, Vec2 away, std::size_t other) {
        Body& body = state.karts[kart].body;
        moves[kart].travel = limited(moves[kart].travel + away * overlap, travel_max);
        moves[kart].touched = static_cast<std::uint8_t>(other);
        body.shove = limited(body.shove + away * (closing * race.physics().contact_bounce), travel_max);
    };
    give_way(first, -*normal * first_share, second);
    give_way(second, *normal * (1_fx - first_share), first);
}

/// The stretch of X that a kart covers in its move, in steps of a `Point`, with one to spare for rounding.
struct Band {
    std::int32_t low = 0;
    std::int32_t high = 0;
};

Band band_of(const Body& body, const PlannedMove& move) {
    const Fixed end = body.position.x + move.travel.x;
    return {Point::steps(min(body.position.x, end) - kart_radius) - 1,
            Point::steps(max(body.position.x, end) + kart_radius) + 1};
}

}  // namespace

void resolve_contacts(const Race& race, RaceState& state, std::array<PlannedMove, karts_max>& moves,
                      Work& work) {
    std::array<Band, karts_max> bands;
    const auto measure = [&](std::size_t kart) {
        bands[kart] = band_of(state.karts[kart].body, moves[kart]);
    };
    for (std::size_t second = 0; second < race.kart_count(); ++second) {
        measure(second);
        for (std::size_t first = 0; first < second; ++first) {
            if (bands[first].low > bands[second].high || bands[second].low > bands[first].high) [[likely]] {
                continue;
            }
            const Fixed apart = state.karts[second].body.position.z - state.karts[first].body.position.z;
            if (abs(apart) <= touching_distance + abs(moves[second].travel.z - moves[first].travel.z) &&
                moves[first].solid && moves[second].solid) {
                work.add(pair_work);
                resolve_pair(race, state, moves, first, second);
                measure(first);
                measure(second);
            }
        }
    }
}

}  // namespace kartstep
