#pragma once

#include <span>
#include <vector>

#include "bot/driver.hpp"
#include "codec/track_codec.hpp"
#include "race/standings.hpp"
#include "tests/support/simulation.hpp"

namespace kartstep::test {

/// Three laps, with `vehicles` dealt round the grid.
inline Race race_for(const LoadedTrack& track, std::size_t karts, std::span<const Vehicle> vehicles,
                     std::uint64_t seed) {
    Setup setup = setup_for(karts, 3, seed);
    setup.track_hash = track.hash;
    setup.time_limit_ticks = default_time_limit_ticks(track.track->driveline().lap_length(), setup.laps);
    setup.vehicles.assign(vehicles.begin(), vehicles.end());
    for (std::size_t kart = 0; kart < karts; ++kart) {
        setup.karts[kart].vehicle = static_cast<std::uint8_t>(kart % vehicles.size());
    }
    return must(Race::create(setup, track.track));
}

/// Lets bots drive until the race is over, and returns the rows.
inline std::vector<Row> drive_to_end(Simulation& simulation, const RacingLine& line,
                                     BotSkill skill = BotSkill::expert) {
    std::vector<Driver> drivers;
    drivers.reserve(simulation.race.kart_count());
    for (std::size_t kart = 0; kart < simulation.race.kart_count(); ++kart) {
        drivers.emplace_back(simulation.race, kart, skill);
    }
    std::vector<Row> rows;
    while (!simulation.state.over()) {
        Row& row = rows.emplace_back();
        for (std::size_t kart = 0; kart < drivers.size(); ++kart) {
            row.inputs[kart] = drivers[kart].drive(simulation.race, line, simulation.state);
        }
        simulation.step(row);
    }
    return rows;
}

}  // namespace kartstep::test
