#include "bot/pilot.hpp"

#include <algorithm>

#include "math/inlining.hpp"

namespace kartstep {

Controls pilot(const Course& course) {
    return with_model(course.race.vehicle(course.kart_index).tuning, course.kart.model,
                      [&](auto, const auto& tuning, const auto& own) { return pilot(tuning, own, course); });
}

const LinePoint& Course::in(Fixed metres) const {
    std::size_t count = 0;
    for (; metres >= ahead(count).stretch.metres; count += Stretch::points) {
        metres -= ahead(count).stretch.metres;
    }
    const LinePoint* next = &ahead(count);
    while (metres * 2 > next->spacing) {
        metres -= next->spacing;
        next = next != &line.back() ? next + 1 : open ? next : line.data();
    }
    return *next;
}

KARTSTEP_FLATTEN Fixed Course::curvature_to_lane(Vec2 travel, Fixed reach, Fixed lead) const {
    // A bot that plans can afford to steer more sharply.
    reach = style.plans ? reach * 0.75_fx : reach;
    const LinePoint& here = ahead(0);
    const Vec2 from_here = flat(kart.body.position - here.position);
    const Fixed passed = clamp(project(from_here, here.direction), Fixed{}, here.spacing);
    const Vec2 along = lerp(here.direction, ahead(1).direction, passed / here.spacing);
    const LinePoint& soon = in(reach);
    const Fixed goal =
        clamp(lane, -min(here.room_left, soon.room_left), min(here.room_right, soon.room_right));
    const Fixed astray = clamp(goal - dot(from_here, right_of(here.direction + along)) / 2, -reach, reach);
    // Aiming at only part of the error damps the swing that lagging steering would start.
    const Vec2 aim = along * reach + right_of(along) * (astray * 0.6_fx);
    if (dot(travel, aim) < Fixed{}) {
        return cross(travel, aim) < Fixed{} ? -0.5_fx : 0.5_fx;
    }
    return in(passed + lead).curvature + cross(travel, aim) * 2 / max(dot(aim, aim), 1_fx);
}

bool Course::must_slow(Fixed deceleration, Fixed turn_square) const {
    if (speed > speed_max) {
        return true;
    }
    Fixed square = speed * speed;
    const auto too_sharp = [&](Fixed curvature) { return curvature * curvature * square > turn_square; };
    for (std::size_t count = 0; square > Fixed{} && count < std::min<std::size_t>(line.size(), 100);) {
        const LinePoint& next = ahead(count);
        const bool mild = !too_sharp(next.stretch.sharpest);
        if (!mild && too_sharp(next.curvature)) {
            return true;
        }
        square -= (mild ? next.stretch.metres : next.spacing) * deceleration * 2;
        count += mild ? Stretch::points : 1;
    }
    return false;
}

Fixed Course::sharpest(Fixed metres) const {
    Fixed curvature;
    std::size_t count = 0;
    for (; metres >= ahead(count).stretch.metres; count += Stretch::points) {
        curvature = max(curvature, ahead(count).stretch.sharpest);
        metres -= ahead(count).stretch.metres;
    }
    for (; metres >= Fixed{}; ++count) {
        curvature = max(curvature, abs(ahead(count).curvature));
        metres -= ahead(count).spacing;
    }
    return curvature;
}

}  // namespace kartstep
