#include <algorithm>
#include <optional>

#include "bot/pilot.hpp"

namespace kartstep {
namespace {

/// Metres that a wall-riding kart keeps from the wall between bursts, and aims beyond it to get one.
constexpr Fixed standoff = 0.7_fx;
constexpr Fixed lunge = 0.6_fx;

/// The point to run at to follow the nearer wall, if it goes on and the road is straight enough.
std::optional<Vec2> wall_target(const momentum::State& state, const Course& course, Fixed reach) {
    const LinePoint& target = course.in(reach);
    const LinePoint& later = course.in(reach * 2);
    const Fixed offset = course.offset();
    // A novice does not steer toward walls.
    const Fixed detour_max = course.style.tricks ? 14_fx : course.style.drifts ? 8_fx : 3_fx;
    std::optional<Fixed> best;
    for (const std::size_t side : {0U, 1U}) {
        const Fixed wall = target.walls[side];
        const bool continuous =
            wall != Fixed{} && later.walls[side] != Fixed{} && abs(later.walls[side] - wall) < reach / 2;
        const bool ready = state.rest_ticks < (course.style.plans ? 10 : 6) && state.contact_ticks == 0;
        const Fixed lane = (wall + (ready ? lunge : -standoff)) * (side == 0 ? -1 : 1);
        if (continuous && abs(lane - offset) < (best ? abs(*best - offset) : detour_max)) {
            best = lane;
        }
    }
    if (!best || target.before_gap ||
        course.sharpest(reach * 2) > (course.style.plans ? 0.07_fx : 0.045_fx)) {
        return std::nullopt;
    }
    const Fixed lane = approach(offset, *best, reach * 0.35_fx);
    return flat(target.position) + right_of(target.direction) * lane;
}

}  // namespace

Controls pilot(const momentum::Tuning& tuning, const momentum::State& state, const Course& course) {
    const Vec2 nose = direction(course.kart.body.heading);
    const Fixed speed = std::max(course.speed, 0.3_fx);
    const Fixed reach = 4_fx + speed * 6;
    const Fixed full_turn = radians_per_tick(tuning.turn_rate);
    Fixed curvature = course.curvature_to_lane(nose, reach, speed);
    const std::optional<Vec2> target = dot(nose, course.ahead(0).direction) > 0.7_fx && !course.backing
                                           ? wall_target(state, course, reach)
                                           : std::nullopt;
    if (target) {
        const Vec2 aim = limited(*target - flat(course.kart.body.position), 100_fx);
        curvature = cross(nose, aim) * 2 / std::max(dot(aim, aim), 1_fx);
    }

    const Fixed turn_limit = full_turn * course.style.daring;
    const bool slowing =
        course.must_slow(tuning.braking / (ticks_per_second * ticks_per_second), turn_limit * turn_limit);
    Input input{.x = axis_from_share(-curvature * speed / full_turn)};
    input.set(button::a, !slowing);
    input.set(button::b, slowing);
    return {input};
}

}  // namespace kartstep
