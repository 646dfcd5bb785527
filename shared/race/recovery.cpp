#include "race/recovery.hpp"

#include <algorithm>
#include <span>

#include "math/inlining.hpp"
#include "race/chassis.hpp"
#include "race/exact_chassis.hpp"
#include "race/progress.hpp"

namespace kartstep {
namespace {

void set_down(const Race& race, KartState& kart, Vec3 ground, Angle heading, const KartEvents& events) {
    kart.body = body_on(race.track(), ground, heading, events.meter());
    kart.on_oil = false;
    kart.effects = {.shield_ticks = kart.effects.shield_ticks, .shield_hits = kart.effects.shield_hits};
    with_model(race.vehicle(events.kart).tuning, kart.model, [&]<class M>(M, const auto& tuning, auto& own) {
        if constexpr (SphereModel<M>) {
            M::recover(tuning, own);
        } else {
            set_down_exact(race, events.kart, kart);
        }
    });
    Progress& progress = kart.progress;
    progress.lost_ticks = 0;
    progress.air_ticks = 0;
    progress.wrong_way_ticks = 0;
    progress.rejoin_reach = {};
    progress.recovery_ticks = race.physics().recovery_ghost_ticks;
}

void set_down_on_course(const Race& race, KartState& kart, Place place, Vec3 ground,
                        const KartEvents& events) {
    const Driveline& driveline = race.track().driveline();
    set_down(race, kart, ground, heading_of(driveline.segments()[place.segment].direction), events);
    kart.progress.place = place;
    kart.progress.last_footing = place;
    kart.progress.distance = driveline.progress(place, kart.body.position);
}

void set_down_behind(const Race& race, KartState& kart, Place from, const KartEvents& events) {
    const std::span<const Segment> segments = race.track().driveline().segments();
    const RecoverySpot& spot = race.track().recovery_spot(from.segment);
    const bool back_over_line = segments[spot.segment].lap_distance > segments[from.segment].lap_distance;
    set_down_on_course(race, kart,
                       {spot.segment, std::max(back_over_line ? from.lap - 1 : from.lap, -lap_count_max)},
                       spot.ground, events);
}

/// A kart that cannot make a jump would otherwise try it until the time limit. It has gained nothing since it
/// was first recovered to this spot, so a lift at a crawl for that time is no short cut. The ground is not
/// asked where the gap ends, since the floor of a pit may pass for road. If a lift falls short, the kart
/// returns to the same spot, and the next one is longer.
void lift_if_stuck(const Race& race, std::uint32_t tick, KartState& kart, bool retried,
                   const KartEvents& events) {
    const Physics& physics = race.physics();
    Progress& progress = kart.progress;
    if (physics.gap_crossing_speed == Fixed{} || kart.is_out()) {
        return;
    }
    // The time must be lost, and the metres gained, within one lap, or a lap record could be set so.
    const bool same_setback = progress.setback_tick > race.setup().countdown_ticks &&
                              progress.setback == progress.distance &&
                              time_within(race, progress.setback_tick, 1_fx) >= progress.lap_start;
    if (!same_setback || !retried) {
        progress.setback = progress.distance;
        progress.setback_tick = tick;
        return;
    }
    const std::int64_t ticks_lost = std::int64_t{tick} - progress.setback_tick;
    const Fixed lap_end = race.track().driveline().lap_length() * (progress.laps_done + 1) - 1_fx;
    const Fixed metres =
        min(physics.gap_crossing_speed * (ticks_lost / ticks_per_second), lap_end - progress.distance);
    if (ticks_lost >= physics.gap_retry_ticks && metres > Fixed{}) {
        place_along(race, kart, metres, events);
    }
}

/// Each kart starts its search at its own slot, so that a lone one returns where it began.
const GridSlot& loneliest_spawn(const Race& race, const RaceState& state, std::size_t index) {
    const std::vector<GridSlot>& spawns = race.track().data().grid;
    const GridSlot* best = nullptr;
    Wide best_gap;
    for (std::size_t i = 0; i < spawns.size(); ++i) {
        const GridSlot& spawn = spawns[(race.setup().karts[index].grid_slot + i) % spawns.size()];
        Wide gap{~std::uint64_t{0}, 0};
        for (std::size_t other = 0; other < race.kart_count(); ++other) {
            if (other != index && !state.karts[other].is_out()) {
                gap =
                    std::min(gap, squared_length(state.karts[other].body.position - spawn.ground.position()));
            }
        }
        if (best == nullptr || gap > best_gap) {
            best = &spawn;
            best_gap = gap;
        }
    }
    return *best;
}

}  // namespace

KARTSTEP_NOINLINE void recover(const Race& race, RaceState& state, const KartEvents& events) {
    KartState& kart = state.karts[events.kart];
    Progress& progress = kart.progress;
    if (race.track().data().layout == Layout::arena) {
        const GridSlot& spawn = loneliest_spawn(race, state, events.kart);
        set_down(race, kart, spawn.ground.position(), spawn.heading, events);
    } else {
        const std::span<const Segment> segments = race.track().driveline().segments();
        const Place from = std::ranges::min(progress.place, progress.last_footing, {}, [&](Place place) {
            return std::pair{place.lap, segments[place.segment].lap_distance};
        });
        // One that only keeps pressing recover has not tried again.
        const bool retried = progress.recovery_ticks == 0;
        set_down_behind(race, kart, from, events);
        lift_if_stuck(race, state.tick, kart, retried, events);
    }
    progress.recovery_ticks = race.physics().recovery_ticks;
    if (!kart.is_out()) {
        progress.respawns = std::min(progress.respawns + 1, ticks_max);
    }
    events.add(EventKind::respawn);
}

void place_along(const Race& race, KartState& kart, Fixed metres, const KartEvents& events) {
    const Track& track = race.track();
    if (track.data().layout == Layout::arena) {
        const std::vector<GridSlot>& spawns = track.data().grid;
        const GridSlot& spawn = spawns[magnitude(metres.floor()) % spawns.size()];
        set_down(race, kart, spawn.ground.position(), spawn.heading, events);
        return;
    }
    const Driveline& driveline = track.driveline();
    // The last metre is left to drive, so that every finish is a crossing of the line.
    const Fixed end = driveline.lap_length() * race.setup().laps - 1_fx;
    const Fixed distance = min(kart.progress.distance + clamp(metres, -lap_length_max, lap_length_max), end);
    const auto [place, along] = driveline.place_at(distance);
    if (const std::optional<Vec3> ground = track.ground_at(driveline.segments()[place.segment], along)) {
        set_down_on_course(race, kart, place, *ground, events);
    } else {
        set_down_behind(race, kart, place, events);
    }
}

void place_at(const Race& race, KartState& kart, Vec3 ground, Angle heading, const KartEvents& events) {
    const auto in_world = [](Fixed metres) { return clamp(metres, -world_extent, world_extent); };
    set_down(race, kart, {in_world(ground.x), in_world(ground.y), in_world(ground.z)}, heading, events);
    // It did not drive here, so the way from its place must not count toward rejoining.
    kart.progress.lost_ticks = race.track().data().layout == Layout::arena ? 0 : 1;
}

}  // namespace kartstep
