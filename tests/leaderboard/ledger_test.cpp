#include <boost/test/unit_test.hpp>

#include "codec/files.hpp"
#include "tests/leaderboard/ledger_rig.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/file_text.hpp"
#include "tests/support/paths.hpp"

namespace kartstep::test {
namespace {

/// Runs that all have one lap's steering.
struct Rivals : LedgerRig {
    [[nodiscard]] Submission signed_at(const std::string& player, std::int64_t time) {
        Submission run = run_by(player, inputs);
        run.signed_at = time;
        return run;
    }

    [[nodiscard]] Submission offline(const std::string& player) {
        Submission run = signed_at(player, 0);
        run.witnessed = run.rankable = false;
        return run;
    }

    Inputs inputs = lap.drive(Hands::pad, 1).value();
};

struct OldLedger : TemporaryFolder {
    [[nodiscard]] std::int64_t runs_after_opening() {
        return open_ledger_file(file, notes).integer("SELECT count(*) FROM submissions").value();
    }
    [[nodiscard]] std::ptrdiff_t files() const {
        return std::distance(std::filesystem::directory_iterator{path()}, {});
    }

    std::string text = file_text(source_path("tests/data/stored-1/runs.ledger"));
    std::filesystem::path file = path() / "runs.ledger";
    std::vector<std::string> notes;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(claims, Rivals)

BOOST_AUTO_TEST_CASE(the_run_that_was_signed_first_is_the_original_whenever_it_comes) {
    const RunId copy = ledger.enter(signed_at("cheat", 200)).run;
    const Ledger::Entry original = ledger.enter(signed_at("red", 100));
    BOOST_TEST(original_of(original.run) == 0);
    BOOST_TEST(original_of(copy) == original.run);
    BOOST_TEST(original.revised == std::vector{copy});
    BOOST_CHECK(ledger.copying_of(copy).value().objection() == Objection::near_copy);
}

BOOST_AUTO_TEST_CASE(an_unwitnessed_run_never_flags_a_witnessed_one) {
    const RunId early = ledger.enter(offline("cheat")).run;
    const RunId witnessed = ledger.enter(signed_at("red", 100)).run;
    const RunId late = ledger.enter(offline("other cheat")).run;
    BOOST_TEST(original_of(witnessed) == 0);
    BOOST_TEST(original_of(early) == witnessed);
    BOOST_TEST(original_of(late) == witnessed);
}

BOOST_AUTO_TEST_CASE(a_player_may_repeat_their_own_run_even_after_it_was_copied) {
    ledger.enter(signed_at("red", 100));
    ledger.enter(signed_at("cheat", 200));
    Submission renamed = signed_at("red", 300);
    renamed.driver = renamed.name = "Crimson";
    BOOST_TEST(original_of(ledger.enter(renamed).run) == 0);
}

BOOST_AUTO_TEST_CASE(the_true_author_is_cleared_when_their_first_run_comes) {
    const RunId copy = ledger.enter(signed_at("cheat", 200)).run;
    const RunId second = ledger.enter(signed_at("red", 300)).run;
    BOOST_TEST(original_of(second) == copy);
    const RunId first = ledger.enter(signed_at("red", 100)).run;
    BOOST_TEST(original_of(second) == 0);
    BOOST_TEST(original_of(copy) == first);
}

BOOST_AUTO_TEST_CASE(a_run_from_release_1_loses_its_claim_once_its_time_is_known) {
    Submission late = signed_at("cheat", 200);
    Submission early = signed_at("red", 100);
    early.fingerprint = late.fingerprint;
    Submission line = late;
    line.signed_at = line.time = 0;
    line.steering.clear();
    const RunId copy = ledger.enter(line).run;
    const RunId original = ledger.enter(early).run;
    BOOST_TEST(original_of(original) == copy);
    ledger.enter(late);
    BOOST_TEST(original_of(original) == 0);
    BOOST_TEST(original_of(copy) == original);
}

BOOST_AUTO_TEST_CASE(a_copy_that_is_upheld_has_a_path_of_its_own_but_flags_no_other_run_of_its_victim) {
    ledger.enter(signed_at("red", 100));
    const Submission honest = signed_at("blue", 200);
    const RunId upheld = ledger.enter(honest).run;
    ledger.uphold(upheld, true);
    BOOST_TEST(original_of(ledger.enter(signed_at("red", 300)).run) == 0);
    Submission taken = signed_at("red", 400);
    taken.fingerprint = honest.fingerprint;
    const RunId copy = ledger.enter(taken).run;
    BOOST_TEST(original_of(copy) == upheld);
    BOOST_TEST(ledger.uphold(upheld, false) == std::vector{copy});
    BOOST_TEST(original_of(copy) == 0);
}

BOOST_AUTO_TEST_CASE(a_run_that_comes_again_keeps_its_number) {
    const Submission run = signed_at("red", 100);
    const RunId first = ledger.enter(run).run;
    BOOST_TEST(ledger.enter(run).run == first);
    BOOST_TEST(original_of(first) == 0);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(release_1_ledgers, OldLedger)

BOOST_AUTO_TEST_CASE(are_migrated_whole_and_once_with_the_original_kept) {
    for (const std::string& ending : {std::string{}, std::string{R"({"name":"cut sh)"}}) {
        write_file(file, bytes_of(text + ending));
        BOOST_TEST(runs_after_opening() == 4);
        BOOST_TEST(runs_after_opening() == 4);
        BOOST_TEST(file_text(path() / (ending.empty() ? "runs.ledger.v1" : "runs.ledger.v1.2")) ==
                   text + ending);
    }
    BOOST_TEST(notes.size() == 2U);
    BOOST_TEST(files() == 3);
}

BOOST_AUTO_TEST_CASE(are_left_as_they_are_if_a_line_is_damaged) {
    write_file(file, bytes_of(text + "{}\n"));
    BOOST_TEST(refuses([&] { return runs_after_opening(); }, "runs.ledger:6"));
    BOOST_TEST(file_text(file) == text + "{}\n");
    BOOST_TEST(files() == 1);
}

BOOST_AUTO_TEST_CASE(are_not_confused_with_other_databases_or_later_ledgers) {
    for (const DatabaseKind& kind : {DatabaseKind{"notes", 7, 1, "CREATE TABLE notes (text)"},
                                     DatabaseKind{"a ledger", 0x4b53'4c47, 2, "CREATE TABLE later (text)"}}) {
        std::filesystem::remove(file);
        Database{file, kind}.run("SELECT 1");
        const std::string before = file_text(file);
        BOOST_TEST(refuses([&] { return runs_after_opening(); }, "was left as it is"));
        BOOST_TEST((file_text(file) == before));
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
