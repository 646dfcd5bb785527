#include "bot/rehearsal.hpp"

#include <algorithm>

#include "bot/solo_step.hpp"
#include "math/inlining.hpp"
#include "race/classic_rules.hpp"

namespace kartstep {
namespace {

constexpr int rehearsed_ticks_max = 10 * ticks_per_second;
/// Metres beside the clear road, or under it, at which a kart is as good as lost.
constexpr Fixed lost_metres = 9_fx;
/// Metres beside the clear road that are still safe.
constexpr Fixed verge_metres = 1.5_fx;

// What things are worth, in metres of progress.
constexpr Fixed collectible_worth = 5_fx;
constexpr Fixed box_worth = 12_fx;
constexpr Fixed danger_cost = 25_fx;
constexpr Fixed contact_cost = 3_fx;
constexpr Fixed crash_cost = 15_fx;
constexpr Fixed fall_cost = 1000_fx;
constexpr Fixed boost_worth = 4_fx;
constexpr Fixed charge_worth = 1.6_fx;
constexpr Fixed heat_cost = 60_fx;
/// Ticks for which a kart is taken to keep the speed that it ends with.
constexpr Fixed carry_ticks = 12_fx;

/// Metres by which a lane is outside the clear road.
Fixed beyond_road(const LinePoint& point, Fixed lane) {
    return max(max(lane - point.room_right, -lane - point.room_left), {});
}

/// Metres by which the kart is past its point of the line.
Fixed passed_metres(const Course& course) {
    return dot(flat(course.kart.body.position - course.ahead(0).position), course.ahead(0).direction);
}

/// What a kart's speed, aim and boosts are worth at the end.
Fixed prospects(const Course& course) {
    const Vec2 travel = course.kart.body.travel;
    const LinePoint& here = course.ahead(0);
    const Fixed heading_for = course.offset() + dot(travel, right_of(here.direction)) * 6;
    const Readout shown = readout(course.race.vehicle(course.kart_index).tuning, course.kart.model);
    return dot(travel, course.in(course.speed * 4).direction) * carry_ticks - beyond_road(here, heading_for) +
           (shown.boosting ? boost_worth : Fixed{}) + (shown.drift != 0 ? 0.5_fx : Fixed{}) +
           charge_worth * (shown.drift_charge * shown.drift_charge) - shown.heat * heat_cost -
           (shown.spinning ? danger_cost : Fixed{});
}

}  // namespace

Stakes::Stakes(const Sight& sight, const Course& course, int ticks) {
    const Vec3 down{{}, -ride_height, {}};
    const Fixed range = (course.speed + 0.3_fx) * ticks;
    for (const GameObject& object : sight.objects({flat(course.in(range / 2).position), range / 2 + 4_fx})) {
        const bool danger = sight.can_hit_it(object) && object.target != sight.kart;
        if (danger || (sight.wants(object) && !course.style.overlooks)) {
            const Fixed worth = sight.role_of(object) == Role::item_box ? box_worth : collectible_worth;
            // A rehearsal is never quite what happens.
            const Fixed margin = danger ? 0.5_fx : -0.3_fx;
            add(course, {object.position + down, flat(object.travel),
                         max(sight.kinds[object.kind].radius + margin, {}), danger ? -danger_cost : worth,
                         object.travel == Vec3{} ? rehearsed_ticks_max : 30});
        }
    }
    for (std::size_t other = 0; sight.race.setup().kart_contacts && other < sight.race.kart_count();
         ++other) {
        const KartState& kart = sight.state.karts[other];
        const Vec3 offset = kart.body.position - course.kart.body.position;
        if (other != sight.kart && !kart.is_out() && max(abs(offset.x), abs(offset.z)) < course.speed * 8) {
            add(course, {kart.body.position + down, kart.body.travel, kart_radius * 2, -contact_cost, 12});
        }
    }
}

void Stakes::add(const Course& course, const Stake& stake) {
    const auto ahead = [&](const Stake& one) {
        return dot(flat(one.ground - course.kart.body.position), course.ahead(0).direction);
    };
    if (ahead(stake) < Fixed{}) {
        return;
    }
    if (count_ < stakes_.size()) {
        stakes_[count_++] = stake;
    } else if (Stake& furthest = *std::ranges::max_element(stakes_, {}, ahead);
               ahead(stake) < ahead(furthest)) {
        furthest = stake;
    }
}

Fixed Stakes::collect(const Body& body, int ticks) {
    Fixed worth;
    for (std::size_t i = count_; i-- > 0;) {
        Stake& stake = stakes_[i];
        stake.ground += at_height(stake.travel, {});
        const bool met = passed_over(body, stake.ground, stake.radius);
        worth += met ? stake.worth : Fixed{};
        if (met || ticks >= stake.ticks) {
            stake = stakes_[--count_];
        }
    }
    return worth;
}

Rehearsal rehearse(const Course& start, Stakes stakes, Horizon horizon) {
    KartState kart = start.kart;
    Course course{kart,        start.race,  start.kart_index, start.line, start.point,
                  start.lane,  start.speed, start.tick,       0,          false,
                  start.style, start.open,  start.speed_max};
    const bool flies = course.race.flies(course.kart_index);
    Fixed metres = -passed_metres(course);
    Fixed gains;
    Rehearsal result;
    while (result.ticks < horizon.ticks || metres < horizon.metres || !(flies || kart.body.grounded())) {
        Controls controls = pilot(course);
        bool lost = result.ticks >= rehearsed_ticks_max;
        for (int held = 0; held < Course::glance_ticks; ++held) {
            const TrackContact contact = step_solo(course.race, course.kart_index, kart, controls.input);
            controls.input.set(controls.tapped, false);
            const Fixed worth =
                stakes.collect(kart.body, ++result.ticks) - (contact.crashed ? crash_cost : Fixed{});
            gains += worth;
            result.troubled |= worth < -contact_cost;
            lost |= contact.rescue;
        }
        for (const std::size_t point =
                 point_passed(course.line, course.open, course.point, kart.body.position);
             course.point != point;
             course.point = LineOrder{course.line.size(), course.open}.after(course.point)) {
            metres += course.ahead(0).spacing;
        }
        course.speed = length(kart.body.travel);
        course.tick += Course::glance_ticks;

        // Inside a wall there is ground, and the rehearsal shows what that costs.
        const Fixed offset = course.offset();
        const bool walled_in = abs(offset) < course.ahead(0).walls[offset < Fixed{} ? 0 : 1] + 1_fx;
        const Fixed astray = walled_in ? Fixed{} : beyond_road(course.ahead(0), offset);
        if (lost || astray > lost_metres || kart.body.position.y < course.ahead(0).position.y - lost_metres) {
            return {metres - fall_cost, true, result.ticks};
        }
        gains -= max(astray - verge_metres, {}) * 0.3_fx;
        result.troubled |= astray > verge_metres * 2;
        if (course.open && course.point + 1 == course.line.size()) {
            break;
        }
    }
    result.merit =
        (metres + passed_metres(course)) * horizon.ticks / result.ticks + gains + prospects(course);
    return result;
}

}  // namespace kartstep
