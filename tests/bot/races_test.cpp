#include <boost/test/unit_test.hpp>

#include "content/tracks.hpp"
#include "import/track_source.hpp"
#include "import/vehicle_file.hpp"
#include "tests/support/bot_race.hpp"
#include "tests/support/paths.hpp"

namespace kartstep::test {
namespace {

constexpr std::array full_size_circuits{"Austin", "BrandsHatch", "IMS", "Monza", "Norisring", "Silverstone"};

LoadedTrack circuit(const std::string& name) {
    return open_track((sample_path("circuits") / (name + ".csv")).string());
}

std::vector<Vehicle> vehicles_named(const std::vector<std::string>& names) {
    std::vector<Vehicle> vehicles;
    std::ranges::transform(names, std::back_inserter(vehicles),
                           [](const std::string& name) { return open_vehicle(name); });
    return vehicles;
}

void check_eight_bots_finish(const LoadedTrack& track, const std::vector<std::string>& vehicle_names) {
    const RacingLine line{*track.track};
    const std::vector<Vehicle> vehicles = vehicles_named(vehicle_names);
    std::ptrdiff_t respawns = 0;
    for (std::uint64_t seed = 1; seed <= 10; ++seed) {
        Simulation simulation{race_for(track, 8, vehicles, seed)};
        drive_to_end(simulation, line);
        BOOST_TEST((simulation.state.end == RaceEnd::all_finished),
                   track.track->data().name << ", " << vehicle_names[0] << ", seed " << seed);
        respawns += simulation.count(EventKind::respawn);
    }
    BOOST_TEST(respawns < 80,
               track.track->data().name << ", " << vehicle_names[0] << ": " << respawns << " respawns");
}

}  // namespace

BOOST_AUTO_TEST_SUITE(bot_races)

BOOST_AUTO_TEST_CASE(eight_bots_finish_every_built_in_track) {
    for (const std::string& name : builtin_track_names()) {
        check_eight_bots_finish(open_track(name), {"dkr/diddy"});
        check_eight_bots_finish(open_track(name), {"dkr/heavy", "dkr/light", "dkr/velocity-101"});
    }
}

BOOST_AUTO_TEST_CASE(eight_bots_finish_every_circuit, *needs(sample_path("circuits"))) {
    for (const char* const name : full_size_circuits) {
        check_eight_bots_finish(circuit(name), {"dkr/diddy"});
    }
}

BOOST_AUTO_TEST_CASE(a_lone_expert_laps_each_circuit_cleanly_at_thirty_metres_a_second,
                     *needs(sample_path("circuits"))) {
    for (const char* const name : full_size_circuits) {
        const LoadedTrack track = circuit(name);
        const RacingLine line{*track.track};
        for (std::uint64_t seed = 1; seed <= 10; ++seed) {
            BOOST_TEST_INFO_SCOPE(name << ", seed " << seed);
            Simulation simulation{race_for(track, 1, vehicles_named({"dkr/diddy"}), seed)};
            drive_to_end(simulation, line);
            const Standing result = standings(simulation.race, simulation.state)[0];
            BOOST_TEST(result.finished);
            BOOST_TEST(static_cast<double>(result.best_lap) / 1e6 <
                       1.02 * real(track.track->driveline().lap_length()) / 30);
            BOOST_TEST(simulation.count(EventKind::wall_touch) + simulation.count(EventKind::respawn) == 0);
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
