#include <boost/test/unit_test.hpp>

#include "codec/text.hpp"
#include "tests/tools/command_line.hpp"

// The replays in tests/data/ranking are the first release's, and its server signed all but `fast`.

namespace kartstep::test {
namespace {

struct Board : TemporaryFolder {
    static std::string input(const std::string& name) { return source_path("tests/data/ranking") / name; }

    [[nodiscard]] Outcome verify(const Words& replays, Words words = {}) const {
        words.insert(words.begin(),
                     {"verify", "--json", "--trust", input("trusted.keys"), "--expect-rules", rules});
        for (const std::string& name : replays) {
            words.push_back(input(name + ".ksr"));
        }
        return run(words);
    }

    /// Against the winner.
    static std::string objections(const Outcome& outcome, std::size_t line = 0) {
        const nlohmann::json winner = outcome.json(line).at("results").at(0);
        BOOST_CHECK(winner.at("rankable") == winner.at("objections").empty());
        return winner.at("objections").dump();
    }

    std::string rules{trimmed(file_text(input("rules.txt")))};
    std::string ledger = path() / "ledger";
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(ranking, Board)

BOOST_AUTO_TEST_CASE(a_time_ranks_only_under_expected_rules_and_karts_and_with_an_id) {
    BOOST_TEST(objections(verify({"witnessed_tas"})) == "[]");
    BOOST_TEST(objections(run({"verify", "--json", "--trust", input("trusted.keys"),
                               input("witnessed_tas.ksr")})) == R"(["rules-unchecked"])");
    BOOST_TEST(objections(verify({"witnessed_no_player_id"})) == R"(["no-player-id"])");
    const Words crowd{"witnessed_8_karts_4_seats"};
    BOOST_TEST(objections(verify(crowd)) == R"(["other-karts"])");
    BOOST_TEST(objections(verify(crowd, {"--expect-karts", "7"})) == R"(["other-karts"])");
    BOOST_TEST(objections(verify(crowd, {"--expect-karts", "8"})) == "[]");
    BOOST_TEST(objections(verify({"witnessed_tas"}, {"--expect-karts", "8"})) == "[]");
}

BOOST_AUTO_TEST_CASE(an_unrankable_run_does_not_take_a_path_from_a_rankable_one) {
    BOOST_TEST(objections(verify({"open_room_same_path", "token_room_same_path"}), 1) == "[]");

    const Words remembered{"--ledger", ledger};
    BOOST_TEST(!contains(objections(verify({"open_room_same_path"}, remembered)), "resubmitted"));
    BOOST_TEST(objections(verify({"token_room_same_path"}, remembered)) == "[]");
    BOOST_TEST(contains(objections(verify({"open_room_same_path"}, remembered)), "resubmitted"));
}

BOOST_AUTO_TEST_CASE(an_old_ledgers_line_holds_a_path_against_a_rankable_run_unless_it_shows_an_objection) {
    const auto after_line = [&](const std::string& keys) {
        write_file(ledger, bytes_of("{\"kartstep_ledger\":1}\n{" + keys +
                                    R"(,"name":"Blue","race_id":"r","file":"f","driver":"d",)"
                                    R"("fingerprint":"b2991d5f2095f80080a1ecc78f06da70"})"
                                    "\n"));
        return objections(verify({"token_room_same_path"}, {"--ledger", ledger}));
    };
    BOOST_TEST(after_line(R"("witnessed":true,"player_id":"p-2")") == R"(["resubmitted"])");
    BOOST_TEST(after_line(R"("witnessed":true,"player_id":"")") == "[]");
    BOOST_TEST(after_line(R"("witnessed":false,"player_id":"p-2")") == "[]");
}

BOOST_AUTO_TEST_CASE(a_lap_that_is_played_back_with_one_input_changed_is_a_near_copy_in_any_order) {
    const Outcome together = verify({"witnessed_edited_copy", "witnessed_tas"});
    BOOST_TEST(objections(together, 0) == R"(["near-copy"])");
    BOOST_TEST(objections(together, 1) == "[]");
    const nlohmann::json similar = together.json().at("results").at(0).at("similar_to");
    BOOST_CHECK(similar.at("file") == input("witnessed_tas.ksr"));
    BOOST_CHECK(similar.at("share") > 0.98);

    const Words remembered{"--ledger", ledger};
    BOOST_TEST(objections(verify({"witnessed_edited_copy"}, remembered)) == "[]");
    const nlohmann::json original = verify({"witnessed_tas"}, remembered).json().at("results").at(0);
    BOOST_CHECK(original.at("copied_by").at(0).at("file") == input("witnessed_edited_copy.ksr"));
    BOOST_TEST(objections(verify({"witnessed_edited_copy"}, remembered)) == R"(["near-copy"])");
}

BOOST_AUTO_TEST_CASE(a_vehicle_that_is_not_the_built_in_one_of_its_name_is_shown_as_changed) {
    for (const bool changed : {true, false}) {
        const std::string file = input(changed ? "fast.ksr" : "witnessed_tas.ksr");
        for (Words command : {Words{"verify", file}, Words{"replay", "info", file}}) {
            BOOST_TEST(contains(run(command).out, "dkr/diddy (changed)") == changed);
            command.emplace_back("--json");
            const nlohmann::json json = run(command).json();
            BOOST_CHECK(json.at("results").at(0).at("vehicle_changed") == changed);
            BOOST_TEST(json.at("changed_vehicles").dump() == (changed ? R"(["dkr/diddy"])" : "[]"));
        }
    }
}

BOOST_AUTO_TEST_CASE(wrong_rules_says_what_the_rules_are) {
    const Outcome outcome = run({"verify", input("fast.ksr"), "--expect-rules", rules});
    for (const char* const words : {"wrong-rules", "track 'meadow'", "laps 1;", "vehicles dkr/diddy;",
                                    "cheats none;", "seed not fixed;", "changed: dkr/diddy differs"}) {
        BOOST_TEST(contains(outcome.out, words), words << " in " << outcome.out);
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
