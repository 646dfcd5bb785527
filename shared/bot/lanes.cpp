#include "bot/lanes.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

namespace kartstep {
namespace {

constexpr Fixed passing_gap = 2.2_fx;
/// Metres that it leaves its lane by for a slipstream, and to cover a rival.
constexpr Fixed tow_swerve = 3_fx;
constexpr Fixed cover_swerve = 1.5_fx;
/// It does not move across a rival that is fewer metres behind, or that gains more metres a tick.
constexpr Fixed cover_gap = 3_fx;
constexpr Fixed cover_closing = 0.12_fx;
/// Metres that it leaves between itself and a danger.
constexpr Fixed danger_margin = 1.4_fx;
/// It weighs this many, the nearest.
constexpr std::size_t dangers_max = 6;
/// Metres that it can move aside in each metre forward.
constexpr Fixed swerve_slope = 0.14_fx;
/// Ticks for which it trusts a danger to move as it does.
constexpr Fixed foresight_ticks = 40_fx;

/// The road ahead of one kart.
struct Road {
    const Course& course;
    Fixed lane_goal;

    struct Bearing {
        Fixed ahead;  ///< Metres.
        Fixed lane;   ///< Metres to the right of the line, where the thing is.
    };

    /// Where something is, if it is on the road within `range` metres ahead.
    [[nodiscard]] std::optional<Bearing> bearing_of(Vec3 position, Fixed range) const {
        const Vec3 offset = position - course.kart.body.position;
        if (abs(offset.x) > range || abs(offset.z) > range || abs(offset.y) > 4_fx) {
            return std::nullopt;
        }
        const Fixed ahead = project(flat(offset), course.ahead(0).direction);
        if (ahead < -kart_radius || ahead > range) {
            return std::nullopt;
        }
        const LinePoint& point = course.ahead(static_cast<std::size_t>((ahead / 2).floor() + 1));
        const Fixed lane = project(flat(position - point.position), right_of(point.direction));
        if (lane < -point.room_left - 2_fx || lane > point.room_right + 2_fx) {
            return std::nullopt;
        }
        return Bearing{ahead, lane};
    }

