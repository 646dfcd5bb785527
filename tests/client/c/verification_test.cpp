#include <boost/test/unit_test.hpp>
#include <cstddef>
#include <string>

#include "codec/text.hpp"
#include "tests/client/c/handles.hpp"
#include "tests/replay/recording.hpp"
#include "tests/support/file_text.hpp"
#include "tests/support/paths.hpp"

namespace kartstep::test {
namespace {

struct Verifier {
    static std::string input(const std::string& name) { return source_path("tests/data/ranking") / name; }

    [[nodiscard]] kartstep_replay_source source(const std::string& name) {
        path = input(name + ".ksr");
        return sized<kartstep_replay_source>({.path = path.c_str(), .expected = &expected});
    }

    /// Against the first kart.
    static std::string objections(const kartstep_replay_source& replay) {
        BOOST_REQUIRE(verification_of(replay).kart_count > 0);
        const auto kart = filled<kartstep_verified_kart>(kartstep_get_verified_kart, 0U);
        BOOST_TEST(kart.rankable == (kart.objection_count == 0 ? 1U : 0U));
        std::string names;
        for (std::size_t i = 0; i < kart.objection_count; ++i) {
            names.append(i == 0 ? "" : " ").append(kart.objections[i]);
        }
        return names;
    }

    std::string path;
    std::string key{trimmed(file_text(input("trusted.keys")))};
    std::string rules{trimmed(file_text(input("rules.txt")))};
    const char* key_text = key.c_str();
    const char* rules_text = rules.c_str();
    kartstep_expectations expected = sized<kartstep_expectations>(
        {.trusted_keys = &key_text, .rules_hashes = &rules_text, .key_count = 1, .rules_count = 1});
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(verification, Verifier)

BOOST_AUTO_TEST_CASE(a_kart_ranks_only_with_trusted_keys_rules_and_kart_count) {
    BOOST_TEST(objections(source("token_room_same_path")) == "");
    auto kart = filled<kartstep_verified_kart>(kartstep_get_verified_kart, 0U);
    BOOST_TEST(kart.player_id == "p-17");
    BOOST_TEST(kart.time_us == 16'434'191);
    BOOST_TEST(kart.time_lost_us == -1);
    BOOST_TEST(kart.fingerprint == "b2991d5f2095f80080a1ecc78f06da70");
    BOOST_TEST(kartstep_get_verified_kart(1, &kart) == KARTSTEP_NONE);

    BOOST_TEST(verification_of(source("fast")).verdict == KARTSTEP_VERDICT_WRONG_RULES);
    BOOST_TEST(kartstep_get_verified_kart(0, &kart) == KARTSTEP_NONE);

    BOOST_TEST(objections(source("witnessed_8_karts_4_seats")) == "other-karts");
    expected.karts = 8;
    BOOST_TEST(objections(source("witnessed_8_karts_4_seats")) == "");
    expected.key_count = expected.rules_count = 0;
    BOOST_TEST(objections(source("witnessed_tas")) == "not-witnessed rules-unchecked");
    BOOST_TEST(verification_of(source("fast")).verdict == KARTSTEP_VERDICT_REPRODUCED);
    BOOST_TEST(filled<kartstep_verified_kart>(kartstep_get_verified_kart, 0U).vehicle_changed == 1U);
}

BOOST_AUTO_TEST_CASE(a_players_id_keeps_its_exact_bytes) {
    const std::string id{"a\n\xff\0z", 5};
    Recording recording = short_race();
    recording.occasion.info.players = {{.id = id}, {}};
    BOOST_REQUIRE(verification_of(source_of(recording.file(TrackStorage::embedded))).kart_count == 2U);
    const auto kart = filled<kartstep_verified_kart>(kartstep_get_verified_kart, 0U);
    BOOST_TEST(std::string(kart.player_id, kart.player_id_size) == id);
}

BOOST_AUTO_TEST_CASE(a_mistaken_rules_hash_is_an_error_and_leaves_no_kart) {
    const kartstep_replay_source replay = source("witnessed_tas");
    kartstep_verification result = verification_of(replay);
    rules_text = "";
    BOOST_TEST(
        fails(kartstep_verify_replay(&replay, nullptr, 0, &result), KARTSTEP_ERROR_INPUT, "rules_hashes"));
    auto kart = sized<kartstep_verified_kart>();
    BOOST_TEST(kartstep_get_verified_kart(0, &kart) == KARTSTEP_NONE);
}

BOOST_AUTO_TEST_CASE(a_costly_replay_is_neither_verified_nor_played_beyond_its_budget) {
    const Bytes file = costly_race().file(TrackStorage::embedded);
    kartstep_replay_source costly = source_of(file);
    BOOST_TEST(verification_of(costly).verdict == KARTSTEP_VERDICT_OVER_BUDGET);
    BOOST_TEST(verification_of(costly, key_text).verdict == KARTSTEP_VERDICT_UNTRUSTED);
    for (const auto move_on : {kartstep_session_update, kartstep_session_seek}) {
        const Session ghost = Session::replay(costly);
        ok(move_on(ghost.get(), 60));
        BOOST_TEST(ghost.state().end == KARTSTEP_END_STOPPED);
        BOOST_TEST(ghost.state().tick < costly_race().last.tick);
    }

    expected = sized<kartstep_expectations>({.budget = 100});
    costly.expected = &expected;
    BOOST_TEST(verification_of(costly).verdict == KARTSTEP_VERDICT_REPRODUCED);
    const Session ghost = Session::replay(costly);
    ghost.update(60);
    BOOST_TEST(ghost.state().tick == costly_race().last.tick);
}

BOOST_AUTO_TEST_CASE(a_caller_of_the_first_version_is_served_within_its_structs) {
    kartstep_replay_source replay = source("fast");
    replay.size = offsetof(kartstep_replay_source, expected);
    kartstep_verification result{.size = offsetof(kartstep_verification, kart_count), .kart_count = 77};
    ok(kartstep_verify_replay(&replay, nullptr, 0, &result));
    BOOST_TEST(result.verdict == KARTSTEP_VERDICT_REPRODUCED);
    BOOST_TEST(result.kart_count == 77U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
