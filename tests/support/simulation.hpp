#pragma once

#include <algorithm>
#include <vector>

#include "race/chassis.hpp"
#include "race/step.hpp"
#include "tests/support/printing.hpp"
#include "tests/support/ring.hpp"

namespace kartstep::test {

inline constexpr Input accelerate{0, 0, button::a};

[[nodiscard]] inline double real(Fixed value) {
    return static_cast<double>(value.raw()) / 4294967296.0;
}

/// A race to step by hand, which remembers its events.
class Simulation {
public:
    explicit Simulation(Race chosen) : race{std::move(chosen)}, state{initial_state(race)} {}

    /// With no countdown.
    Simulation(TrackData data, Setup setup)
        : Simulation{race_on(std::move(data), without_countdown(std::move(setup)))} {}

    void step(const Row& row) {
        kartstep::step(race, state, row, latest);
        history.insert(history.end(), latest.begin(), latest.end());
    }

    /// Every kart gets the same input.
    void run(int ticks, Input input) {
        Row row;
        row.inputs.fill(input);
        for (int tick = 0; tick < ticks; ++tick) {
            step(row);
        }
    }

    void command(Command order, Input input = {}) {
        Row row{.commands = {order}, .command_count = 1};
        row.inputs.fill(input);
        step(row);
    }

    /// Sets a kart down somewhere else, and leaves its progress as it was.
    void place(std::size_t index, Vec3 ground, Fixed heading_degrees) {
        state.karts[index].body = body_on(race.track(), ground, Angle::from_degrees(heading_degrees));
    }

    [[nodiscard]] KartState& kart(std::size_t index = 0) { return state.karts[index]; }
    [[nodiscard]] Body& body(std::size_t index = 0) { return state.karts[index].body; }
    [[nodiscard]] Readout readout(std::size_t index = 0) const {
        return kartstep::readout(race.vehicle(index).tuning, state.karts[index].model);
    }
    [[nodiscard]] std::ptrdiff_t count(EventKind kind) const {
        return std::ranges::count(history, kind, &Event::kind);
    }

    Race race;
    RaceState state;
    Events latest;
    std::vector<Event> history;

private:
    static Setup without_countdown(Setup setup) {
        setup.countdown_ticks = 0;
        return setup;
    }
};

/// A level square of road 1 km across, all of it within the run-off, so that no kart is ever lost.
inline TrackData plain_data() {
    TrackData data = ring_data(50_fx, false);
    for (DrivelineNode& node : data.loop) {
        node.left = node.right = node.run_off = node_width_max;
    }
    return data;
}

/// One kart at the origin of `data`, facing +Z.
inline Simulation alone_on(TrackData data, const Tuning& tuning = {}) {
    Setup setup = setup_for(1, laps_max);
    setup.vehicles[0].tuning = tuning;
    Simulation simulation{std::move(data), setup};
    simulation.place(0, {}, 0_fx);
    return simulation;
}

}  // namespace kartstep::test
