#include "bot/roamer.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "bot/driver.hpp"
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
constexpr int lingering_seconds = 5;
/// Ticks for which it leaves off a chase that keeps being blocked.
constexpr std::uint32_t detour_ticks = 3 * ticks_per_second;

/// Metres that a place is off, with something added for having to turn.
Fixed effort_to_reach(const Body& body, Vec3 place) {
    const Vec3 offset = place - body.position;
    return length(offset) + abs(offset.y) * 4 - dot(normalized(flat(offset)), direction(body.heading)) * 15;
}

bool is_within_reach(const Track& track, const ArenaMap& map, Vec3 place) {
    const ArenaMap::Index node = map.nearest(track, place);
    return node != ArenaMap::none && map.nodes()[node].in_play && map.nodes()[node].clearance > 1_fx;
}

}  // namespace

void Roamer::glance(const Sight& sight, const ArenaMap& map, Random& random) {
    const Race& race = sight.race;
    const RaceState& state = sight.state;
    const KartState& own = sight.own();
    lingering_.count(own.body.position, headway * 2, navigator_.is_off_map());
    stalled_.count(own.body.position, headway, navigator_.is_off_map());
    cornered_.count(own.body.position, headway / 2, navigator_.is_off_map());
    pinned_.count(own.body.position, wriggle, navigator_.is_off_map());
    if (state.tick < race.setup().countdown_ticks || is_held(race, own.progress)) {
        lingering_ = stalled_ = cornered_ = pinned_ = {own.body.position};
    }
    const Vec3 goal = choose_goal(sight, map, random);
    // Play round a ball may stay in one place.
    if (sight.view.goal && !navigator_.is_off_map() && length(goal - own.body.position) < 4_fx) {
        stalled_ = cornered_ = {own.body.position};
    }
    navigator_.head_for(race.track(), map, own.body, goal, state.tick, chasing_);
}

void Roamer::note_blockage(const Track& track, const Body& body, std::uint32_t tick) {
    navigator_.retreat(track, body, tick);
    if (++stalled_.blockages > 1) {
        errand_.reset();
        blockage_tick_ = tick;
    }
}

// The plainer the trouble, the sooner it gives up.
bool Roamer::is_trapped() const {
    const auto over = [](int glances, int seconds) { return glances > seconds * glances_per_second; };
    return over(pinned_.glances, 5) || over(cornered_.glances, 9) || over(stalled_.glances_off_map, 6) ||
           over(stalled_.glances, 9);
}

void Roamer::Stay::count(Vec3 position, Fixed radius, bool off_map) {
    if (length(position - place) > radius) {
        *this = {position};
    }
    ++glances;
    glances_off_map += off_map ? 1 : 0;
}

Vec3 Roamer::choose_goal(const Sight& sight, const ArenaMap& map, Random& random) {
    const bool detours = blockage_tick_ != 0 && sight.state.tick - blockage_tick_ < detour_ticks;
    const std::optional<Vec3> chased = detours || sight.own().is_out() ? std::nullopt
                                       : sight.view.goal               ? sight.view.goal
                                                                       : hunt(sight);
    chasing_ = chased.has_value();
    if (chased) {
        errand_.reset();
        return *chased;
    }
    const bool wants_box = sight.view.wants_box && !sight.view.item;
    const bool just_emptied = !std::exchange(wanted_box_, wants_box) && wants_box;
    // Boxes that lie close together would keep it turning from one to the next.
    const bool lingers = lingering_.glances > lingering_seconds * glances_per_second;
    if (!errand_ || ((just_emptied || lingers) && !errand_->gets_away) || is_over(*errand_, sight)) {
        errand_ = draw_errand(sight, map, lingers, random);
        lingering_.glances = lingers ? 0 : lingering_.glances;
    }
    return errand_->ground;
}

