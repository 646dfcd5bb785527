#include "track/sweep.hpp"

#include <algorithm>

namespace kartstep {
namespace {

constexpr Fixed sweep_stride = 0.7_fx;
/// Metres that the steepest floor rises in a metre.
constexpr Fixed floor_slope_max = 1.2_fx;
/// Metres by which a floor or a ceiling may move a sphere in a stride, which keeps that within the walls'
/// reach.
constexpr Fixed sweep_rise_max = 1.2_fx;
static_assert(sweep_stride * 2 < Walls::reach && sweep_radius_max < Walls::reach);
constexpr std::uint64_t sweep_stride_work = 40;

Vec3 within_world(Vec3 point) {
    const auto within = [](Fixed metres) {
        return clamp(metres, -world_extent - 20_fx, world_extent + 20_fx);
    };
    return {within(point.x), within(point.y), within(point.z)};
}

struct Strides {
    Vec3 each;
    std::int64_t count = 1;

    Strides(Vec3 way, Fixed limit) {
        way = within_world(way / 4) * 4_fx;
        const Fixed metres = length(way);
        count = (min(metres, limit) / sweep_stride).floor() + 1;
        each = (metres > limit ? normalized(way) * limit : way) / count;
    }
};

bool passes_a_wall(const Walls& walls, Vec3 from, Vec3 to, Work& work) {
    return walls.blocks(walls.near(from), from, to, work);
}

/// Out of the wall that a stride runs into, if any.
std::optional<Vec2> wall_in_way(const Walls& walls, Vec3 from, Vec3 to, Fixed radius, Work& work) {
    if (walls.are_beyond_reach(to, work)) {
        return std::nullopt;
    }
    const Vec2 onward = flat(to - from);
    if (passes_a_wall(walls, from, to, work)) {
        const std::optional<WallTouch> near =
            walls.deepest_touch(walls.near(from), from, sweep_radius_max, work);
        return near && dot(flat(near->normal), onward) <= Fixed{} ? normalized(flat(near->normal))
                                                                  : -normalized(onward);
    }
    // An edge well under or over the centre is a kerb or a beam, which it passes.
    const std::optional<WallTouch> touch = walls.deepest_touch(walls.near(to), to, radius, work);
    if (touch && abs(touch->normal.y) < floor_normal_min && dot(flat(touch->normal), onward) < Fixed{}) {
        return normalized(flat(touch->normal));
    }
    return std::nullopt;
}

/// The most that a floor rises or falls along a way.
Fixed floor_change_max(Vec3 way) {
    return length(flat(way)) * floor_slope_max + 0.001_fx;
}

/// Whether a floor may be under one end of a way and over the other. In a narrow slot it says yes in error.
bool crosses_floor(const Column& start, const Column& end, Fixed change_max) {
    return end.ceiling <= start.floor + change_max || end.floor >= start.ceiling - change_max;
}

/// A height near `y` that is still between the column's floor and its ceiling when both have changed.
Fixed height_between(const Column& column, Fixed y, Fixed change_max) {
    const Fixed margin = min(change_max, (column.ceiling - column.floor) / 2);
    return clamp(y, column.floor + margin, column.ceiling - margin);
}

/// The start of the first blocked part of a stride. Halving finds it, and also clears a narrow slot.
// NOLINTNEXTLINE(misc-no-recursion): `halvings` bounds it.
std::optional<Vec3> first_block(const Track& track, Vec3 from, Vec3 to, int halvings, Work& work) {
    work.add(sweep_stride_work);
    if (!passes_a_wall(track.walls(), from, to, work) &&
        !crosses_floor(track.floors().probe(from, work), track.floors().probe(to, work),
                       floor_change_max(to - from))) {
        return std::nullopt;
    }
    if (halvings == 0) {
        return from;
    }
    const Vec3 middle = (from + to) / 2;
    const std::optional<Vec3> early = first_block(track, from, middle, halvings - 1, work);
    return early ? early : first_block(track, middle, to, halvings - 1, work);
}

}  // namespace

SphereMove sweep_sphere(const Track& track, Vec3 from, Vec3 travel, Fixed radius, Work& work) {
    radius = clamp(radius, sweep_radius_min, sweep_radius_max);
    const Strides strides{travel, sweep_length_max};
    const Fixed change_max = floor_change_max(strides.each);
    SphereMove move{within_world(from)};
    Column here = track.floors().probe(move.position, work);
    for (std::int64_t done = 0; done < strides.count; ++done) {
        work.add(sweep_stride_work);
        const Fixed y = move.position.y;
        Vec3 to = move.position + strides.each;
        const Column column =
            track.floors().probe(at_height(flat(to), height_between(here, y, change_max)), work);
        const bool under_ceiling = to.y > column.ceiling - radius;
        const bool on_floor = to.y <= column.floor + radius;
        to.y = clamp(min(max(to.y, column.floor + radius), column.ceiling - radius), y - sweep_rise_max,
                     y + sweep_rise_max);
        const bool squeezed = column.ceiling - column.floor < radius * 2 || to.y <= column.floor ||
                              to.y >= column.ceiling || crosses_floor(here, column, change_max);
        move.wall_normal = squeezed ? -normalized(flat(strides.each))
                                    : wall_in_way(track.walls(), move.position, to, radius, work);
        if (move.wall_normal) {
            break;
        }
        here = column;
        move.position = to;
        move.on_floor = on_floor;
        move.under_ceiling = under_ceiling;
        move.lost |= on_floor && track.data().materials[column.material].rescue;
    }
    const Vec3 end = move.position;
    move.lost |= end.y < track.lowest_height() || std::max({abs(end.x), end.y, abs(end.z)}) > world_extent;
    move.position = within_world(end);
    return move;
}

std::optional<Vec3> cast_ray(const Track& track, Vec3 from, Vec3 to, Work& work) {
    Vec3 start = within_world(from);
    const Strides strides{within_world(to) - start, ray_length_max};
    for (std::int64_t done = 0; done < strides.count; ++done, start += strides.each) {
        if (const std::optional<Vec3> block = first_block(track, start, start + strides.each, 7, work)) {
            return block;
        }
    }
    return std::nullopt;
}

}  // namespace kartstep
