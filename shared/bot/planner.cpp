#include "bot/planner.hpp"

#include <algorithm>

#include "bot/rehearsal.hpp"
#include "math/inlining.hpp"

namespace kartstep {
namespace {

constexpr int replan_ticks = 16;
constexpr int horizon_ticks = 32;
/// Ticks that it may step for each that passes. This sets what a master costs.
constexpr int rehearsal_rate = 5;
/// Ticks that it keeps for trouble.
constexpr int reserve_ticks = 100;
constexpr std::int64_t saved_ticks_max = 1000;
/// Metres by which a variation must beat the one that it has, since every change unsettles the kart.
constexpr Fixed change_cost = 0.2_fx;

/// Changes one thing, or in trouble several.
Variation varied(Variation variation, const Course& course, bool troubled, bool fallen, Random& random) {
    const std::int64_t drawn = random.between(0, 9);
    const auto changes = [&](std::int64_t from, std::int64_t to) {
        return (drawn >= from && drawn < to) || (troubled && random.chance(1, 3));
    };
    if (changes(0, 5)) {
        const Fixed swerve = troubled ? 5_fx : 3_fx;
        const Fixed aside = random.between(-swerve, swerve);
        variation.lane = aside + (random.chance(1, 2) ? course.offset() : Fixed{});
    }
    if (changes(5, 8)) {
        variation.zeal = variation.zeal != 1_fx ? 1_fx : random.chance(1, 3) ? Fixed{} : 2.5_fx;
    }
    if (changes(8, 10)) {
        variation.careful = troubled && random.chance(1, 2);
        variation.daring = troubled ? random.between(0.5_fx, 1.3_fx) : random.between(0.8_fx, 1.8_fx);
    }
    if (fallen || (troubled && random.chance(1, 4))) {
        variation.speed_max = random.chance(1, 2) ? Course::no_speed_max : random.between(0.4_fx, 1.4_fx);
    }
    return variation;
}

}  // namespace

void Variation::apply(Course& course, Fixed wanted_lane) const {
    course.lane = lane.value_or(wanted_lane);
    course.style.zeal = zeal;
    course.style.daring *= daring;
    course.style.bold = course.style.bold && !careful;
    course.speed_max = min(course.speed_max, speed_max);
}

// After a jump back in time the difference wraps, and so is long.
bool Planner::is_due(std::uint32_t tick) const {
    const std::int64_t passed = tick - plan_tick_;
    return passed >= replan_ticks && saved_ticks_ + passed * rehearsal_rate > 0;
}

KARTSTEP_NOINLINE void Planner::plan(const Sight& sight, const Course& course, Fixed lane, Fixed fall_metres,
                                     Random& random) {
    const std::int64_t passed = sight.state.tick - plan_tick_;
    saved_ticks_ = std::min(saved_ticks_ + passed * rehearsal_rate, saved_ticks_max);
    plan_tick_ = sight.state.tick;

    const Stakes stakes{sight, course, horizon_ticks};
    const auto try_out = [&](const Variation& variation) {
        Course start = course;
        variation.apply(start, lane);
        const Rehearsal rehearsal = rehearse(start, stakes, {horizon_ticks, fall_metres});
        saved_ticks_ -= rehearsal.ticks;
        return rehearsal;
    };
    Rehearsal best = try_out(choice_);
    const auto consider = [&](const Variation& variation, Fixed cost) {
        if (const Rehearsal rehearsal = try_out(variation); rehearsal.merit > best.merit + cost) {
            best = rehearsal;
            choice_ = variation;
        }
    };
    // The driver's own lane allows for what a rehearsal does not see, such as a slipstream.
    if (choice_ != Variation{}) {
        consider({}, -0.3_fx);
    }
    for (int tries = 0; tries < 8 && saved_ticks_ > (best.troubled ? 0 : reserve_ticks); ++tries) {
        consider(varied(choice_, course, best.troubled, fall_metres > Fixed{}, random), change_cost);
    }
}

}  // namespace kartstep
