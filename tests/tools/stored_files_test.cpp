#include <boost/test/unit_test.hpp>

#include "codec/vehicle_codec.hpp"
#include "leaderboard/ledger_file.hpp"
#include "replay/reader.hpp"
#include "tests/support/paths.hpp"
#include "tests/tools/command_line.hpp"

// These files stand for what users stored with each release, so they are never made again. A server raced
// the vehicle and game files on the baked track and signed the replay, which the ledger and the board have.

using namespace kartstep;
using namespace kartstep::test;

namespace {

std::string stored(const std::string& name, int release = 1) {
    return source_path("tests/data/stored-" + std::to_string(release)) / name;
}

/// The first column of what `sql` selects in a ledger.
std::vector<std::int64_t> numbers_in(const fs::path& ledger, std::string_view sql) {
    std::vector<std::string> notes;
    Database database = open_ledger_file(ledger, notes);
    std::vector<std::int64_t> numbers;
    for (Rows rows = database.query(sql); rows.next();) {
        numbers.push_back(rows.integer(0));
    }
    return numbers;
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
    BOOST_TEST(numbers_in(ledger, "SELECT run FROM submissions").size() == 4U);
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

BOOST_AUTO_TEST_CASE(release_2s_ledger_knows_its_replay_by_the_outlines_that_are_made_today) {
    const TemporaryFolder folder;
    fs::copy_file(stored("runs.ledger", 2), folder / "old");
    for (const char* const ledger : {"old", "new"}) {
        const Outcome outcome = run({"verify", stored("signed.ksr", 2), "--trust", stored("trusted.txt", 2),
                                     "--ledger", folder / ledger, "--json"});
        BOOST_TEST(outcome.text("verdict") == "witnessed");
        BOOST_TEST(outcome.text("final_hash") == "4ce190dec6af98d4");
        BOOST_TEST(numbers_in(folder / ledger, "SELECT run FROM submissions").size() == 3U);
    }
    const std::vector<std::int64_t> outlines = numbers_in(folder / "old", "SELECT outline FROM outlines");
    BOOST_TEST(!outlines.empty());
    BOOST_TEST(outlines == numbers_in(folder / "new", "SELECT outline FROM outlines"));
}

BOOST_AUTO_TEST_CASE(release_2s_track_vehicle_and_game_files_still_give_its_replays_rules) {
    const Words race{
        "race",      "--json",
        "--physics", "2",
        "--karts",   "3",
        "--track",   stored("aabdfa3e69b82bfe284908af554c9cbfe0b8f59d6325f2df58342f2f9ed0a088.kstrack", 2),
        "--vehicle", stored("kart.toml", 2),
        "--vehicle", stored("exact.toml", 2),
        "--vehicle", stored("plane.toml", 2),
        "--game"};
    for (const char* const game : {"party.toml", "party.ksgame"}) {
        Words words = race;
        words.push_back(stored(game, 2));
        BOOST_TEST(run(words).text("rules_hash") ==
                   run({"verify", stored("signed.ksr", 2), "--json"}).text("rules_hash"));
    }
    const Replay replay = read_replay(read_file(stored("signed.ksr", 2), file_bytes_max)).replay.value();
    const Result<Vehicle> baked = decode_vehicle(read_file(stored("kart.ksvehicle", 2), file_bytes_max));
    BOOST_CHECK(baked && *baked == replay.header.setup.vehicles.front());
}

BOOST_AUTO_TEST_SUITE_END()
