#include "bot/pilot.hpp"

#include <algorithm>

namespace kartstep {

const LinePoint& Course::in(Fixed metres) const {
    std::size_t count = 0;
    for (; count < line.size() && metres * 2 > ahead(count).spacing; ++count) {
        metres -= ahead(count).spacing;
    }
    return ahead(count);
}

Fixed Course::curvature_to_lane(Vec2 travel, Fixed reach, Fixed lead) const {
    const LinePoint& here = ahead(0);
    const Vec2 from_here = flat(kart.body.position - here.position);
    const Fixed passed = std::clamp(dot(from_here, here.direction), Fixed{}, here.spacing);
    const Vec2 along = lerp(here.direction, ahead(1).direction, passed / here.spacing);
    const LinePoint& soon = in(reach);
    const Fixed goal = std::clamp(lane, -std::min(here.room_left, soon.room_left),
                                  std::min(here.room_right, soon.room_right));
    const Fixed astray =
        std::clamp(goal - dot(from_here, right_of(here.direction + along)) / 2, -reach, reach);
    // Aiming at only part of the error damps the swing that lagging steering would start.
    const Vec2 aim = along * reach + right_of(along) * (astray * 0.6_fx);
    if (dot(travel, aim) < Fixed{}) {
        return cross(travel, aim) < Fixed{} ? -0.5_fx : 0.5_fx;
    }
    return in(passed + lead).curvature + cross(travel, aim) * 2 / std::max(dot(aim, aim), 1_fx);
}

Fixed Course::sharpest(Fixed from_metres, Fixed to_metres) const {
    Fixed curvature;
    Fixed distance;
    for (std::size_t count = 0; count < line.size() && distance <= to_metres; ++count) {
        const LinePoint& next = ahead(count);
        if (distance >= from_metres && abs(next.curvature) > abs(curvature)) {
            curvature = next.curvature;
        }
        distance += next.spacing;
    }
    return curvature;
}

}  // namespace kartstep
