#include "bot/pilot.hpp"

#include <algorithm>

namespace kartstep {

Vec2 Course::aim(Fixed metres) const {
    const Vec2 position = flat(kart.body.position);
    Fixed left = metres + std::max(dot(position - flat(ahead(0).position), ahead(0).direction), Fixed{});
    std::size_t count = 0;
    for (; count < line.size() && left > ahead(count).spacing; ++count) {
        left -= ahead(count).spacing;
    }
    const LinePoint& target = ahead(count);
    const Fixed offset = std::clamp(lane, -target.room_left, target.room_right);
    return flat(target.position) + target.direction * left + right_of(target.direction) * offset - position;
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
