#include "tests/bench/speed/recording.hpp"

#include <algorithm>
#include <span>

#include "race/step.hpp"
#include "replay/writer.hpp"

namespace kartstep::bench {
namespace {

std::int64_t karts_finished(const Race& race, const RaceState& state) {
    return std::ranges::count_if(std::span{state.karts}.first(race.kart_count()),
                                 [](const KartState& kart) { return kart.progress.finished; });
}

}  // namespace

Recording record(const Race& race, const RacingLine& line, const LocalDrivers& drivers) {
    Recording recording{.race = race};
    ReplayWriter writer{race};
    const auto karts = static_cast<std::int64_t>(race.kart_count());
    std::int64_t racing = karts;
    const TickObserver keep = [&](const Row& row, const RaceState& after, const Events&) {
        recording.rows.push_back(row);
        writer.add(row, after);
        recording.kart_ticks += after.tick > race.setup().countdown_ticks ? racing : 0;
        racing = karts - karts_finished(race, after);
    };
    recording.last = run_local_race(race, line, drivers, keep);
    writer.finish(recording.last);
    recording.replay = writer.take();
    return recording;
}

std::vector<RaceState> racing_states(const Recording& recording, std::uint32_t period) {
    const Race& race = recording.race;
    std::vector<RaceState> states;
    Events events;
    for (RaceState state = initial_state(race); !state.over() && karts_finished(race, state) == 0;) {
        if (state.tick >= race.setup().countdown_ticks && state.tick % period == 0) {
            states.push_back(state);
        }
        step(race, state, recording.rows[state.tick], events);
    }
    return states;
}

std::vector<ModelTick> model_ticks(const Recording& recording) {
    const Race& race = recording.race;
    std::vector<ModelTick> ticks;
    for (const RaceState& state : racing_states(recording, 1)) {
        const KartState& kart = state.karts[0];
        Situation situation{.input = recording.rows[state.tick].inputs[0],
                            .heading = kart.body.heading,
                            .pitch = kart.body.pitch,
                            .roll = kart.body.roll,
                            .bananas = kart.bananas,
                            .on_oil = kart.on_oil};
        for (std::size_t wheel = 0; wheel < kart.body.wheels.size(); ++wheel) {
            if (const std::size_t material = kart.body.wheels[wheel]; material != Body::in_air) {
                situation.wheels[wheel] = &race.track().data().materials[material];
                situation.ground_ratings[wheel] = race.ground_rating(0, material);
            }
        }
        ticks.push_back({kart.model, situation});
    }
    return ticks;
}

}  // namespace kartstep::bench
