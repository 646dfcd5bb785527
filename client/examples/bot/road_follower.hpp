#pragma once

#include <cstddef>
#include <cstdint>

#include "race/race.hpp"
#include "race/state.hpp"

namespace example {

using namespace kartstep;

/// The part to make your own: race state in, input out. It aims at the middle of the road a little way
/// ahead, and brakes when that is far to one side. Only its inputs enter the race, so it need not be
/// deterministic, and could as well use floating point or a neural network.
class RoadFollower {
public:
    explicit RoadFollower(std::size_t kart) : kart_{kart} {}

    [[nodiscard]] Input drive(const Race& race, const RaceState& state) {
        const KartState& kart = state.karts[kart_];
        const Fixed speed = length(kart.body.travel) * ticks_per_second;  // Metres a second.
        if (race.track().data().layout == Layout::arena) {
            // There is no road to follow, so it drives in circles.
            Input circling{.x = axis_from_share(0.5_fx)};
            circling.set(button::a, true);
            return circling;
        }
        const Vec2 target = road_ahead(race.track().driveline(), kart, 5_fx + speed * 0.5_fx);
        // Positive when the target is to the left.
        const Fixed degrees_off =
            (heading_of(target - flat(kart.body.position)) - kart.body.heading).degrees();
        const bool too_fast = abs(degrees_off) > 25_fx && speed > 12_fx;

        Input input{.x = axis_from_share(-degrees_off / 20)};
        input.set(button::a, !too_fast);
        input.set(button::b, too_fast);
        input.set(button::item, kart.item != Item::none && abs(degrees_off) < 3_fx);
        input.set(button::recover, is_stuck(race, state));
        return input;
    }

private:
    static constexpr std::uint32_t patience_ticks = 4 * ticks_per_second;

    /// The middle of the road, `metres` further on than the kart.
    static Vec2 road_ahead(const Driveline& driveline, const KartState& kart, Fixed metres) {
        const Segment* segment = &driveline.segments()[kart.progress.place.segment];
        Fixed along = dot(flat(kart.body.position - segment->start), segment->direction) + metres;
        // A sprint's last segment leads to itself.
        while (along > segment->length && segment != &driveline.segments()[segment->next]) {
            along -= segment->length;
            segment = &driveline.segments()[segment->next];
        }
        return flat(segment->start) + segment->direction * along;
    }

    /// Whether it has gone a while without getting further round.
    bool is_stuck(const Race& race, const RaceState& state) {
        const Fixed distance = state.karts[kart_].progress.distance;
        const bool stuck = state.tick > mark_tick_ + patience_ticks;
        if (stuck || distance > mark_ + 2_fx || state.tick <= race.setup().countdown_ticks) {
            mark_ = distance;
            mark_tick_ = state.tick;
        }
        return stuck;
    }

    std::size_t kart_;
    Fixed mark_;  ///< Metres raced when it last made headway.
    std::uint32_t mark_tick_ = 0;
};

}  // namespace example