std::optional<Vec3> Roamer::hunt(const Sight& sight) {
    const Use use = sight.use();
    const Body& body = sight.own().body;
    const std::optional<std::size_t> previous = std::exchange(quarry_, std::nullopt);
    if (use != Use::shot && use != Use::seeker && use != Use::burst) {
        return std::nullopt;
    }
    Fixed least;
    for (std::size_t other = 0; other < sight.race.kart_count(); ++other) {
        // It does not change its mind for a small gain.
        const Fixed effort = effort_to_reach(body, sight.state.karts[other].body.position) -
                             (other == previous ? 15_fx : 0_fx);
        if (sight.is_rival(other) && (!quarry_ || effort < least)) {
            quarry_ = other;
            least = effort;
        }
    }
    if (!quarry_) {
        return std::nullopt;
    }
    const Body& quarry = sight.state.karts[*quarry_].body;
    const Fixed ticks = min(length(quarry.position - body.position) * 0.7_fx, 20_fx);
    return quarry.position + at_height(quarry.travel * ticks, -ride_height);
}

bool Roamer::is_over(const Errand& errand, const Sight& sight) const {
    const Body& body = sight.own().body;
    // A spot is left early, while there is still room to turn for the next.
    const Fixed near = errand.object ? 1_fx : 4_fx + length(body.travel) * 15;
    // A goal that it has just missed is not worth circling for.
    const Fixed left = navigator_.distance_to(errand.ground);
    const bool missed = left < 12_fx && dot(normalized(flat(errand.ground - body.position)),
                                            direction(body.heading)) < 0.3_fx;
    const auto is_there = [&](const GameObject& object) {
        return object.id == errand.object && sight.wants(object);
    };
    return left < near || missed || sight.state.tick - errand.start_tick > errand_ticks_max ||
           (errand.object && std::ranges::none_of(sight.objects({flat(errand.ground), 2_fx}), is_there));
}

Roamer::Errand Roamer::draw_errand(const Sight& sight, const ArenaMap& map, bool gets_away, Random& random) {
    const Body& body = sight.own().body;
    const std::uint32_t tick = sight.state.tick;
    const Vec2 nose = direction(body.heading);
    Errand best{body.position + at_height(nose * 20_fx, {}), std::nullopt, tick, gets_away};

    // Chance has a say, so that bots spread out and none keeps trying for what it cannot get.
    const Role sought = sight.view.wants_box && !sight.view.item ? Role::item_box : Role::collectible;
    if (sought == Role::item_box || random.chance(1, 2)) {
        std::optional<Fixed> least;
        for (const GameObject& object : sight.objects({})) {
            if (sight.role_of(object) != sought || !sight.wants(object)) {
                continue;
            }
            const Vec2 offset = flat(object.position - body.position);
            const bool too_near =
                gets_away ? length(offset) < headway * 3
                          : length(offset) < headway * 1.5_fx && dot(normalized(offset), nose) < 0.7_fx;
            const Fixed effort = effort_to_reach(body, object.position) + random.between(0_fx, 40_fx);
            if (!too_near && (!least || effort < *least) &&
                is_within_reach(sight.race.track(), map, object.position)) {
                best = {object.position - Vec3{{}, ride_height, {}}, object.id, tick, gets_away};
                least = effort;
            }
        }
    }

    const std::span<const ArenaMap::Index> spots = map.open_spots();
    std::optional<Fixed> best_merit;
    for (int tries = 0; tries < spots_drawn && !spots.empty() && !best.object; ++tries) {
        const auto drawn =
            static_cast<std::size_t>(random.between(0, static_cast<std::int64_t>(spots.size()) - 1));
        const Vec3 ground = map.nodes()[spots[drawn]].ground;
        // Best is a fair way off, and ahead.
        const Vec2 offset = flat(ground - body.position);
        const Fixed merit = min(length(offset), 40_fx) + dot(normalized(offset), nose) * 20;
        if (!best_merit || merit > *best_merit) {
            best.ground = ground;
            best_merit = merit;
        }
    }
    return best;
}

}  // namespace kartstep
