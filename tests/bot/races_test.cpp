#include <boost/test/unit_test.hpp>

#include "content/tracks.hpp"
#include "import/track_source.hpp"
#include "import/vehicle_file.hpp"
#include "tests/bot/open_tracks.hpp"
#include "tests/support/bot_race.hpp"
#include "tests/support/exact_races.hpp"
#include "tests/support/network.hpp"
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
    for (const std::string& name : builtin_track_names(Layout::circuit)) {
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
            // It is allowed one small mistake.
            BOOST_TEST(simulation.count(EventKind::wall_touch) <= 1);
            BOOST_TEST(simulation.count(EventKind::respawn) == 0);
        }
    }
}

BOOST_AUTO_TEST_CASE(exact_cars_and_planes_finish_every_built_in_track) {
    for (const std::string& name : builtin_track_names(Layout::circuit)) {
        check_exact_grids_finish(open_track(name));
    }
}

BOOST_AUTO_TEST_CASE(exact_cars_and_planes_finish_monza, *needs(sample_path("circuits/Monza.csv"))) {
    check_exact_grids_finish(circuit("Monza"));
}

BOOST_AUTO_TEST_CASE(exact_cars_and_planes_race_over_a_bad_link_with_no_desync) {
    const LoadedTrack track = open_track("meadow");
    for (const std::vector<Vehicle>& grid : exact_grids()) {
        Setup setup = race_for(track, 8, grid, 1).setup();
        setup.laps = 1;
        NetworkedRace race{room_rules(setup, 4, track)};
        for (int client = 0; client < 4; ++client) {
            race.join(bad_link);
        }
        race.finish();
        BOOST_TEST((race.result().state.end == RaceEnd::all_finished), grid[0].name);
        for (const SimulatedClient& client : race.network.clients()) {
            BOOST_TEST(race.agrees(client), grid[0].name);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_better_bot_is_quicker_in_the_exact_car_and_the_plane_and_each_meets_pickups) {
    const LoadedTrack track = open_track("flyover");
    const RacingLine line{*track.track};
    for (const char* const vehicle : {"dkr/exact", "dkr/plane"}) {
        std::vector<std::size_t> ticks;
        for (const BotSkill skill : {BotSkill::novice, BotSkill::skilled, BotSkill::expert}) {
            Simulation simulation{race_for(track, 1, vehicles_named({vehicle}), 1)};
            ticks.push_back(drive_to_end(simulation, line, skill).size());
            BOOST_TEST(simulation.count(EventKind::pickup) >= 3, vehicle);
        }
        BOOST_TEST(ticks[0] > ticks[1], vehicle);
        BOOST_TEST(ticks[1] > ticks[2], vehicle);
    }
}

BOOST_AUTO_TEST_CASE(exact_cars_and_planes_finish_a_track_15_km_from_the_origin) {
    TrackData data = open_track("flyover").track->data();
    const auto move = [](Point& point) {
        point = Point::nearest(point.position() + Vec3{15000_fx, 15000_fx, -15000_fx});
    };
    std::ranges::for_each(data.vertices, move);
    std::ranges::for_each(data.loop, move, &DrivelineNode::centre);
    for (Branch& branch : data.branches) {
        std::ranges::for_each(branch.nodes, move, &DrivelineNode::centre);
    }
    std::ranges::for_each(data.grid, move, &GridSlot::ground);
    std::ranges::for_each(data.pickups, move, &Pickup::ground);
    LoadedTrack track;
    track.track = std::make_shared<const Track>(must(Track::build(data)));
    check_exact_grids_finish(track);
}

BOOST_AUTO_TEST_CASE(eight_bots_of_every_model_finish_summit) {
    check_every_model_finishes(open_track("summit"));
}

BOOST_AUTO_TEST_CASE(eight_bots_of_every_model_finish_a_sprint_from_a_mesh) {
    check_every_model_finishes(open_track(source_path("tests/data/faults/physics/sprint.glb").string()));
}

BOOST_AUTO_TEST_CASE(eight_bots_of_every_model_roam_bowl) {
    check_every_model_roams(open_track("bowl"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
