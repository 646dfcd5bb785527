#include "bot/roamer.hpp"

#include <span>
#include <vector>

#include "bot/driver.hpp"
#include "race/classic_rules.hpp"
#include "race/progress.hpp"

namespace kartstep {
namespace {

constexpr int glances_per_second = ticks_per_second / static_cast<int>(Driver::glance_period);
/// Metres after which a kart has got somewhere: more than it takes to turn round.
constexpr Fixed headway = 16_fx;
/// Metres within which it is pinned.
constexpr Fixed wriggle = 1.5_fx;
constexpr std::uint32_t errand_ticks_max = 40 * ticks_per_second;
/// Of this many spots, it takes the one that is best placed.
constexpr int spots_drawn = 4;

}  // namespace

void Roamer::glance(const Race& race, const ArenaMap& map, const RaceState& state, std::size_t kart,
                    Random& random) {
    const KartState& own = state.karts[kart];
    stalled_.count(own.body.position, headway, navigator_.is_off_map());
    cornered_.count(own.body.position, headway / 2, navigator_.is_off_map());
    pinned_.count(own.body.position, wriggle, navigator_.is_off_map());
    if (state.tick < race.setup().countdown_ticks || is_held(race, own.progress)) {
        stalled_ = cornered_ = pinned_ = {own.body.position};
    }
    navigator_.head_for(race.track(), map, own.body, choose_goal(race, map, state, own, random), state.tick);
}

void Roamer::note_blockage(const Track& track, const Body& body, std::uint32_t tick) {
    navigator_.retreat(track, body, tick);
    if (++stalled_.blockages > 1) {
        errand_.reset();
    }
}

// The plainer the trouble, the sooner it gives up.
bool Roamer::is_trapped() const {
    const auto over = [](int glances, int seconds) { return glances > seconds * glances_per_second; };
    return over(pinned_.glances, 5) || over(cornered_.glances, 9) || over(stalled_.glances_off_map, 6) ||
           over(stalled_.glances, stalled_.blockages > 2 ? 9 : 18);
}

void Roamer::Stay::count(Vec3 position, Fixed radius, bool off_map) {
    if (length(position - place) > radius) {
        *this = {position};
    }
    ++glances;
    glances_off_map += off_map ? 1 : 0;
}

Vec3 Roamer::choose_goal(const Race& race, const ArenaMap& map, const RaceState& state, const KartState& kart,
                         Random& random) {
    if (!errand_ || is_over(*errand_, race, state, kart.body)) {
        errand_ = draw_errand(race, map, state, kart, random);
    }
    return errand_->ground;
}

bool Roamer::is_over(const Errand& errand, const Race& race, const RaceState& state, const Body& body) const {
    // A spot is left early, while there is still room to turn for the next.
    const Fixed near = errand.pickup ? 1_fx : 4_fx + length(body.travel) * 15;
    // A goal that it has just missed is not worth circling for.
    const Fixed left = navigator_.distance_to(errand.ground);
    const bool missed = left < 12_fx && dot(normalized(flat(errand.ground - body.position)),
                                            direction(body.heading)) < 0.3_fx;
    return left < near || missed || state.tick - errand.start_tick > errand_ticks_max ||
           (errand.pickup && !pickup_present(race, state, *errand.pickup));
}

Roamer::Errand Roamer::draw_errand(const Race& race, const ArenaMap& map, const RaceState& state,
                                   const KartState& kart, Random& random) {
    const auto draw = [&](std::size_t count) {
        return static_cast<std::size_t>(random.between(0, static_cast<std::int64_t>(count) - 1));
    };
    const std::vector<Pickup>& pickups = race.track().data().pickups;
    const std::span<const ArenaMap::Index> spots = map.open_spots();
    const Vec2 nose = direction(kart.body.heading);
    const bool for_pickup = !pickups.empty() && random.chance(1, 2);

    Errand best{kart.body.position + at_height(nose * 20_fx, {}), std::nullopt, state.tick};
    std::optional<Fixed> best_merit;
    for (int tries = 0; tries < spots_drawn && !spots.empty(); ++tries) {
        Errand errand{map.nodes()[spots[draw(spots.size())]].ground, std::nullopt, state.tick};
        if (for_pickup) {
            const std::size_t index = draw(pickups.size());
            const Vec3 ground = pickups[index].ground.position();
            const ArenaMap::Index node = map.nearest(race.track(), ground);
            if (wants_pickup(kart, pickups[index]) && pickup_present(race, state, index) &&
                node != ArenaMap::none && map.nodes()[node].in_play && map.nodes()[node].clearance > 1_fx) {
                errand = {ground, index, state.tick};
            }
        }
        // Best is a fair way off, and ahead.
        const Vec2 offset = flat(errand.ground - kart.body.position);
        const Fixed merit =
            min(length(offset), 40_fx) + dot(normalized(offset), nose) * 20 + (errand.pickup ? 20_fx : 0_fx);
        if (!best_merit || merit > *best_merit) {
            best = errand;
            best_merit = merit;
        }
    }
    return best;
}

}  // namespace kartstep
