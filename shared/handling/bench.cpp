#include "handling/bench.hpp"

namespace kartstep {

Bench::Bench(const Tuning& tuning, Cheats cheats)
    : tuning_{tuning}, state_{initial_model_state(tuning)}, situation_{.cheats = cheats} {}

void Bench::step(const BenchTick& tick) {
    situation_.previous_input = situation_.input;
    situation_.input = tick.input;
    situation_.heading = motion_.heading;
    situation_.wheels = tick.wheels;
    situation_.pitch = tick.pitch;
    situation_.bananas = tick.bananas;
    if (auto* const car = std::get_if<dkr::State>(&state_); car != nullptr && tick.boost != 0) {
        car->speed.boost_timer = static_cast<std::int16_t>(tick.boost);
    }
    motion_ = with_model(tuning_, state_, [&](auto model, const auto& tuning, auto& state) {
        return model.drive(tuning, state, situation_);
    });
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
