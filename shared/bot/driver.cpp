#include "bot/driver.hpp"

#include <algorithm>

#include "bot/lanes.hpp"
#include "math/inlining.hpp"
#include "race/progress.hpp"

namespace kartstep {
namespace {

constexpr int glance_ticks = Course::glance_ticks;
/// Glances between decisions about the lane.
constexpr std::uint32_t lane_period = 4;
/// Metres of lane changed between glances, or twice that on the fast line, which has room on only one side.
constexpr Fixed lane_rate = 0.2_fx * glance_ticks;
/// Metres from the line at which an eliminated kart drives, if the road is that wide.
constexpr Fixed verge_lane = 8_fx;
/// Metres by which it runs wide, if the road has room.
constexpr Fixed wide_lane = 6_fx;
constexpr int blocked_ticks_max = 25;
constexpr int backing_ticks = 30;
constexpr int stalled_ticks_max = 6 * ticks_per_second;

/// The lane of a bot that would keep to `lane`. One whose mind is elsewhere runs wide, which opens the door.
Fixed kept_lane(const Course& course, Fixed lane) {
    const LinePoint& soon = course.ahead(8);
    if (!course.style.overlooks || soon.before_gap || max(soon.room_left, soon.room_right) < wide_lane) {
        return lane;
    }
    return soon.room_right > soon.room_left ? min(soon.room_right * 0.7_fx, wide_lane)
                                            : -min(soon.room_left * 0.7_fx, wide_lane);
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
    return to_string(skill) + " bot";
}

Driver::Driver(const Race& race, std::size_t kart, BotSkill skill)
    : kart_{kart},
      novice_{is_beginner(skill)},
      random_{race.setup().seed, kart},
      form_{skill, random_},
      item_user_{novice_} {
    objects_.reserve(GameObject::count_max);
}

KARTSTEP_FLATTEN Controls Driver::glance(const Race& race, const RacingLine& line, const RaceState& state) {
    const KartState& kart = state.karts[kart_];
    const ArenaMap* const arena = line.arena();
    form_.update(state.tick, random_);
    Style style = form_.style();
    Fixed fall_metres;
    if (arena != nullptr) {
        roamer_.glance({race, state, kart_, objects_}, *arena, random_);
        style.plans = style.bold = style.fast_line = style.overlooks = false;
        style.daring = min(style.daring, 0.9_fx);
    } else {
        locate(race, line, kart);
        falls_.watch(race, kart.progress);
        fall_metres = falls_.metres_left(race, kart.progress);
        // There it pays attention. The fast line has the zippers that a jump may need.
        if (fall_metres > Fixed{}) {
            style.plans = style.fast_line = true;
            style.overlooks = false;
            style.pace = 1_fx;
            style.wander = {};
        }
        change_line(line, style.fast_line);
    }
    const Navigator& navigator = roamer_.navigator();
    const bool run_is_over = kart.is_out() && line.is_open();
    // A drift cannot be aimed.
    style.drifts = style.drifts && !roamer_.is_chasing();
    const std::uint32_t start_tick = race.setup().countdown_ticks;
    Course course{.kart = kart,
                  .race = race,
                  .kart_index = kart_,
                  .line = arena != nullptr ? navigator.line() : points_of(line),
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
    const bool waits = course.countdown_ticks > 0 || is_held(race, kart.progress);
    const bool plans = style.plans && !waits && !course.backing && !kart.is_out();
    if (plans && planner_.is_due(state.tick)) {
        planner_.plan({race, state, kart_, objects_}, course, lane_goal_, fall_metres, random_);
    }
    if (plans) {
        planner_.choice().apply(course, lane_goal_);
    }
    Controls controls = pilot(course);

    if (run_is_over) {
        return {race.flies(kart_) ? landing(course, controls.input) : halting(kart.body, controls.input)};
    }
    if (waits) {
        // A bold bot dives for the line, and any other eases over.
        wander_ = style.bold ? Fixed{} : course.offset();
        lane_ = lane_goal_ = kept_lane(course, wander_);
        best_distance_ = kart.progress.distance;
        stalled_ticks_ = blocked_ticks_ = backing_ticks_ = 0;
        return controls;
    }
    if (arena != nullptr && course.speed > course.speed_max && !course.backing && !race.flies(kart_)) {
        // However slow it is already.
        controls.input.set(button::a, false);
    }
    if (const bool attentive = ++glances_ % lane_period == 0; attentive || !item_user_.is_idle()) {
        const Sight sight{race, state, kart_, objects_};
        item_user_.glance(sight, course, attentive, controls.input);
        lane_goal_ = attentive ? next_lane(sight, course) : lane_goal_;
    }
    lane_ = plans ? course.lane : approach(lane_, lane_goal_, style.fast_line ? lane_rate * 2 : lane_rate);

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
    const std::span<const LinePoint> points = points_of(line);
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
    const std::span<const LinePoint> points = points_of(line);
    const Fixed lap_distance = kart.progress.distance - driveline.lap_length() * place.lap;
    const auto far_off = [&] {
        const Fixed gap = abs(points[point_].lap_distance - lap_distance);
        return (line.is_open() ? gap : min(gap, driveline.lap_length() - gap)) > 12_fx;
    };
    if (route_ != previous_route || point_ >= points.size() || far_off()) {
        const auto after =
            std::ranges::upper_bound(points, lap_distance - 6_fx, {}, &LinePoint::lap_distance);
        point_ = static_cast<std::size_t>(std::max<std::ptrdiff_t>(after - points.begin() - 1, 0));
    }
    point_ = point_passed(points, line.is_open(), point_, kart.body.position);
}

std::span<const LinePoint> Driver::points_of(const RacingLine& line) const {
    return on_fast_line_ ? line.fast_route(route_) : line.route(route_);
}

// It stays where it is on the road, and then eases over.
void Driver::change_line(const RacingLine& line, bool fast) {
    if (fast == on_fast_line_) {
        return;
    }
    const Vec3 before = points_of(line)[point_].position;
    on_fast_line_ = fast;
    const LinePoint& point = points_of(line)[point_];
    lane_ += dot(flat(before - point.position), right_of(point.direction));
}

Fixed Driver::next_lane(const Sight& sight, const Course& course) {
    if (course.kart.tally.eliminated()) {
        return min(verge_lane, course.ahead(0).room_right * 0.7_fx);
    }
    if (const Fixed most = course.style.wander; abs(wander_) > most) {
        wander_ = approach(wander_, {}, course.style.fast_line ? 1_fx : 0.3_fx);
    } else if (random_.chance(1, 8)) {
        wander_ = random_.between(-most, most);
    }
    const bool chasing = roamer_.is_chasing();
    const LaneChoice choice = choose_lane(sight, course,
                                          {.novice = novice_,
                                           .previous = lane_goal_,
                                           .usual = chasing ? Fixed{} : kept_lane(course, wander_),
                                           .fetches = !course.style.overlooks && !chasing,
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
