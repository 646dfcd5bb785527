#include <boost/test/unit_test.hpp>
#include <set>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "content/games.hpp"
#include "content/tracks.hpp"
#include "content/vehicles.hpp"
#include "replay/verifier.hpp"
#include "tests/support/file_text.hpp"
#include "tests/support/paths.hpp"

using namespace kartstep;
using namespace kartstep::test;

BOOST_AUTO_TEST_SUITE(own_content)

BOOST_AUTO_TEST_CASE(only_our_own_vehicles_and_games_are_built_in) {
    const std::vector<std::string> vehicles{"kart/heavy", "kart/light", "kart/medium", "momentum/runner"};
    BOOST_TEST(builtin_vehicle_names() == vehicles, boost::test_tools::per_element());
    for (const std::string& name : vehicles) {
        BOOST_TEST(builtin_vehicle(name).has_value());
    }
    BOOST_TEST(default_vehicle_name == "kart/medium");
    BOOST_TEST(!builtin_vehicle("dkr/diddy"));
    BOOST_TEST(!builtin_game("balloons"));
    BOOST_TEST(builtin_game("party").has_value());
}

BOOST_AUTO_TEST_CASE(replays_bring_the_vehicles_and_games_that_are_left_out) {
    const TrackFinder find_track = [](const Digest& hash) -> Result<LoadedTrack> {
        return builtin_track(hash).value();
    };
    std::set<std::string> brought;
    for (const char* const name : {"physics-1/meadow-all-finish.ksr", "physics-2/yard-balloons.ksr"}) {
        const std::string file = file_text(source_path("tests/data/corpus") / name);
        const Verification verification = verify_replay(bytes_of(file), find_track);
        BOOST_REQUIRE_MESSAGE(verification.verdict == Verdict::reproduced, verification.reason);
        const Setup& setup = verification.simulated.value().race.setup();
        for (const Vehicle& vehicle : setup.vehicles) {
            brought.insert(vehicle.name);
        }
    }
    BOOST_TEST(brought.contains("dkr/diddy"));
}

BOOST_AUTO_TEST_SUITE_END()
