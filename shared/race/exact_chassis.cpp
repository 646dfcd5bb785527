#include "race/exact_chassis.hpp"

#include <algorithm>

namespace kartstep {
namespace {

/// Units of work for the game's arithmetic in a tick, besides its collision.
constexpr std::uint64_t exact_tick_work = 1200;

/// Metres of air under the wheels from which a track's own gravity counts. Nearer the ground the game's
/// holds the car down, or low gravity would lift it off every crest.
constexpr Fixed flight_height = 0.3_fx;

/// Metres that no move of the game's exceeds, unless its collision has gone astray.
constexpr Fixed leap_max = 12_fx;

constexpr Angle about_turn = dkr::to_angle(dkr::half_turn);

/// Calls `action(Model{}, tuning, state)` if the kart's model is an exact one.
void with_exact(const Race& race, std::size_t index, KartState& kart, auto&& action) {
    with_model(race.vehicle(index).tuning, kart.model,
               [&]<class M>(M model, const auto& tuning, auto& state) {
                   if constexpr (ExactModel<M>) {
                       action(model, tuning, state);
                   }
               });
}

Float32 in_units(Fixed metres) {
    return Float32::from_fixed(metres * dkr::units_per_metre);
}

Fixed in_metres(Float32 units) {
    return clamp(units.to_fixed() / dkr::units_per_metre, -world_extent * 2, world_extent * 2);
}

/// Units from the ground up to the middle of the wheels, at rest.
Float32 resting_height(const dkr::ChassisTuning& tuning) {
    return (tuning.radii[0] + tuning.radii[1] + tuning.radii[2] + tuning.radii[3]).scaled(-2);
}

Vec3 centre_of(const dkr::ChassisTuning& tuning, const dkr::Chassis& chassis) {
    const Float3& at = chassis.position;
    return {in_metres(at.x), in_metres(at.y - resting_height(tuning)) + ride_height, in_metres(at.z)};
}

/// The game's spheres can slip through a wall, or round its end. A body's centre must not.
bool crosses_wall(const Walls& walls, Vec3 from, Vec3 to, Work& work) {
    constexpr Fixed stride_max = 1.4_fx;
    static_assert(stride_max < Walls::reach);
    const std::int64_t strides = (length(to - from) / stride_max).floor() + 1;
    Vec3 start = from;
    for (std::int64_t done = 1; done <= strides; ++done) {
        const Vec3 end = done == strides ? to : from + (to - from) * Fixed::ratio(done, strides);
        if (!walls.are_beyond_reach(start, work) && walls.blocks(walls.near(start), start, end, work)) {
            return true;
        }
        start = end;
    }
    return false;
}

void fill_body(Body& body, const dkr::Chassis& chassis, const dkr::Collision& collision, Vec3 centre) {
    body.travel = limited(flat(centre - body.position), travel_max);
    body.rise = clamp(centre.y - body.position.y, -travel_max, travel_max);
    body.climb = body.rise;
    body.position = centre;
    body.heading = dkr::to_angle(chassis.heading) + about_turn;
    body.pitch = dkr::sine(chassis.pitch).to_fixed();
    body.roll = (dkr::sine(chassis.roll) * dkr::cosine(chassis.pitch)).to_fixed();
    std::ranges::transform(collision.footings, body.wheels.begin(),
                           [](const auto& footing) { return footing ? footing->material : Body::in_air; });
}

}  // namespace

void set_down_exact(const Race& race, std::size_t index, KartState& kart) {
    with_exact(race, index, kart, [&](auto, const auto& tuning, auto& state) {
        const Vec3 centre = kart.body.position;
        const Float3 position{in_units(centre.x), in_units(centre.y - ride_height) + resting_height(tuning),
                              in_units(centre.z)};
        state = {};
        state.chassis =
            dkr::Chassis::at(position, static_cast<int>((kart.body.heading - about_turn).raw() >> 16));
    });
}

ExactPlan plan_exact(const Race& race, std::size_t index, KartState& kart, Input input, int ticks_left,
                     Work& work) {
    work.add(exact_tick_work);
    const Body& body = kart.body;
    ExactPlan plan{.tick = {.pad = dkr::pad_of(input),
                            .bananas = kart.bananas,
                            .countdown = dkr::countdown_at(ticks_left),
                            .cheats = race.setup().cheats,
                            .ceiling = in_units(race.flight_ceiling()),
                            .pace = Float32::from_fixed(kart.effects.pace)}};
    for (std::size_t wheel = 0; wheel < body.wheels.size(); ++wheel) {
        if (body.wheels[wheel] != Body::in_air) {
            plan.tick.scale_drag(wheel, race.ground_rating(index, body.wheels[wheel]));
        }
    }
    with_exact(race, index, kart, [&]<class M>(M, const auto& tuning, auto& state) {
        if (const std::optional<Fixed> gravity = race.track().data().gravity;
            gravity && !M::flies && !body.grounded() &&
            race.track().floors().probe(body.position, work).floor <
                body.position.y - ride_height - flight_height) {
            plan.tick.air_gravity_factor = Float32::from_fixed(*gravity / gravity_of(tuning));
        }
        plan.velocity = M::drive(tuning, state, plan.tick);
    });
    const Float3 move = plan.tick.paced(plan.velocity).scaled(1);
    plan.travel = limited({in_metres(move.x), in_metres(move.z)}, travel_max);
    return plan;
}

TrackContact move_exact(const Race& race, std::size_t index, KartState& kart, const ExactPlan& plan,
                        Vec2 travel, Work& work) {
    Body& body = kart.body;
    Float3 velocity = plan.velocity;
    if (const Vec3 nudge = at_height(travel - plan.travel, body.climb - body.rise); nudge != Vec3{}) {
        velocity += plan.tick.unpaced({in_units(nudge.x), in_units(nudge.y), in_units(nudge.z)}).scaled(-1);
    }
    TrackContact contact;
    with_exact(race, index, kart, [&]<class M>(M, const auto& tuning, auto& state) {
        const dkr::Touch touch = M::move(tuning, state, plan.tick, velocity, race.terrain(), work);
        const Vec3 centre = centre_of(tuning, state.chassis);
        if (std::max({abs(centre.x), abs(centre.y), abs(centre.z)}) > world_extent + 50_fx ||
            squared_length(centre - body.position) > squared_length({leap_max, {}, {}}) ||
            crosses_wall(race.track().walls(), body.position, centre, work)) {
            contact.rescue = true;
            return;
        }
        fill_body(body, state.chassis, touch.collision, centre);
        if (const std::optional<Float3>& normal = touch.collision.wall_normal) {
            contact.obstructed = true;
            contact.wall_normal = normalized(Vec2{normal->x.to_fixed(), normal->z.to_fixed()});
        }
        contact.crashed = touch.crashed;
        contact.rescue = std::ranges::any_of(body.wheels, [&](std::uint16_t material) {
            return material != Body::in_air && race.track().data().materials[material].rescue;
        });
    });
    return contact;
}

}  // namespace kartstep
