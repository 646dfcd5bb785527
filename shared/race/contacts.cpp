#include "race/contacts.hpp"

#include <algorithm>

#include "math/inlining.hpp"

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

/// What a tick's contacts do to the karts' velocities, in metres a tick. Each contact starts from what the
/// earlier ones left, so a pile shares its speed out and adds none.
class Rebounds {
public:
    explicit Rebounds(const std::array<PlannedMove, karts_max>& moves) {
        std::ranges::transform(moves, karts_.begin(),
                               [](const PlannedMove& move) { return Kart{move.travel, move.travel, {}}; });
    }

    /// `normal` points from the first kart to the second. Of their closing speed, `stopped` has already
    /// been taken out of this tick's moves.
    void collide(const Physics& physics, std::size_t first, std::size_t second, Vec2 normal,
                 Fixed first_share, Fixed stopped) {
        Kart& one = karts_[first];
        Kart& other = karts_[second];
        const Vec2 relative = other.after - one.after;
        const Fixed closing = max(-dot(relative, normal), Fixed{});

        // Nose to tail or nose to nose, nothing else would part them. Side by side, this is next to nothing.
        const Fixed square =
            max(abs(dot(normalized(one.before), normal)), abs(dot(normalized(other.before), normal)));
        const Fixed slip = dot(relative, right_of(normal));
        const Fixed wanted = min(closing * physics.contact_slip, physics.contact_slip_max) * square * square;
        const Fixed more_slip = max(wanted - abs(slip), Fixed{});

        const Vec2 change = normal * (closing * (1_fx + physics.contact_bounce)) +
                            right_of(normal) * (slip > Fixed{} ? more_slip : -more_slip);
        const Fixed fastest = std::max({length(one.after), length(other.after), physics.separation_max});
        const auto take = [&](Kart& kart, Fixed share) {
            kart.after = limited(kart.after + change * share, fastest);
            kart.stopped += normal * (stopped * share);
        };
        take(one, -first_share);
        take(other, 1_fx - first_share);
    }

    /// The change in a kart's velocity, less what its model makes of the shortened move by itself.
    [[nodiscard]] Vec2 shove(const Race& race, std::size_t index) const {
        const Kart& kart = karts_[index];
        const Vec2 change = kart.after - kart.before;
        if (race.is_exact(index)) {
            return change - kart.stopped;
        }
        // The other models only ever lose speed: from none to all of what was stopped.
        const Vec2 onward = normalized(kart.before);
        return change - onward * (min(dot(kart.stopped, onward), Fixed{}) / 2);
    }

private:
    struct Kart {
        Vec2 before;
        Vec2 after;
        Vec2 stopped;
    };

    std::array<Kart, karts_max> karts_;
};

/// `rebounds` is made at the first contact, which most ticks never have.
KARTSTEP_NOINLINE KARTSTEP_FLATTEN void resolve_pair(const Race& race, RaceState& state,
                                                     std::array<PlannedMove, karts_max>& moves,
                                                     std::size_t first, std::size_t second,
                                                     std::optional<Rebounds>& rebounds) {
    const Physics& physics = race.physics();
    const Vec3 offset = state.karts[second].body.position - state.karts[first].body.position;
    const Vec2 travel = moves[second].travel - moves[first].travel;
    const std::optional<Vec2> normal =
        abs(offset.y) > touching_distance ? std::nullopt : meeting_normal(flat(offset), travel);
    if (!normal) {
        return;
    }
    const Fixed nearing = -dot(travel, *normal);
    const Fixed closing = max(nearing, Fixed{});
    // An exact model keeps each push, so karts that are already parting must not be pushed again.
    const Fixed overlap = min(touching_distance - dot(flat(offset) + travel, *normal),
                              (physics.contacts_rebound ? nearing : closing) + physics.separation_max);
    if (overlap <= Fixed{}) {
        return;
    }
    const Fixed first_share = race.weight(second) / (race.weight(first) + race.weight(second));
    if (physics.contacts_rebound) {
        (rebounds ? *rebounds : rebounds.emplace(moves))
            .collide(physics, first, second, *normal, first_share, min(overlap, closing));
    }
    const auto give_way = [&](std::size_t kart, Vec2 away, std::size_t other) {
        moves[kart].travel = limited(moves[kart].travel + away * overlap, travel_max);
        moves[kart].touched = static_cast<std::uint8_t>(other);
        if (!physics.contacts_rebound) {
            Body& body = state.karts[kart].body;
            body.shove = limited(body.shove + away * (closing * physics.contact_bounce), travel_max);
        }
    };
    give_way(first, -*normal * first_share, second);
    give_way(second, *normal * (1_fx - first_share), first);
}

/// The stretch of X that a kart covers in its move, in steps of a `Point`, with one to spare for rounding.
struct ContactBand {
    std::int32_t low = 0;
    std::int32_t high = 0;
};

ContactBand band_of(const Body& body, const PlannedMove& move) {
    const Fixed end = body.position.x + move.travel.x;
    return {Point::steps(min(body.position.x, end) - kart_radius) - 1,
            Point::steps(max(body.position.x, end) + kart_radius) + 1};
}

}  // namespace

void resolve_contacts(const Race& race, RaceState& state, std::array<PlannedMove, karts_max>& moves,
                      Work& work) {
    std::array<ContactBand, karts_max> bands;
    std::optional<Rebounds> rebounds;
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
                resolve_pair(race, state, moves, first, second, rebounds);
                measure(first);
                measure(second);
            }
        }
    }
    for (std::size_t kart = 0; rebounds && kart < race.kart_count(); ++kart) {
        if (moves[kart].touched) {
            Body& body = state.karts[kart].body;
            body.shove = limited(body.shove + rebounds->shove(race, kart), travel_max);
        }
    }
}

}  // namespace kartstep