    /// The lane nearest to `lane` that clears an obstacle by `gap` and stays on the road.
    [[nodiscard]] Fixed around(Fixed lane, Bearing obstacle, Fixed gap) const {
        const LinePoint& point = course.ahead(static_cast<std::size_t>((obstacle.ahead / 2).floor() + 1));
        lane = clamp(lane, -point.room_left, point.room_right);
        // It keeps to the side that it is on or heading for, since crossing over would take it through the
        // obstacle. From right behind, it takes the inside of the bend.
        const Fixed inside = clamp(point.curvature * 40, -0.5_fx, 0.5_fx);
        const bool on_left = (course.offset() + lane_goal) / 2 - inside < obstacle.lane;
        if ((on_left ? obstacle.lane - lane : lane - obstacle.lane) >= gap) {
            return lane;
        }
        const bool left_fits = obstacle.lane - gap >= -point.room_left;
        const bool right_fits = obstacle.lane + gap <= point.room_right;
        const bool left = left_fits == right_fits ? on_left : left_fits;
        return left ? obstacle.lane - gap : obstacle.lane + gap;
    }
};

/// The lane of the nearest thing that is worth a small swerve.
LaneChoice lane_to_fetch(const Sight& sight, const Road& road, std::span<const GameObject> objects,
                         Fixed range, const LaneWish& wish) {
    LaneChoice choice{wish.usual, {}};
    for (const GameObject& object : objects) {
        if (!sight.wants(object) && object.kind != wish.box_awaited) {
            continue;
        }
        const Fixed radius = sight.kinds[object.kind].radius;
        const std::optional<Road::Bearing> bearing = road.bearing_of(object.position, range);
        if (bearing && abs(bearing->lane - road.course.lane) < radius + bearing->ahead / 6) {
            range = bearing->ahead;
            choice.lane = approach(bearing->lane, {}, radius / 2);
            choice.box = sight.role_of(object) == Role::item_box ? std::optional{object.kind} : std::nullopt;
        }
    }
    return choice;
}

bool gains_from_wakes(const Sight& sight) {
    return with_model(sight.race.vehicle(sight.kart).tuning,
                      []<class M>(M, const auto&) { return requires { M::drafts; }; });
}

/// Passes the karts that it is catching. If it is `free` to leave `lane`, it also takes a tow from a kart
/// ahead, and covers one that is creeping up behind.
Fixed race_karts(const Sight& sight, const Road& road, Fixed lane, bool free) {
    const Course& course = road.course;
    const Body& own = course.kart.body;
    const Vec2 onward = course.ahead(0).direction;
    const Fixed range = 4_fx + course.speed * 16;
    free = free && course.style.drifts && !sight.in_arena() && !course.ahead(0).before_gap;
    for (std::size_t index = 0; index < sight.race.kart_count(); ++index) {
        const KartState& other = sight.state.karts[index];
        const Vec3 offset = other.body.position - own.position;
        if (abs(offset.x) > range || abs(offset.z) > range || index == sight.kart || other.is_out()) {
            continue;
        }
        const Fixed ahead = project(flat(offset), onward);
        const Fixed closing = project(own.travel - other.body.travel, onward);
        const bool catching = ahead > -kart_radius && ahead < 3_fx + closing * 45;
        if (catching || (free && ahead > Fixed{} && course.style.tricks && gains_from_wakes(sight))) {
            const std::optional<Road::Bearing> bearing = road.bearing_of(other.body.position, range);
            if (bearing && catching) {
                lane = road.around(lane, *bearing, passing_gap);
                free = false;
            } else if (bearing && abs(bearing->lane - lane) < tow_swerve) {
                lane = bearing->lane;
                free = false;
            }
        } else if (free && ahead < -cover_gap && ahead > -cover_gap * 3 && closing < Fixed{} &&
                   closing > -cover_closing && abs(offset.y) < 2_fx && sight.is_rival(index)) {
            lane = approach(lane, course.offset() + project(flat(offset), right_of(onward)), cover_swerve);
            free = false;
        }
    }
    return lane;
}

/// Where a danger will be when the kart draws level with it. Nothing if they are parting.
std::optional<Vec3> meeting_place(const Course& course, const GameObject& danger) {
    if (flat(danger.travel) == Vec2{}) {
        return danger.position;
    }
    const Vec2 onward = course.ahead(0).direction;
    const Fixed gap = dot(flat(danger.position - course.kart.body.position), onward);
    const Fixed closing = dot(course.kart.body.travel - flat(danger.travel), onward);
    if (gap * closing <= Fixed{} || abs(gap) > abs(closing) * foresight_ticks) {
        return std::nullopt;
    }
    return danger.position + at_height(flat(danger.travel) * (gap / closing), {});
}

/// The lane beside a danger, or else `wanted`, that is least in harm's way and least out of its own.
Fixed round_dangers(const Sight& sight, const Road& road, std::span<const GameObject> objects, Fixed range,
                    Fixed wanted) {
    struct Danger {
        Road::Bearing bearing;
        Fixed gap;
    };
    std::array<Danger, dangers_max> room;
    std::size_t count = 0;
    for (const GameObject& object : objects) {
        // There is no dodging what is after it.
        const std::optional<Vec3> place = sight.can_hit_it(object) && object.target != sight.kart
                                              ? meeting_place(road.course, object)
                                              : std::nullopt;
        const std::optional<Road::Bearing> bearing = place ? road.bearing_of(*place, range) : std::nullopt;
        if (!bearing) {
            continue;
        }
        const Danger danger{*bearing, sight.kinds[object.kind].radius + danger_margin};
        const auto ahead = [](const Danger& one) { return one.bearing.ahead; };
        if (count < room.size()) {
            room[count++] = danger;
        } else if (Danger& furthest = *std::ranges::max_element(room, {}, ahead);
                   ahead(danger) < ahead(furthest)) {
            furthest = danger;
        }
    }
    if (count == 0) {
        return wanted;
    }

    const std::span<const Danger> dangers{room.data(), count};
    const Course& course = road.course;
    const Fixed offset = course.offset();
    const auto cost_of = [&](Fixed lane) {
        Fixed cost = abs(lane - wanted) / 4 + abs(lane - road.lane_goal) / 2;
        for (const auto& [bearing, gap] : dangers) {
            // It may not get to the lane in time, nor have room for it there.
            const LinePoint& point = course.in(bearing.ahead);
            const Fixed reached = approach(offset, clamp(lane, -point.room_left, point.room_right),
                                           max(bearing.ahead, {}) * swerve_slope);
            cost +=
                (max(gap - abs(reached - bearing.lane), {}) * 2 + max(gap - abs(lane - bearing.lane), {})) *
                3;
        }
        return cost;
    };
    Fixed best = wanted;
    Fixed least = cost_of(wanted);
    for (const auto& [bearing, gap] : dangers) {
        for (const Fixed lane : {bearing.lane - gap, bearing.lane + gap}) {
            if (const Fixed cost = cost_of(lane); cost < least) {
                best = lane;
                least = cost;
            }
        }
    }
    return best;
}

}  // namespace

LaneChoice choose_lane(const Sight& sight, const Course& course, const LaneWish& wish) {
    const Road road{course, wish.previous};
    const Fixed range = 8_fx + course.speed * 32;
    const std::span<const GameObject> objects = sight.objects(
        {flat(course.kart.body.position) + course.ahead(0).direction * (range / 2), range / 2 + 6_fx});
    LaneChoice choice = wish.fetches
                            ? lane_to_fetch(sight, road, objects, min(range, 20_fx + course.speed * 10), wish)
                            : LaneChoice{wish.usual, {}};
    if (wish.passes && sight.race.setup().kart_contacts) {
        choice.lane = race_karts(sight, road, choice.lane, choice.lane == wish.usual);
    }
    choice.lane = round_dangers(sight, road, objects, wish.novice ? range / 4 : range, choice.lane);
    return choice;
}

}  // namespace kartstep
