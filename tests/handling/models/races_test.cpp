#include "content/tracks.hpp"
#include "import/track_source.hpp"
#include "replay/writer.hpp"
#include "tests/handling/models/rig.hpp"
#include "tests/support/bot_race.hpp"
#include "tests/support/network.hpp"
#include "tests/support/paths.hpp"

namespace kartstep::test {
namespace {

using Grid = std::vector<Vehicle>;

std::vector<Grid> grids() {
    const auto grid = [](std::initializer_list<const char*> names) {
        Grid vehicles;
        for (const char* const name : names) {
            vehicles.push_back(open_vehicle(name));
        }
        return vehicles;
    };
    return {grid({"pod/ebe-endocott", "pod/sebulba", "pod/boles-roor", "pod/neva-kee"}), grid({"grip/tux"}),
            grid({"momentum/runner"}),
            grid({"momentum/runner", "grip/tux", "dkr/diddy", "pod/ben-quadinaros"})};
}

Verdict verdict_on(const Race& race, const std::vector<Row>& rows, const LoadedTrack& track) {
    ReplayWriter writer{race};
    Simulation again{race};
    for (const Row& row : rows) {
        again.step(row);
        writer.add(row, again.state);
    }
    writer.finish(again.state);
    return verify_replay(writer.take(), [&](const Digest&) { return Result<LoadedTrack>{track}; }).verdict;
}

void check_every_grid_finishes(const LoadedTrack& track) {
    const RacingLine line{*track.track};
    for (const Grid& grid : grids()) {
        for (std::uint64_t seed = 1; seed <= 10; ++seed) {
            BOOST_TEST_INFO_SCOPE(track.track->data().name << ", " << grid.back().name << ", seed " << seed);
            Simulation simulation{race_for(track, 8, grid, seed)};
            const std::vector<Row> rows = drive_to_end(simulation, line);
            BOOST_TEST((simulation.state.end == RaceEnd::all_finished));
            BOOST_TEST(simulation.count(EventKind::respawn) < 8);
            if (seed == 1) {
                BOOST_TEST((verdict_on(simulation.race, rows, track) == Verdict::reproduced));
            }
        }
    }
}

/// Whether the straight way between two points passes through a triangle, in arithmetic of its own.
bool pierces(Vec3 from, Vec3 to, const std::array<Vec3, 3>& triangle) {
    const auto volume = [](Vec3 origin, Vec3 first, Vec3 second, Vec3 third) {
        const auto part = [&](Vec3 corner) {
            return std::array{real(corner.x - origin.x), real(corner.y - origin.y),
                              real(corner.z - origin.z)};
        };
        const auto [a, b, c] = std::array{part(first), part(second), part(third)};
        return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
                   a[2] * (b[0] * c[1] - b[1] * c[0]) >
               0;
    };
    const auto& [a, b, c] = triangle;
    return volume(a, b, c, from) != volume(a, b, c, to) && volume(from, to, a, b) == volume(from, to, b, c) &&
           volume(from, to, b, c) == volume(from, to, c, a);
}

std::vector<std::array<Vec3, 3>> triangles_near(const TrackData& data, Vec3 point) {
    std::vector<std::array<Vec3, 3>> triangles;
    for (const auto& [corners, material] : data.triangles) {
        if (length(data.vertices[corners[0]].position() - point) < 60_fx) {
            triangles.push_back({data.vertices[corners[0]].position(), data.vertices[corners[1]].position(),
                                 data.vertices[corners[2]].position()});
        }
    }
    return triangles;
}

/// The share of a lone expert's ticks on a track in which `happens(row, simulation)`.
double share_of_ticks(const std::string& vehicle, const std::string& track, auto happens) {
    Simulation driven{race_for(open_track(track), 1, std::array{open_vehicle(vehicle)}, 1)};
    const std::vector<Row> rows = drive_to_end(driven, RacingLine{driven.race.track()});
    Simulation again{driven.race};
    double count = 0;
    for (const Row& row : rows) {
        again.step(row);
        count += happens(row.inputs[0], again.readout()) ? 1 : 0;
    }
    return count / static_cast<double>(rows.size());
}

}  // namespace

BOOST_AUTO_TEST_SUITE(model_races)

BOOST_AUTO_TEST_CASE(each_model_and_a_mixed_grid_finish_every_built_in_track) {
    for (const std::string& name : builtin_track_names(Layout::circuit)) {
        check_every_grid_finishes(open_track(name));
    }
}

BOOST_AUTO_TEST_CASE(each_model_and_a_mixed_grid_finish_monza, *needs(sample_path("circuits/Monza.csv"))) {
    check_every_grid_finishes(open_track(sample_path("circuits/Monza.csv").string()));
}

BOOST_AUTO_TEST_CASE(each_model_and_a_mixed_grid_race_over_a_bad_link_with_no_desync) {
    const LoadedTrack track = open_track("meadow");
    for (const Grid& grid : grids()) {
        Setup setup = race_for(track, 8, grid, 1).setup();
        setup.laps = 1;
        NetworkedRace race{room_rules(setup, 4, track)};
        for (int client = 0; client < 4; ++client) {
            race.join(bad_link);
        }
        race.finish();
        BOOST_TEST((race.result().state.end == RaceEnd::all_finished), grid.back().name);
        for (const SimulatedClient& client : race.network.clients()) {
            BOOST_TEST(race.agrees(client), grid.back().name);
        }
    }
}

BOOST_AUTO_TEST_CASE(the_fastest_pod_boosting_at_every_wall_from_every_angle_never_passes_through) {
    const Vehicle ben{
        "ben", tuning_of("pod/ben-quadinaros",
                         {"upgrades.speed=5", "upgrades.accel=5", "upgrades.traction=5", "upgrades.turning=5",
                          "upgrades.airbrake=5", "upgrades.cooling=5", "upgrades.repair=5"})};
    for (const std::string& name : builtin_track_names(Layout::circuit)) {
        Setup setup = race_for(open_track(name), 1, std::array{ben}, 1).setup();
        setup.countdown_ticks = 0;
        const Simulation start{must(Race::create(setup, open_track(name).track))};
        const Track& track = start.race.track();
        std::ptrdiff_t hits = 0;
        int passes = 0;
        for (std::size_t node = 0; node < track.data().loop.size(); node += 5) {
            const Vec3 ground = track.data().loop[node].centre.position();
            const auto triangles = triangles_near(track.data(), ground);
            for (int degrees = static_cast<int>(node % 7); degrees < 360; degrees += 7) {
                Simulation simulation = start;
                simulation.place(0, ground, Fixed::whole(degrees));
                simulation.kart().model =
                    pod::State{.progress = pod::progress_max, .boost_progress = pod::progress_max};
                for (int tick = 0; tick < 9; ++tick) {
                    const Vec3 from = simulation.body().position;
                    simulation.run(1, {0, 0, button::a | button::r});
                    BOOST_REQUIRE(tick > 0 || simulation.count(EventKind::crash) > 0 ||
                                  simulation.readout().speed > 1030_fx);
                    const auto pierced = [&](const auto& triangle) {
                        return pierces(from, simulation.body().position, triangle);
                    };
                    passes +=
                        simulation.count(EventKind::respawn) == 0 && std::ranges::any_of(triangles, pierced)
                            ? 1
                            : 0;
                }
                hits += simulation.count(EventKind::wall_touch);
            }
        }
        BOOST_TEST(passes == 0, name << ": " << passes);
        BOOST_TEST(hits > 1000, name << ": " << hits);
    }
}

BOOST_AUTO_TEST_CASE(bots_know_each_models_limits) {
    for (const std::string& track : builtin_track_names(Layout::circuit)) {
        BOOST_TEST_INFO_SCOPE(track);
        BOOST_TEST(share_of_ticks("pod/ebe-endocott", track,
                                  [](Input input, Readout) { return input.held(button::b); }) < 0.02);
        BOOST_TEST(share_of_ticks("pod/ebe-endocott", track,
                                  [](Input, Readout now) { return now.boosting; }) > 0.25);
        BOOST_TEST(share_of_ticks("pod/ebe-endocott", track,
                                  [](Input, Readout now) { return now.heat == 1_fx; }) == 0);
        BOOST_TEST(share_of_ticks("grip/tux", track, [](Input, Readout now) { return now.drift != 0; }) <
                   0.01);
        // Running alone reaches 16.5 m/s at most, with ten bananas.
        Simulation runner{race_for(open_track(track), 1, std::array{open_vehicle("momentum/runner")}, 1)};
        drive_to_end(runner, RacingLine{runner.race.track()});
        const Standing result = standings(runner.race, runner.state)[0];
        BOOST_TEST(real(result.distance) / (static_cast<double>(result.time) / 1e6) > 16.5);
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
