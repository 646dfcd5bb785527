#include "race/progress.hpp"

#include <algorithm>

#include "math/inlining.hpp"

namespace kartstep {
namespace {

/// Metres of the course that a kart may gain while off it, so that a near miss of the run-off is no cut.
constexpr Fixed rejoin_allowance = 2_fx;

/// When the kart crossed the finish line, interpolated along its move in the row `tick`.
Microseconds crossing_time(const Race& race, const Body& body, std::uint32_t tick) {
    const Driveline& driveline = race.track().driveline();
    const Fixed before = driveline.past_finish(body.position - at_height(body.travel, {}));
    const Fixed after = driveline.past_finish(body.position);
    return time_within(race, tick, before < Fixed{} && after >= Fixed{} ? -before / (after - before) : 1_fx);
}

KARTSTEP_NOINLINE void complete_lap(const Race& race, KartState& kart, const KartEvents& events) {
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

/// For a kart that has left its place behind. True if it is back on the course, having gained nothing.
KARTSTEP_NOINLINE bool try_rejoining(const Driveline& driveline, KartState& kart, Vec3 position, Work& work) {
    Progress& progress = kart.progress;
    Fixed reach = progress.rejoin_reach + length(kart.body.travel);
    if (progress.lost_ticks == 0) {
        const Segment& segment = driveline.segments()[progress.place.segment];
        const Vec2 last_on_course = flat(position - segment.start) - kart.body.travel;
        reach += max(dot(last_on_course, segment.direction), Fixed{}) + rejoin_allowance;
    }
    progress.rejoin_reach = min(reach, rejoin_reach_max);
    // A plane's `position` is at the height of the place that it left, which a climb leaves underground.
    return driveline.rejoin(progress.place, position, progress.rejoin_reach, work) ||
           (position != kart.body.position &&
            driveline.rejoin(progress.place, kart.body.position, progress.rejoin_reach, work));
}

void watch_direction(const Segment& segment, KartState& kart) {
    constexpr Fixed crawl = 0.05_fx;
    std::uint8_t& ticks = kart.progress.wrong_way_ticks;
    const Fixed onward = project(kart.body.travel, segment.direction);
    if (onward > crawl) {
        ticks = 0;
    } else if (onward < -crawl && ticks < wrong_way_ticks_max &&
               dot(direction(kart.body.heading), segment.direction) < Fixed{}) {
        ++ticks;
    }
}

/// False if the kart is off the course.
bool follow_course(const Race& race, KartState& kart, const KartEvents& events) {
    const Driveline& driveline = race.track().driveline();
    Progress& progress = kart.progress;
    // However high a plane is, only what lies under it counts.
    Vec3 position = kart.body.position;
    if (race.flies(events.kart)) {
        position.y = min(position.y, driveline.height_at(progress.place, position) + ride_height);
    }
    bool on_course = driveline.follow(progress.place, position, events.meter());
    if (race.physics().rejoining) {
        on_course = on_course || try_rejoining(driveline, kart, position, events.meter());
        if (on_course) {
            progress.rejoin_reach = {};
            watch_direction(driveline.segments()[progress.place.segment], kart);
        } else {
            progress.wrong_way_ticks = 0;
        }
    }
    progress.place.lap = std::clamp(progress.place.lap, -lap_count_max, lap_count_max);
    progress.distance = driveline.progress(progress.place, kart.body.position);
    if (!kart.tally.eliminated() &&
        progress.laps_done < std::min(driveline.laps_at(progress.place), race.setup().laps)) {
        complete_lap(race, kart, events);
    }
    return on_course;
}

}  // namespace

Microseconds time_within(const Race& race, std::uint32_t tick, Fixed share) {
    const Fixed ticks = Fixed::whole(tick - race.setup().countdown_ticks) + share;
    return multiply_divide(ticks.raw(), 1'000'000, Fixed::whole(ticks_per_second).raw());
}

bool update_progress(const Race& race, KartState& kart, const KartEvents& events) {
    Progress& progress = kart.progress;
    bool on_course = true;
    if (race.track().data().layout == Layout::arena) {
        // No wall holds a plane in, so for it the arena ends where the ground does.
        on_course = !race.flies(events.kart) ||
                    race.track().floors().probe(kart.body.position, events.meter()).has_floor();
        if (on_course) {
            progress.distance =
                min(progress.distance + length(kart.body.travel), lap_length_max * lap_count_max);
        }
    } else {
        on_course = follow_course(race, kart, events);
    }
    const bool grounded = race.flies(events.kart) || kart.body.grounded();
    if (on_course && grounded) {
        progress.last_footing = progress.place;
    }
    progress.lost_ticks = static_cast<std::uint16_t>(on_course ? 0 : progress.lost_ticks + 1);
    progress.air_ticks = static_cast<std::uint16_t>(grounded ? 0 : progress.air_ticks + 1);
    return progress.lost_ticks < race.physics().lost_ticks_max &&
           progress.air_ticks < race.physics().air_ticks_max &&
           !has_left_world(race.track(), kart.body.position);
}

Warnings warnings_of(const Race& race, const Progress& progress) {
    if (progress.finished) {
        return {};
    }
    const bool off_course = progress.lost_ticks > 0;
    return {off_course,
            static_cast<std::uint16_t>(off_course ? race.physics().lost_ticks_max - progress.lost_ticks : 0),
            progress.wrong_way_ticks == wrong_way_ticks_max};
}

}  // namespace kartstep
