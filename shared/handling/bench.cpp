#include "handling/bench.hpp"

namespace kartstep {
namespace {

/// Within every model's window for a boost start.
constexpr int best_start_ticks = 5;

/// A wall on the right of `travel`, which takes away the part of it that goes into the wall.
Obstruction wall_at(Vec2 travel, Fixed degrees) {
    const Vec2 normal = direction(heading_of(travel) + Angle::from_degrees(90_fx + degrees));
    return {travel, normal * dot(travel, normal), normal};
}

}  // namespace

Bench::Bench(const Tuning& tuning, Cheats cheats)
    : tuning_{tuning}, state_{initial_model_state(tuning)}, situation_{.cheats = cheats} {}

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
    with_model(tuning_, state_, [&](auto model, const auto& tuning, auto& state) {
        if (tick.start_speed) {
            model.set_speed(tuning, state, *tick.start_speed);
        }
        if (tick.boost_start) {
            model.count_down(tuning, state, {.input = {.buttons = button::a}}, best_start_ticks);
        }
        if (onto_oil) {
            model.suffer(tuning, state, Mishap::oil, tick.input);
        }
        motion_ = model.drive(tuning, state, situation_);
        if (tick.wall_degrees) {
            motion_.heading +=
                model.react(tuning, state, motion_.heading, wall_at(motion_.travel, *tick.wall_degrees)).turn;
        }
    });
}

/// A DKR car takes the time as it is, and other models the nearest level.
void Bench::grant_boost(int sixtieths) {
    if (auto* const car = std::get_if<dkr::State>(&state_)) {
        car->speed.boost_timer = static_cast<std::int16_t>(sixtieths);
        return;
    }
    const int level = sixtieths <= 45 ? 1 : sixtieths <= 65 ? 2 : 3;
    with_model(tuning_, state_,
               [&](auto model, const auto& tuning, auto& state) { model.boost(tuning, state, level); });
}

std::vector<FieldValue> Bench::fields() const {
    std::vector<FieldValue> values;
    with_model(tuning_, state_, [&]<class M>(M, const auto&, const auto& state) {
        M::State::describe(
            state, [&](const Field& field, const auto& value) { values.push_back({field, to_raw(value)}); });
    });
    return values;
}

}  // namespace kartstep
