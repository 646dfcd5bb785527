#include "handling/bench.hpp"

#include "track/dkr/derivation.hpp"

namespace kartstep {
namespace {

/// Within every model's window for a boost start.
constexpr int best_start_ticks = 5;

/// A wall on the right of `travel`, which takes away the part of it that goes into the wall.
Obstruction wall_at(Vec2 travel, Fixed degrees) {
    const Vec2 normal = direction(heading_of(travel) + Angle::from_degrees(90_fx + degrees));
    return {travel, normal * dot(travel, normal), normal};
}

std::vector<BenchWorld::Triangle> level_floor() {
    constexpr std::int32_t edge = dkr::Terrain::extent;
    return {{{{{-edge, 0, -edge}, {-edge, 0, edge}, {edge, 0, edge}}}},
            {{{{-edge, 0, -edge}, {edge, 0, edge}, {edge, 0, -edge}}}}};
}

}  // namespace

Bench::Bench(const Tuning& tuning, Cheats cheats, const BenchWorld& world, const Physics& physics)
    : tuning_{tuning},
      state_{initial_model_state(tuning)},
      situation_{.cheats = cheats, .physics = &physics},
      ceiling_{world.ceiling} {
    with_model(tuning_, state_, [&]<class M>(M, const auto& own, auto& state) {
        if constexpr (ExactModel<M>) {
            const Float3 usual_start{{}, M::flies ? 1000_f32 : own.radii[0], {}};
            state.chassis = dkr::Chassis::at(world.start.value_or(usual_start), world.heading);
            if constexpr (requires { state.seed; }) {
                state.seed = world.seed;
            }
            std::vector<dkr::TerrainTriangle> triangles;
            for (const auto& [corners, ground] :
                 world.triangles.empty() && !M::flies ? level_floor() : world.triangles) {
                if (!ground) {
                    changing_.push_back(triangles.size());
                }
                triangles.push_back({{corners}, ground.value_or(dkr::Ground::road)});
            }
            Work uncounted;
            terrain_ = dkr::Terrain::build(triangles, uncounted).value_or(dkr::Terrain{});
        }
    });
}

void Bench::step(const BenchTick& tick) {
    const bool onto_oil = tick.on_oil && !situation_.on_oil;
    situation_.input = tick.input;
    situation_.heading = motion_.heading;
    situation_.wheels = tick.wheels;
    situation_.pitch = tick.pitch;
    situation_.bananas = tick.bananas;
    situation_.on_oil = tick.on_oil;
    for (std::size_t wheel = 0; wheel < tick.wheels.size(); ++wheel) {
        situation_.ground_ratings[wheel] =
            tick.wheels[wheel] != nullptr ? rate_ground(tuning_, *tick.wheels[wheel]) : Fixed{};
    }
    if (tick.boost != 0) {
        grant_boost(tick.boost);
    }
    with_model(tuning_, state_, [&]<class M>(M, const auto& tuning, auto& state) {
        if (tick.start_speed) {
            M::set_speed(tuning, state, *tick.start_speed);
        }
        if constexpr (SphereModel<M>) {
            if (tick.boost_start) {
                M::count_down(tuning, state, {.input = {.buttons = button::a}, .physics = situation_.physics},
                              best_start_ticks);
            }
        }
        if (onto_oil) {
            M::suffer(tuning, state, Mishap::oil, tick.input);
        }
        step_model<M>(tuning, state, tick);
    });
}

template <SphereModel M>
void Bench::step_model(const M::Tuning& tuning, M::State& state, const BenchTick& tick) {
    motion_ = M::drive(tuning, state, situation_);
    if (tick.wall_degrees) {
        motion_.heading +=
            M::react(tuning, state, motion_.heading, wall_at(motion_.travel, *tick.wall_degrees)).turn;
    }
}

template <ExactModel M>
void Bench::step_model(const M::Tuning& tuning, M::State& state, const BenchTick& tick) {
    const Material* const material = tick.wheels[0];
    for (const std::size_t triangle : changing_) {
        terrain_.set_ground(triangle, tick.ground.value_or(material != nullptr ? dkr::ground_of(*material)
                                                                               : dkr::Ground::road));
    }
    dkr::Tick own{.pad = dkr::pad_of(tick.input),
                  .bananas = tick.bananas,
                  .countdown = tick.countdown,
                  .cheats = situation_.cheats,
                  .ceiling = ceiling_};
    if (material != nullptr) {
        for (std::size_t wheel = 0; wheel < situation_.wheels.size(); ++wheel) {
            own.scale_drag(wheel, situation_.ground_ratings[0]);
        }
    }
    state.hit = tick.hit != dkr::Hit::none ? tick.hit : state.hit;

    const Float3 start = state.chassis.position;
    Work uncounted;
    M::move(tuning, state, own, M::drive(tuning, state, own), terrain_, uncounted);
    const Float3 moved = state.chassis.position - start;
    motion_ = {.heading = dkr::to_angle(state.chassis.heading + dkr::half_turn),
               .travel = Vec2{moved.x.to_fixed(), moved.z.to_fixed()} / dkr::units_per_metre};
}

/// DKR's vehicles take the time as it is, and other models the nearest level.
void Bench::grant_boost(int sixtieths) {
    with_model(tuning_, state_, [&]<class M>(M, const auto& tuning, auto& state) {
        if constexpr (ExactModel<M>) {
            state.boost_timer = static_cast<std::int16_t>(sixtieths);
        } else if constexpr (std::same_as<M, dkr::Model>) {
            state.speed.boost_timer = static_cast<std::int16_t>(sixtieths);
        } else {
            M::boost(tuning, state, sixtieths <= 45 ? 1 : sixtieths <= 65 ? 2 : 3);
        }
    });
}

std::vector<FieldValue> Bench::fields() const {
    std::vector<FieldValue> values;
    with_model(tuning_, state_, [&]<class M>(M, const auto&, const auto& state) {
        M::State::describe(state, [&](const Field& field, const auto& value) {
            if (situation_.physics->has(field.since)) {
                values.push_back({field, to_raw(value)});
            }
        });
    });
    return values;
}

}  // namespace kartstep
