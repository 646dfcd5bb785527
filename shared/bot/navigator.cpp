#include "bot/navigator.hpp"

#include <algorithm>

namespace kartstep {
namespace {

/// Ticks between plans, at the least.
constexpr std::uint32_t plan_period = 8;
/// Metres of clearance that neither a cut corner nor a lane uses.
constexpr Fixed way_margin = 2.5_fx;
constexpr int way_smoothing_rounds = 24;
/// Radians a metre. A sharper bend is a kink of the grid, for which no kart should all but stop.
constexpr Fixed way_curvature_max = 0.18_fx;
/// Metres a tick at which a kart may meet anything: enough to steer, and to climb.
constexpr Fixed crawl_speed = 0.15_fx;
/// And at which it may pass where there is no room to spare.
constexpr Fixed narrows_speed = 0.35_fx;
/// The free run that a kart needs, in ticks at its speed.
constexpr int stopping_ticks = 30;
constexpr Fixed trail_spacing = 3_fx;
constexpr std::uint32_t retreat_ticks_max = 3 * ticks_per_second;
constexpr std::size_t snags_max = 4;
/// Metres from which it drives straight at a goal that is in the open.
constexpr Fixed charge_reach = 40_fx;
/// Metres across the circle in which a slow kart turns, about.
constexpr Fixed turning_width = 9_fx;
/// Radians a tick that any kart can turn.
constexpr Fixed charge_turn = 0.03_fx;

/// Rounds a way's corners, as far as each node's clearance allows.
void smooth_way(const ArenaMap& map, std::span<const ArenaMap::Index> way, std::span<LinePoint> line) {
    const auto node = [&](std::size_t i) -> const ArenaMap::Node& { return map.nodes()[way[i]]; };
    for (int round = 0; round < way_smoothing_rounds; ++round) {
        for (std::size_t i = 1; i + 1 < way.size(); ++i) {
            const Vec2 middle = flat(line[i - 1].position + line[i + 1].position) / 2;
            const Vec2 shift =
                limited(middle - flat(node(i).ground), max(node(i).clearance - way_margin, 0.6_fx));
            line[i].position = node(i).ground + at_height(shift, {});
        }
    }
    for (std::size_t i = 0; i < way.size(); ++i) {
        const Fixed used = length(line[i].position - node(i).ground);
        line[i].room_left = line[i].room_right =
            std::max({node(i).clearance - way_margin - used, node(i).clearance / 4, Fixed{}});
    }
}

}  // namespace

void Navigator::head_for(const Track& track, const ArenaMap& map, const Body& body, Vec3 goal,
                         std::uint32_t tick, bool through) {
    const auto catch_up = [&] {
        for (int step = 0; step < 8 && point_ + 1 < line_.size(); ++step, ++point_) {
            const LinePoint& next = line_[point_ + 1];
            if (dot(flat(body.position - next.position), next.direction) < Fixed{}) {
                break;
            }
        }
    };
    const ArenaMap::Index at = map.nearest(track, body.position);
    off_map_ = !map.is_in_play(track, body.position, at);
    catch_up();
    if (const Fixed moved = length(body.position - trail_[0]); line_.empty() || moved > trail_spacing * 4) {
        trail_ = {body.position, body.position - at_height(direction(body.heading) * trail_spacing, {})};
    } else if (moved > trail_spacing) {
        trail_ = {body.position, trail_[0]};
    }
    const bool was_charging = charging_ && !retreating_;
    charging_ = through && !retreating_ && !off_map_ && charge(track, map, body, at, goal);
    if (!charging_ && (was_charging || is_outdated(body, goal, tick))) {
        goal_ = goal;
        plan_tick_ = tick;
        plan(track, map, body, at);
    }
    limit_speed(map, body, at);
    if (charging_) {
        // No faster than it can turn onto the goal.
        const Vec2 offset = flat(goal - body.position);
        const Vec2 nose = direction(body.heading);
        const Fixed sine = dot(nose, offset) < Fixed{} ? 1_fx : abs(cross(nose, normalized(offset)));
        speed_max_ =
            min(speed_max_, max(length(offset) * charge_turn / max(sine * 2, 0.01_fx), crawl_speed * 2));
    }
}

void Navigator::retreat(const Track& track, const Body& body, std::uint32_t tick) {
    if (snags_.size() == snags_max) {
        snags_.erase(snags_.begin());
    }
    snags_.push_back(body.position + at_height(direction(body.heading), {}));
    retreating_ = true;
    plan_tick_ = tick;
    // Another kart will have moved by the time that this one has backed off.
    if (!body.touching_kart) {
        aim_straight(body, trail_[1]);
        lay_line(track);
    }
}

Fixed Navigator::distance_to(Vec3 goal) const {
    return line_.empty() || retreating_
               ? world_extent
               : line_.back().lap_distance - line_[point_].lap_distance + length(goal - goal_);
}

bool Navigator::is_outdated(const Body& body, Vec3 goal, std::uint32_t tick) const {
    if (line_.empty()) {
        return true;
    }
    // After a jump back in time this wraps, and so is long.
    const std::uint32_t age = tick - plan_tick_;
    if (age < plan_period) {
        return false;
    }
    const LinePoint& here = line_[point_];
    if (retreating_) {
        return age > retreat_ticks_max || length(flat(body.position - snags_.back())) > trail_spacing + 1_fx;
    }
    const Vec3 offset = body.position - here.position;
    const bool astray =
        length(flat(offset)) > here.room_left + 3_fx || (body.grounded() && abs(offset.y) > 3_fx);
    const bool held_up = age > ticks_per_second && body.touching_wall;
    // The further off a goal is, the less its moves matter.
    return astray || held_up || length(goal - goal_) > 0.5_fx + distance_to(goal_) / 8;
}

void Navigator::plan(const Track& track, const ArenaMap& map, const Body& body, ArenaMap::Index from) {
    const std::span<const ArenaMap::Index> way =
        from == ArenaMap::none ? std::span<const ArenaMap::Index>{}
                               : map.way(track, from, direction(body.heading), goal_, snags_, search_);
    retreating_ = false;
    if (way.size() < 2) {
        // It is off the map, or as near as the map leads.
        aim_straight(body, goal_);
    } else {
        line_.assign(way.size(), {});
        for (std::size_t i = 0; i < way.size(); ++i) {
            line_[i].position = map.nodes()[way[i]].ground;
        }
        smooth_way(map, way, line_);
    }
    lay_line(track);
}

bool Navigator::charge(const Track& track, const ArenaMap& map, const Body& body, ArenaMap::Index from,
                       Vec3 goal) {
    const Vec3 offset = goal - body.position;
    const Fixed gap = length(flat(offset));
    if (gap > charge_reach || abs(offset.y) > 2_fx + gap / 8) {
        return false;
    }
    // Turning at once for what is close beside or behind it would only take it round and round.
    const Vec2 nose = direction(body.heading);
    const Vec2 toward = normalized(flat(offset));
    const bool runs_on = gap < turning_width * abs(cross(nose, toward)) || gap < 0.5_fx;
    const Vec2 onward = runs_on ? nose : toward;
    const Fixed run = runs_on ? turning_width : gap - ArenaMap::spacing;
    if (map.free_run(from, onward, run) < run) {
        return false;
    }
    goal_ = goal;
    aim_straight(body, body.position + at_height(onward * charge_reach, {}));
    for (LinePoint& point : line_) {
        point.room_left = point.room_right = clamp(map.nodes()[from].clearance - way_margin, {}, 4_fx);
    }
    lay_line(track);
    return true;
}

void Navigator::aim_straight(const Body& body, Vec3 at) {
    const Vec2 toward = flat(at - body.position);
    line_.assign(2, {});
    line_[0].position = body.position - Vec3{{}, ride_height, {}};
    line_[1].position = line_[0].position +
                        at_height(toward == Vec2{} ? direction(body.heading) : limited(toward, 12_fx), {});
}

/// Works out all else from the points' positions.
void Navigator::lay_line(const Track& track) {
    point_ = 0;
    measure_line(line_, true);
    Fixed distance;
    for (LinePoint& point : line_) {
        const Column column = track.floors().probe(point.position + Vec3{{}, ride_height * 2, {}});
        if (column.floor > point.position.y - ride_height * 2) {
            point.position.y = column.floor;
            point.material = column.material;
        }
        point.curvature = clamp(point.curvature, -way_curvature_max, way_curvature_max);
        point.lap_distance = distance;
        distance += point.spacing;
    }
    complete_line(track, line_, true, flight_rooms_);
}

// The line's bends tell a pilot when to slow only while the kart is on the line and facing along it.
void Navigator::limit_speed(const ArenaMap& map, const Body& body, ArenaMap::Index at) {
    speed_max_ = crawl_speed * 2;
    if (at == ArenaMap::none) {
        return;
    }
    const Vec2 nose = direction(body.heading);
    Fixed room = map.free_run(at, normalized(body.travel + nose * 0.05_fx), 60_fx);
    if (dot(nose, line_[point_].direction) < 0.5_fx) {
        room = clamp(map.nodes()[at].clearance, {}, room);
    }
    speed_max_ = crawl_speed + room / stopping_ticks;
    // The faster a kart, the further it strays, so it slows for narrows too.
    for (std::size_t i = point_; i < std::min(point_ + 24, line_.size()); i += 2) {
        const Fixed metres = line_[i].lap_distance - line_[point_].lap_distance;
        speed_max_ = min(speed_max_, narrows_speed + line_[i].room_left / 4 + metres / (2 * stopping_ticks));
    }
}

}  // namespace kartstep
