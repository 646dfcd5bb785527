#include "race/progress.hpp"

#include <algorithm>

#include "race/chassis.hpp"
#include "race/exact_chassis.hpp"

namespace kartstep {
namespace {

/// When the kart crossed the finish line, interpolated along its move in the row `tick`.
Microseconds crossing_time(const Race& race, const Body& body, std::uint32_t tick) {
    const Driveline& driveline = race.track().driveline();
    const Fixed before = driveline.past_finish(body.position - at_height(body.travel, {}));
    const Fixed after = driveline.past_finish(body.position);
    const Fixed share = before < Fixed{} && after >= Fixed{} ? -before / (after - before) : 1_fx;
    const Fixed ticks = Fixed::whole(tick - race.setup().countdown_ticks) + share;
    return multiply_divide(ticks.raw(), 1'000'000, Fixed::whole(ticks_per_second).raw());
}

[[gnu::noinline]] void complete_lap(const Race& race, KartState& kart, const KartEvents& events) {
    Progress& progress = kart.progress;
    const Microseconds now = std::max(crossing_time(race, kart.body, events.tick), progress.lap_start);
    progress.last_lap = now - progress.lap_start;
    progress.best_lap =
        progress.laps_done == 0 ? progress.last_lap : std::min(progress.best_lap, progress.last_lap);
    progress.lap_start = now;
    events.add(EventKind::lap, ++progress.laps_done);
    if (progress.laps_done >= race.setup().laps) {
        progress.finished = true;
        events.add(EventKind::finish);
    }
}

bool has_left_world(const Track& track, Vec3 position) {
    return position.y < track.lowest_height() ||
           std::max({abs(position.x), position.y, abs(position.z)}) > world_extent + 10_fx;
}

}  // namespace

bool update_progress(const Race& race, KartState& kart, const KartEvents& events) {
    const Driveline& driveline = race.track().driveline();
    Progress& progress = kart.progress;
    const bool flies = race.flies(events.kart);
    // However high a plane is, only what lies under it counts.
    Vec3 position = kart.body.position;
    if (flies) {
        position.y = min(position.y, driveline.height_at(progress.place, position) + ride_height);
    }
    const bool on_track = driveline.follow(progress.place, position, events.meter());
    progress.place.lap = std::clamp(progress.place.lap, -lap_count_max, lap_count_max);
    progress.distance = driveline.progress(progress.place, kart.body.position);
    if (progress.laps_done < std::min(progress.place.lap, race.setup().laps)) {
        complete_lap(race, kart, events);
    }
    const bool grounded = flies || kart.body.grounded();
    if (on_track && grounded) {
        progress.last_footing = progress.place;
    }
    progress.lost_ticks = static_cast<std::uint16_t>(on_track ? 0 : progress.lost_ticks + 1);
    progress.air_ticks = static_cast<std::uint16_t>(grounded ? 0 : progress.air_ticks + 1);
    return progress.lost_ticks < race.physics().lost_ticks_max &&
           progress.air_ticks < race.physics().air_ticks_max &&
           !has_left_world(race.track(), kart.body.position);
}

[[gnu::noinline]] void recover(const Race& race, KartState& kart, const KartEvents& events) {
    const Track& track = race.track();
    const std::span<const Segment> segments = track.driveline().segments();
    Progress& progress = kart.progress;
    const Place from = std::ranges::min(progress.place, progress.last_footing, {}, [&](Place place) {
        return std::pair{place.lap, segments[place.segment].lap_distance};
    });
    const RecoverySpot& spot = track.recovery_spot(from.segment);
    const bool back_over_line = segments[spot.segment].lap_distance > segments[from.segment].lap_distance;

    kart.body = body_on(track, spot.ground, heading_of(segments[spot.segment].direction), events.meter());
    kart.on_oil = false;
    with_model(race.vehicle(events.kart).tuning, kart.model, [&]<class M>(M, const auto& tuning, auto& own) {
        if constexpr (SphereModel<M>) {
            M::recover(tuning, own);
        } else {
            set_down_exact(race, events.kart, kart);
        }
    });
    progress.place = {spot.segment, std::max(back_over_line ? from.lap - 1 : from.lap, -lap_count_max)};
    progress.last_footing = progress.place;
    progress.distance = track.driveline().progress(progress.place, kart.body.position);
    progress.lost_ticks = 0;
    progress.air_ticks = 0;
    progress.recovery_ticks = race.physics().recovery_ticks;
    if (!progress.finished) {
        progress.respawns = std::min(progress.respawns + 1, ticks_max);
    }
    events.add(EventKind::respawn);
}

}  // namespace kartstep
