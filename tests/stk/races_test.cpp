#include <boost/test/unit_test.hpp>
#include <cmath>

#include "import/track_source.hpp"
#include "tests/support/bot_race.hpp"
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

}  // namespace

BOOST_AUTO_TEST_SUITE(supertuxkart_races)

BOOST_AUTO_TEST_CASE(all_21_tracks_import_and_bots_finish_at_least_15, *needs(installed_tracks)) {
    int finished = 0;
    for (const auto& [name, lap_metres] : race_tracks) {
        const LoadedTrack track = installed(name);
        BOOST_TEST(std::abs(real(track.track->driveline().lap_length()) - lap_metres) < 0.06, name);
        finished +=
            eight_bots_on(track, RacingLine{*track.track}, 1).state.end == RaceEnd::all_finished ? 1 : 0;
    }
    BOOST_TEST(finished >= 15);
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

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
