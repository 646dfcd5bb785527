#include "bot/solo_step.hpp"

#include <cstdint>
#include <utility>

#include "math/inlining.hpp"
#include "race/effects.hpp"
#include "race/exact_chassis.hpp"

namespace kartstep {
namespace {

Situation solo_situation(const Race& race, std::size_t index, const KartState& kart, Input input) {
    const Body& body = kart.body;
    Situation situation{.input = input,
                        .heading = body.heading,
                        .pitch = body.pitch,
                        .roll = body.roll,
                        .bananas = kart.bananas,
                        .cheats = race.setup().cheats,
                        .physics = &race.physics(),
                        .climb = body.climb};
    for (std::size_t wheel = 0; wheel < body.wheels.size(); ++wheel) {
        if (const std::uint16_t material = body.wheels[wheel]; material != Body::in_air) {
            situation.wheels[wheel] = &race.track().data().materials[material];
            situation.ground_ratings[wheel] = race.ground_rating(index, material);
        }
    }
    return situation;
}

}  // namespace

KARTSTEP_FLATTEN TrackContact step_solo(const Race& race, std::size_t index, KartState& kart, Input input) {
    if (!kart.effects.is_idle()) {
        run_effects(race, index, kart, input);
    }
    Body& body = kart.body;
    Work uncounted;
    return with_model(race.vehicle(index).tuning, kart.model, [&]<class M>(M, const auto& tuning, auto& own) {
        if constexpr (SphereModel<M>) {
            const Motion motion = M::drive(tuning, own, solo_situation(race, index, kart, input));
            const Fixed climb = body.grounded() ? body.climb : body.climb * motion.climb_retention;
            body.climb = clamp(climb + motion.hop - race.gravity(index) * motion.gravity_scale, -travel_max,
                               travel_max);
            body.heading = motion.heading;
            const Vec2 own_travel = limited(motion.travel * kart.effects.pace, travel_max);
            const Vec2 travel = limited(own_travel + body.shove, travel_max);
            const bool shove_ended = abs(body.shove.x) + abs(body.shove.z) < race.physics().shove_min;
            body.shove = shove_ended ? Vec2{} : body.shove * race.physics().shove_retention;
            TrackContact contact =
                move_body(race.track(), body, travel, motion.air_pitch, race.downforce(index), uncounted);
            if (contact.obstructed) {
                const Reaction reaction = M::react(tuning, own, body.heading,
                                                   {own_travel, travel - body.travel, contact.wall_normal});
                body.heading += reaction.turn;
                body.shove -= contact.wall_normal * min(dot(body.shove, contact.wall_normal), Fixed{});
                body.shove = limited(body.shove + reaction.bounce, travel_max);
                contact.crashed = reaction.crashed;
            }
            return contact;
        } else {
            const ExactPlan plan = plan_exact(race, index, kart, input, 0, uncounted);
            const Vec2 travel = limited(plan.travel + std::exchange(body.shove, {}), travel_max);
            return move_exact(race, index, kart, plan, travel, uncounted);
        }
    });
}

}  // namespace kartstep
