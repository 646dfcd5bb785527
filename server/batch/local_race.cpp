#include "server/batch/local_race.hpp"

#include <cassert>

#include "race/step.hpp"

namespace kartstep {
namespace {

Input scripted_input(const std::vector<Input>& script, std::uint32_t tick, std::uint32_t start_tick) {
    return tick >= start_tick && tick - start_tick < script.size() ? script[tick - start_tick] : Input{};
}

}  // namespace

RaceState run_local_race(const Race& race, const RacingLine& line, const LocalDrivers& drivers,
                         const TickObserver& observe) {
    assert(drivers.bots.size() == race.kart_count());
    const std::size_t first_bot = drivers.script ? 1 : 0;
    Row row;
    std::vector<Driver> bots;
    for (std::size_t kart = first_bot; kart < race.kart_count(); ++kart) {
        bots.emplace_back(race, kart, drivers.bots[kart]);
        row.sources[kart] = InputSource::bot;
    }
    RaceState state = initial_state(race);
    Events events;
    while (!state.over()) {
        if (drivers.script) {
            row.inputs[0] = scripted_input(*drivers.script, state.tick, race.setup().countdown_ticks);
        }
        for (std::size_t i = 0; i < bots.size(); ++i) {
            row.inputs[first_bot + i] = bots[i].drive(race, line, state);
        }
        step(race, state, row, events);
        if (observe) {
            observe(row, state, events);
        }
    }
    return state;
}

}  // namespace kartstep
