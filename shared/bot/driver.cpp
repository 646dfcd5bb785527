#include "bot/driver.hpp"

#include <algorithm>

#include "bot/lanes.hpp"
#include "math/inlining.hpp"
#include "race/progress.hpp"

namespace kartstep {
namespace {

constexpr int glance_ticks = Driver::glance_period;
/// Glances between decisions about the lane.
constexpr std::uint32_t lane_period = 3;
/// Metres of lane changed between glances.
constexpr Fixed lane_rate = 0.2_fx * glance_ticks;
/// Metres from the line at which an eliminated kart drives, if the road is that wide.
constexpr Fixed verge_lane = 8_fx;
constexpr int blocked_ticks_max = 25;
constexpr int backing_ticks = 30;
constexpr int stalled_ticks_max = 6 * ticks_per_second;

Style style_of(BotSkill skill, Random& random) {
    const auto ticks = [&](int least, int most) { return static_cast<int>(random.between(least, most)); };
    switch (skill) {
        case BotSkill::novice:
            return {random.between(0.7_fx, 0.8_fx), random.between(0.78_fx, 0.84_fx), false, false,
                    ticks(0, 30)};
        case BotSkill::skilled:
            return {random.between(0.82_fx, 0.9_fx), 1_fx, true, false, ticks(4, 14)};
        case BotSkill::expert:
            break;
    }
    return {random.between(0.92_fx, 0.98_fx), 1_fx, true, true, ticks(3, 7)};
}

/// Metres from the line within which a bot wanders.
Fixed wander_max(BotSkill skill) {
    return skill == BotSkill::novice ? 2.5_fx : skill == BotSkill::skilled ? 1.2_fx : 0.4_fx;
}

/// Keeps the pilot's steering, and stops the kart. The brake is let go at rest, where it may be the reverse.
Input halting(const Body& body, Input piloted) {
    const Fixed onward = dot(body.travel, direction(body.heading));
    Input input{.x = onward > 0.05_fx ? piloted.x : std::int8_t{0}};
    input.set(button::b, onward > 0.001_fx);
    input.set(button::a, onward < -0.05_fx);
    return input;
}

/// A plane idles harder than it brakes, so it lands and taxis in a tight circle.
Input landing(const Course& course, Input piloted) {
    const bool slow = course.speed < 0.3_fx;
    Input input{.x = slow ? std::int8_t{Input::axis_max} : piloted.x,
                .y = course.kart.body.grounded() ? std::int8_t{0} : std::int8_t{Input::axis_max / 2},
                .buttons = button::b};
    input.set(button::r, slow);
    return input;
}

}  // namespace

std::string bot_name(BotSkill skill) {
    return std::string{bot_skill_names[static_cast<std::size_t>(skill)]} + " bot";
}

Driver::Driver(const Race& race, std::size_t kart, BotSkill skill)
    : kart_{kart},
      skill_{skill},
      random_{race.setup().seed, kart},
      style_{style_of(skill, random_)},
      item_user_{skill} {
    objects_.reserve(GameObject::count_max);
}

KARTSTEP_FLATTEN Controls Driver::glance(const Race& race, const RacingLine& line, const RaceState& state) {
    const KartState& kart = state.karts[kart_];
    const ArenaMap* const arena = line.arena();
    if (arena != nullptr) {
        roamer_.glance({race, state, kart_, objects_}, *arena, random_);
    } else {
        locate(race, line, kart);
        learn_from_respawns(kart);
    }
    const Navigator& navigator = roamer_.navigator();
    const bool run_is_over = kart.is_out() && line.is_open();
    Style style = style_;
    style.pace = attempt_ ? attempt_->pace : style.pace;
    // A drift cannot be aimed.
    style.drifts = style.drifts && !roamer_.is_chasing();
    const std::uint32_t start_tick = race.setup().countdown_ticks;
    const Course course{
        .kart = kart,
        .race = race,
        .kart_index = kart_,
        .line = arena != nullptr ? navigator.line() : line.route(route_),
        .point = arena != nullptr ? navigator.point() : point_,
        .lane = lane_,
        .speed = length(kart.body.travel),
        .tick = state.tick + static_cast<std::uint32_t>(7 * kart_),
        .countdown_ticks = state.tick < start_tick ? static_cast<int>(start_tick - state.tick) : 0,
        .backing = backing_ticks_ > 0 && !run_is_over,
        .style = style,
        .open = line.is_open(),
        .speed_max = run_is_over        ? Fixed{}
                     : arena != nullptr ? navigator.speed_max()
                                        : Course::no_speed_max};
    Controls controls =
        with_model(race.vehicle(kart_).tuning, kart.model,
                   [&](auto, const auto& tuning, const auto& own) { return pilot(tuning, own, course); });

    if (run_is_over) {
        return {race.flies(kart_) ? landing(course, controls.input) : halting(kart.body, controls.input)};
    }
    if (course.countdown_ticks > 0 || is_held(race, kart.progress)) {
        lane_ = lane_goal_ = wander_ = course.offset();
        best_distance_ = kart.progress.distance;
        stalled_ticks_ = blocked_ticks_ = backing_ticks_ = 0;
        return controls;
    }
    if (course.speed > course.speed_max && !course.backing && !race.flies(kart_)) {
        // However slow it is already.
        controls.input.set(button::a, false);
    }
    if (const bool attentive = ++glances_ % lane_period == 0; attentive || !item_user_.is_idle()) {
        const Sight sight{race, state, kart_, objects_};
        item_user_.glance(sight, course, attentive, controls.input);
        lane_goal_ = attentive ? next_lane(sight, course) : lane_goal_;
    }
    lane_ = approach(lane_, lane_goal_, lane_rate);

    watch_for_blockage(course, arena != nullptr, state.tick);
    // Asked for on alternate glances, because only a fresh press counts.
    const bool hopeless = arena != nullptr ? roamer_.is_trapped() : is_hopeless(kart);
    controls.input.set(button::recover, hopeless && glances_ % 2 == 0);
    return controls;
}

// In an arena, karts that meet head-on and banks that are too steep block it too.
void Driver::watch_for_blockage(const Course& course, bool arena, std::uint32_t tick) {
    const Body& body = course.kart.body;
    const bool touching = body.touching_wall || (arena && body.touching_kart);
    const bool blocked = touching ? course.speed < 0.05_fx : arena && course.speed < 0.025_fx;
    if (backing_ticks_ > 0) {
        backing_ticks_ -= glance_ticks;
    } else if (!blocked) {
        blocked_ticks_ = std::max(blocked_ticks_ - glance_ticks, 0);
    } else if (blocked_ticks_ += glance_ticks; blocked_ticks_ > blocked_ticks_max) {
        blocked_ticks_ = 0;
        backing_ticks_ = backing_ticks;
        if (arena) {
            roamer_.note_blockage(course.race.track(), body, tick);
        }
    }
}

void Driver::choose_route(const Race& race, const RacingLine& line, const KartState& kart) {
    const Driveline& driveline = race.track().driveline();
    const Place place = kart.progress.place;
    const auto path = static_cast<std::size_t>(
        std::ranges::upper_bound(driveline.paths(), place.segment, {}, &Driveline::Path::end) -
        driveline.paths().begin());
    if (route_lap_ != place.lap) {
        route_lap_ = place.lap;
        const auto drawn =
            static_cast<std::size_t>(random_.between(0, static_cast<std::int64_t>(line.route_count()) - 1));
        route_ = line.is_advisable(drawn) && path == 0 ? drawn : path;
        return;
    }
    // Pushed or recovered onto another path, it carries on along that one.
    const std::span<const LinePoint> points = line.route(route_);
    const LinePoint& point = points[std::min(point_, points.size() - 1)];
    const Fixed reach = max(point.room_left, point.room_right) + 6_fx;
    if (is_held(race, kart.progress) ||
        squared_length(kart.body.position - point.position) > squared_length({reach, {}, {}})) {
        route_ = path;
    }
}

void Driver::locate(const Race& race, const RacingLine& line, const KartState& kart) {
    const Driveline& driveline = race.track().driveline();
    const Place place = kart.progress.place;
    const std::size_t previous_route = route_;
    if (line.route_count() > 1) {
        choose_route(race, line, kart);
    }
    const std::span<const LinePoint> points = line.route(route_);
    const Fixed lap_distance = kart.progress.distance - driveline.lap_length() * place.lap;
    const auto next = [&] { return LineOrder{points.size(), line.is_open()}.after(point_); };
    const auto far_off = [&] {
        const Fixed gap = abs(points[point_].lap_distance - lap_distance);
        return (line.is_open() ? gap : min(gap, driveline.lap_length() - gap)) > 12_fx;
    };
    if (route_ != previous_route || point_ >= points.size() || far_off()) {
        const auto after =
            std::ranges::upper_bound(points, lap_distance - 6_fx, {}, &LinePoint::lap_distance);
        point_ = static_cast<std::size_t>(std::max<std::ptrdiff_t>(after - points.begin() - 1, 0));
    }
    for (int step = 0; step < 8 && project(flat(kart.body.position - points[next()].position),
                                           points[next()].direction) >= Fixed{};
         ++step) {
        point_ = next();
    }
}

// Driving the same way would repeat the fall, so from the second fall on it tries other lanes and paces.
void Driver::learn_from_respawns(const KartState& kart) {
    const Progress& progress = kart.progress;
    if (progress.respawns != respawns_) {
        if (respawns_ != 0 && progress.distance < trouble_end_) {
            attempt_ = {random_.between(-5_fx, 5_fx), min(random_.between(0.3_fx, 1.7_fx), 1_fx)};
        }
        respawns_ = progress.respawns;
        trouble_end_ = furthest_distance_ + 20_fx;
    } else if (progress.distance > trouble_end_) {
        attempt_.reset();
    }
    furthest_distance_ = max(furthest_distance_, progress.distance);
}

Fixed Driver::next_lane(const Sight& sight, const Course& course) {
    if (course.kart.tally.eliminated()) {
        return attempt_ ? attempt_->lane : min(verge_lane, course.ahead(0).room_right * 0.7_fx);
    }
    if (abs(wander_) > wander_max(skill_)) {
        wander_ = approach(wander_, {}, 0.22_fx);
    } else if (random_.chance(1, 11)) {
        wander_ = random_.between(-wander_max(skill_), wander_max(skill_));
    }
    const bool chasing = roamer_.is_chasing();
    const LaneChoice choice = choose_lane(sight, course,
                                          {.skill = skill_,
                                           .previous = lane_goal_,
                                           .usual = attempt_  ? attempt_->lane
                                                    : chasing ? Fixed{}
                                                              : wander_,
                                           .fetches = !attempt_ && !chasing,
                                           .passes = !chasing,
                                           .box_awaited = item_user_.box_awaited()});
    if (choice.box) {
        item_user_.note_box(*choice.box);
    }
    return choice.lane;
}

bool Driver::is_hopeless(const KartState& kart) {
    if (kart.progress.distance > best_distance_ + 2_fx || kart.progress.distance < best_distance_ - 100_fx) {
        best_distance_ = kart.progress.distance;
        stalled_ticks_ = 0;
    }
    stalled_ticks_ += glance_ticks;
    return stalled_ticks_ > stalled_ticks_max;
}

}  // namespace kartstep
