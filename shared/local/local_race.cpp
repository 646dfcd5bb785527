#include "local/local_race.hpp"

#include <cassert>

#include "local/row_filler.hpp"
#include "race/step.hpp"

namespace kartstep {
namespace {

Input scripted_input(const std::vector<Input>& script, std::size_t tick, std::size_t start_tick) {
    return tick >= start_tick && tick - start_tick < script.size() ? script[tick - start_tick] : Input{};
}

}  // namespace

RaceState run_local_race(const Race& race, const RacingLine& line, const LocalDrivers& drivers,
                         const TickObserver& observe, Timing* timing) {
    assert(drivers.bots.size() == race.kart_count());
    RowFiller filler{line};
    RaceState state = initial_state(race);
    Events events;
    while (!state.over()) {
        const Row row = filler.fill(race, state, [&](std::size_t kart) {
            return kart == 0 && drivers.script ? Control::person(scripted_input(
                                                     *drivers.script, state.tick + drivers.script_lead_ticks,
                                                     race.setup().countdown_ticks))
                                               : Control::bot(drivers.bots[kart]);
        });
        step(race, state, row, events);
        if (timing != nullptr) {
            timing->record(race, state);
        }
        if (observe) {
            observe(row, state, events);
        }
    }
    return state;
}

}  // namespace kartstep
