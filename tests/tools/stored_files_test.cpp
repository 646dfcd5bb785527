#include <boost/test/unit_test.hpp>

#include "leaderboard/ledger_file.hpp"
#include "tests/support/paths.hpp"
#include "tests/tools/command_line.hpp"

// These files stand for what users stored with the first release, so they are never made again. A server
// raced the vehicle files on the baked track and signed the replay, and `verify` entered that in the ledger.

using namespace kartstep;
using namespace kartstep::test;

namespace {

std::string stored(const std::string& name) {
    return source_path("tests/data/stored-1") / name;
}

std::int64_t runs_in(const fs::path& ledger) {
    std::vector<std::string> notes;
    return open_ledger_file(ledger, notes).integer("SELECT count(*) FROM submissions").value();
}

}  // namespace

BOOST_AUTO_TEST_SUITE(stored_files)

BOOST_AUTO_TEST_CASE(a_signed_replay_is_still_witnessed_and_known_to_its_ledger) {
    const TemporaryFolder folder;
    const std::string ledger = folder / "runs.ledger";
    fs::copy_file(stored("runs.ledger"), ledger);
    const Outcome outcome =
        run({"verify", stored("signed.ksr"), "--trust", stored("trusted.txt"), "--ledger", ledger, "--json"});
    BOOST_TEST(outcome.text("verdict") == "witnessed");
    BOOST_TEST(outcome.text("final_hash") == "88022bc10c962868");
    BOOST_TEST(runs_in(ledger) == 4);
}

BOOST_AUTO_TEST_CASE(the_track_and_vehicle_files_still_give_that_replays_rules) {
    const TemporaryFolder folder;
    const std::string replay = folder / "again.ksr";
    Words race{"race",
               "--physics",
               "1",
               "--karts",
               "4",
               "--laps",
               "1",
               "--out",
               replay,
               "--track",
               stored("7cf547b8a68248f0ff942dd7deec5cde53602fb29af2331d50f40560d8ce5638.kstrack")};
    for (const std::string model : {"dkr", "pod", "grip", "momentum"}) {
        race.insert(race.end(), {"--vehicle", stored(model + ".toml")});
    }
    BOOST_REQUIRE(run(race).status == 0);
    BOOST_TEST(run({"verify", replay, "--json"}).text("rules_hash") ==
               run({"verify", stored("signed.ksr"), "--json"}).text("rules_hash"));
}

BOOST_AUTO_TEST_SUITE_END()
