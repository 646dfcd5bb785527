#include <boost/test/unit_test.hpp>

#include "content/tracks.hpp"
#include "tests/support/effort.hpp"
#include "tests/support/network.hpp"

using namespace kartstep;
using namespace kartstep::test;

BOOST_AUTO_TEST_CASE(eight_clients_on_a_bad_link_stay_in_step_on_a_hundred_seeds) {
    const LoadedTrack track = *builtin_track(default_track_name);
    for (std::int64_t seed = 1; seed <= cases(100); ++seed) {
        BOOST_TEST_INFO_SCOPE("seed " << seed);
        NetworkedRace race{server_settings(setup_for(8, 1, static_cast<std::uint64_t>(seed)), 8, track)};
        for (int client = 0; client < 8; ++client) {
            race.network.add_client(bad_link);
        }
        const std::uint64_t hash = race.finish();
        BOOST_CHECK(race.result().state().end == RaceEnd::all_finished);
        for (const SimulatedClient& client : race.network.clients()) {
            BOOST_REQUIRE(client.session.final_hash() == hash);
            BOOST_TEST(client.session.predictor()->statistics().desyncs == 0U);
            BOOST_TEST(client.session.predictor()->statistics().rollbacks > 0U);
        }
        for (const Seat& seat : race.result().seats()) {
            BOOST_TEST(seat.statistics().takeovers == 0U);
            BOOST_TEST(seat.statistics().late_ticks * 20 < race.result().state().tick);
        }
    }
}
