#pragma once

#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "import/vehicle_file.hpp"
#include "replay/verifier.hpp"
#include "replay/writer.hpp"
#include "tests/support/bot_race.hpp"
#include "tests/support/effort.hpp"

namespace kartstep::test {

/// The exact car, the plane, and both among other models.
inline std::vector<std::vector<Vehicle>> exact_grids() {
    const Vehicle car = open_vehicle("dkr/exact");
    const Vehicle plane = open_vehicle("dkr/plane");
    return {{car}, {plane}, {open_vehicle("dkr/diddy"), open_vehicle("grip/tux"), car, plane}};
}

/// Eight bots of each grid finish with under one respawn each, and the first race's replay verifies.
inline void check_exact_grids_finish(const LoadedTrack& track) {
    const RacingLine line{*track.track};
    const auto seeds = static_cast<std::uint64_t>(std::min<std::int64_t>(cases(1), 10));
    for (const std::vector<Vehicle>& grid : exact_grids()) {
        for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
            BOOST_TEST_INFO_SCOPE(track.track->data().name << ", " << grid[0].name << ", seed " << seed);
            Simulation simulation{race_for(track, 8, grid, seed)};
            const std::vector<Row> rows = drive_to_end(simulation, line);
            BOOST_TEST((simulation.state.end == RaceEnd::all_finished));
            BOOST_TEST(simulation.count(EventKind::respawn) < 8);
            if (seed > 1) {
                continue;
            }
            ReplayWriter writer{simulation.race};
            Simulation again{simulation.race};
            for (const Row& row : rows) {
                again.step(row);
                writer.add(row, again.state);
            }
            writer.finish(again.state);
            const auto find_track = [&](const Digest&) { return Result<LoadedTrack>{track}; };
            BOOST_TEST((verify_replay(writer.take(), find_track).verdict == Verdict::reproduced));
        }
    }
}

}  // namespace kartstep::test
