#include <boost/test/unit_test.hpp>
#include <cmath>

#include "import/track_source.hpp"
#include "math/random.hpp"
#include "tests/bot/open_tracks.hpp"
#include "tests/support/bot_race.hpp"
#include "tests/support/exact_races.hpp"
#include "tests/support/paths.hpp"

namespace kartstep::test {
namespace {

/// Debian's package supertuxkart-data.
const std::filesystem::path installed_tracks = "/usr/share/games/supertuxkart/data/tracks";

struct Survey {
    const char* name;
    double lap_metres;
};

constexpr auto race_tracks = std::to_array<Survey>({
    {"abyss", 1262.0},
    {"black_forest", 2521.3},
    {"candela_city", 1039.6},
    {"cocoa_temple", 1331.1},
    {"cornfield_crossing", 1263.8},
    {"fortmagma", 1084.2},
    {"gran_paradiso_island", 1419.6},
    {"hacienda", 1166.5},
    {"lighthouse", 879.9},
    {"mines", 1169.7},
    {"minigolf", 740.2},
    {"olivermath", 494.7},
    {"ravenbridge_mansion", 1416.0},
    {"sandtrack", 1199.7},
    {"scotland", 1328.7},
    {"snowmountain", 1147.0},
    {"snowtuxpeak", 992.6},
    {"stk_enterprise", 1455.1},
    {"volcano_island", 2065.0},
    {"xr591", 1241.1},
    {"zengarden", 710.4},
});

LoadedTrack installed(const char* name) {
    return open_track((installed_tracks / name).string());
}

Simulation eight_bots_on(const LoadedTrack& track, const RacingLine& line, std::uint64_t seed) {
    Simulation simulation{race_for(track, 8, std::array{Vehicle{}}, seed)};
    drive_to_end(simulation, line);
    return simulation;
}

/// Units of work for a kart in a tick.
std::uint64_t mean_work(const Race& race, const std::vector<Row>& rows) {
    RaceState state = initial_state(race);
    Events events;
    std::uint64_t units = 0;
    for (const Row& row : rows) {
        step(race, state, row, events);
        units += events.work();
    }
    return units / (rows.size() * race.kart_count());
}

/// Units of work a tick for a kart that has driven straight on from `ground`, into whatever is there.
std::uint64_t work_after_ramming(const Race& race, std::uint32_t segment, Vec3 ground,
                                 Fixed heading_degrees) {
    Simulation simulation{race};
    simulation.place(0, ground, heading_degrees);
    simulation.kart().progress.place = simulation.kart().progress.last_footing = {segment, 0};
    simulation.run(8 * ticks_per_second, accelerate);
    std::uint64_t units = 0;
    for (int tick = 0; tick < ticks_per_second; ++tick) {
        simulation.run(1, accelerate);
        units += simulation.latest.work();
    }
    return units / ticks_per_second;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(supertuxkart_races)

BOOST_AUTO_TEST_CASE(all_21_tracks_import_and_bots_finish_20_with_under_four_respawns_each,
                     *needs(installed_tracks)) {
    int finished = 0;
    for (const auto& [name, lap_metres] : race_tracks) {
        const LoadedTrack track = installed(name);
        BOOST_TEST(std::abs(real(track.track->driveline().lap_length()) - lap_metres) < 0.06, name);
        const Simulation simulation = eight_bots_on(track, RacingLine{*track.track}, 1);
        finished += simulation.state.end == RaceEnd::all_finished &&
                            simulation.count(EventKind::respawn) < std::ptrdiff_t{8} * 4
                        ? 1
                        : 0;
    }
    BOOST_TEST(finished >= 20);
    // These have no solids and no degenerate or doubled triangles, so the counts are the files' own.
    BOOST_TEST(installed("fortmagma").track->data().triangles.size() == 13562U);
    BOOST_TEST(installed("minigolf").track->data().triangles.size() == 50140U);
    BOOST_TEST(installed("xr591").track->data().triangles.size() == 20700U);
    BOOST_TEST(length(flat(installed("hacienda").track->data().grid[0].ground.position()) -
                      Vec2{0.75_fx, -2.25_fx}) < 0.3_fx);
}

BOOST_AUTO_TEST_CASE(bots_finish_the_five_plain_tracks_with_under_one_respawn_each,
                     *needs(installed_tracks)) {
    for (const char* const name : {"lighthouse", "snowmountain", "scotland", "sandtrack", "xr591"}) {
        const LoadedTrack track = installed(name);
        const RacingLine line{*track.track};
        std::uint32_t respawns = 0;
        for (std::uint64_t seed = 1; seed <= 10; ++seed) {
            const Simulation simulation = eight_bots_on(track, line, seed);
            for (const Standing& result : standings(simulation.race, simulation.state)) {
                BOOST_TEST(result.finished, name << ", seed " << seed);
                respawns += result.respawns;
            }
        }
        BOOST_TEST(respawns < 80U, name << ": " << respawns);
    }
}

BOOST_AUTO_TEST_CASE(bots_that_keep_missing_a_jump_try_it_another_way, *needs(installed_tracks)) {
    const LoadedTrack track = installed("gran_paradiso_island");
    const RacingLine line{*track.track};
    for (std::uint64_t seed = 1; seed <= 5; ++seed) {
        BOOST_TEST((eight_bots_on(track, line, seed).state.end == RaceEnd::all_finished), "seed " << seed);
    }
}

BOOST_AUTO_TEST_CASE(a_slow_kart_takes_a_long_jump_straight_and_at_full_speed, *needs(installed_tracks)) {
    const LoadedTrack track = installed("cocoa_temple");
    Simulation simulation{race_for(track, 1, std::array{open_vehicle("grip/tux")}, 1)};
    drive_to_end(simulation, RacingLine{*track.track});
    BOOST_TEST((simulation.state.end == RaceEnd::all_finished));
}

BOOST_AUTO_TEST_CASE(karts_are_lifted_past_what_they_cannot_drive, *needs(installed_tracks)) {
    // A long jump over a pit with a floor, and a ride along a wall.
    for (const auto& [name, vehicle] :
         {std::pair{"cocoa_temple", "momentum/runner"}, std::pair{"cornfield_crossing", "dkr/diddy"}}) {
        const LoadedTrack track = installed(name);
        Simulation simulation{race_for(track, 1, std::array{open_vehicle(vehicle)}, 1)};
        drive_to_end(simulation, RacingLine{*track.track});
        BOOST_TEST((simulation.state.end == RaceEnd::all_finished), name);
    }
}

BOOST_AUTO_TEST_CASE(all_21_tracks_are_well_within_the_default_budgets, *needs(installed_tracks)) {
    Random random{1};
    for (const Survey& survey : race_tracks) {
        const LoadedTrack track = installed(survey.name);
        BOOST_TEST(track.track->build_work() < track_work_default / 2, survey.name);

        const Race race = race_for(track, track.track->data().grid.size(), std::array{Vehicle{}}, 1);
        Simulation bots{race};
        const std::vector<Row> rows = drive_to_end(bots, RacingLine{*track.track});
        BOOST_TEST(mean_work(race, rows) < kart_tick_work_default / 100, survey.name);

        const Race alone = race_for(track, 1, std::array{Vehicle{}}, 1);
        const std::span<const Segment> segments = track.track->driveline().segments();
        for (std::uint32_t segment = 0; segment < segments.size(); segment += 4) {
            const Vec3 ground = track.track->ground_at(segments[segment]).value_or(segments[segment].start);
            BOOST_TEST(work_after_ramming(alone, segment, ground, random.between(0_fx, 360_fx)) <
                           kart_tick_work_default / 2,
                       survey.name << ", segment " << segment);
        }
    }
}

BOOST_AUTO_TEST_CASE(two_hours_of_16_karts_are_within_the_default_budget, *needs(installed_tracks)) {
    // The largest track, whose laps are long enough to fill the time.
    const LoadedTrack track = installed("black_forest");
    Setup setup = setup_for(karts_max, laps_max);
    setup.time_limit_ticks = time_limit_ticks_max;
    Simulation simulation{must(Race::create(setup, track.track))};
    const std::vector<Row> rows = drive_to_end(simulation, RacingLine{*track.track}, BotSkill::novice);
    BOOST_TEST(rows.size() > time_limit_ticks_max);
    BOOST_TEST(mean_work(simulation.race, rows) < kart_tick_work_default / 100);
}

BOOST_AUTO_TEST_CASE(exact_cars_and_planes_finish_lighthouse, *needs(installed_tracks)) {
    check_exact_grids_finish(installed("lighthouse"));
}

BOOST_AUTO_TEST_CASE(the_exact_car_crosses_bridges_and_joints_that_are_level_with_the_road,
                     *needs(installed_tracks)) {
    for (const char* const name : {"sandtrack", "minigolf"}) {
        const LoadedTrack track = installed(name);
        Simulation simulation{race_for(track, 1, std::array{open_vehicle("dkr/exact")}, 1)};
        drive_to_end(simulation, RacingLine{*track.track});
        BOOST_TEST((simulation.state.end == RaceEnd::all_finished), name);
    }
}

BOOST_AUTO_TEST_CASE(the_largest_track_and_its_terrain_are_within_the_default_budget,
                     *needs(installed_tracks)) {
    Work work{track_work_default};
    const Track track = must(Track::build(installed("black_forest").track->data(), &work));
    BOOST_TEST(track.terrain(work) != nullptr);
}

BOOST_AUTO_TEST_CASE(eight_bots_of_every_model_roam_three_arenas, *needs(installed_tracks)) {
    for (const char* const name : {"lasdunasarena", "stadium", "temple"}) {
        check_every_model_roams(installed(name));
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
