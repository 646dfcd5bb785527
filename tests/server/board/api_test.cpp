#include <boost/test/unit_test.hpp>
#include <set>

#include "tests/server/board/board_rig.hpp"
#include "tests/support/openapi.hpp"

namespace kartstep::test {
namespace {

using Answer = nlohmann::json;

std::string error_of(const Answer& answer) {
    return answer.at("error");
}

std::string objections_in(const Answer& run, std::size_t category = 0) {
    return run.at("standings").at(category).at("objections").dump();
}

struct ApiRig : BoardRig {
    /// Its one run.
    Answer enter(ByteView replay, const std::string& bearer = "") const {
        return upload(201, replay, bearer).at("runs").at(0);
    }
    void moderate(const std::string& action, const Answer& subject) const {
        const Answer body{{"action", action}, {subject.is_string() ? "player_id" : "run", subject}};
        call(201, "/v1/moderation/log", moderator, body.dump());
    }
    [[nodiscard]] std::size_t flagged() const {
        return call(200, "/v1/moderation/flagged", moderator).at("runs").size();
    }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(board_api, ApiRig)

BOOST_AUTO_TEST_CASE(agrees_with_its_openapi_file) {
    const OpenApi described{"docs/board-openapi.yaml"};
    BOOST_TEST((send("/openapi.yaml").body == described.text));
    BOOST_TEST(route_names(BoardApi::routes()) == described.routes(), boost::test_tools::per_element());

    const Answer run = enter(served("red"));
    described.check_keys(get("/v1/board"), "Board");
    described.check_keys(get("/v1/categories/lap"), "Category");
    described.check_keys(get("/v1/categories/lap/top").at("times").at(0), "Time");
    described.check_keys(run.at("inputs"), "Inputs");
    moderate("strike", 1);
    described.check_keys(call(200, "/v1/moderation/log", moderator).at("lines").at(0), "LogLine");
}

BOOST_AUTO_TEST_CASE(stores_a_race_once_and_gives_it_back) {
    const Bytes replay = served("red");
    const Answer run = enter(replay, token("anyone"));
    BOOST_CHECK(run.at("player_id") == "red");
    BOOST_CHECK(run.at("witnessed") == true);
    BOOST_CHECK(run.at("lap_times_s") == Answer::array({run.at("time_s")}));
    BOOST_CHECK(upload(200, replay).at("runs").at(0) == run);
    BOOST_TEST(get("/v1/runs?player=red").at("runs").size() == 1U);
    BOOST_TEST((send("/v1/runs/1/replay").body == text_of(replay)));
    BOOST_TEST(send("/v1/runs/1/plot").body.find("<svg") != std::string::npos);
    const std::string track = send("/v1/tracks/" + run.at("track_hash").get<std::string>()).body;
    BOOST_TEST(static_cast<bool>(decode_track(bytes_of(track), lap.race().setup().track_hash)));
    BOOST_TEST(send("/metrics").body.find(R"(replays_total{outcome="duplicate"} 1)") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(pages_through_times_and_finds_a_player) {
    std::map<double, std::string> by_time;
    std::vector<double> records;
    for (const std::string player : {"a", "b", "c", "d", "e", "f", "g"}) {
        const double time = enter(served(player)).at("time_s");
        by_time[time] = player;
        if (records.empty() || time < records.front()) {
            records.insert(records.begin(), time);
        }
    }
    auto expected = by_time.begin();
    int rank = 0;
    for (Answer page = get("/v1/categories/lap/top?limit=3");;) {
        for (const Answer& time : page.at("times")) {
            BOOST_CHECK(time.at("player_id") == expected++->second);
            BOOST_CHECK(time.at("rank") == ++rank);
        }
        if (page.at("next_after").is_null()) {
            break;
        }
        page = get("/v1/categories/lap/top?limit=3&after=" + page.at("next_after").get<std::string>());
    }
    BOOST_TEST(rank == 7);

    const std::string second = std::next(by_time.begin())->second;
    BOOST_CHECK(get("/v1/categories/lap/best?player=" + second).at("rank") == 2);
    BOOST_TEST(get("/v1/categories/lap/around?limit=2&player=" + second).at("times").size() == 4U);
    const Answer history = get("/v1/categories/lap/records").at("times");
    BOOST_TEST(std::ranges::equal(records, history, {}, {},
                                  [](const Answer& time) { return time.at("time_s").get<double>(); }));
    for (const char* const wrong : {"top?limit=0", "top?limit=201", "top?after=x", "top?page=2", "best"}) {
        call(400, std::string{"/v1/categories/lap/"} + wrong);
    }
    for (const char* const absent :
         {"categories/lap/best?player=z", "categories/none", "runs/8", "tracks/0"}) {
        call(404, std::string{"/v1/"} + absent);
    }
}

BOOST_AUTO_TEST_CASE(changes_nothing_without_its_own_token) {
    const std::string replay{text_of(served("red"))};
    const std::string expired = *mint_board_token(
        {{"red", "", {}}, true}, real_wall_time() - std::chrono::hours{1}, board_token_key(path));
    for (const std::string& bearer : {std::string{}, expired, BoardFolder{}.token("red", true)}) {
        call(401, "/v1/replays", bearer, replay);
        call(401, "/v1/moderation/flagged", bearer);
    }
    call(403, "/v1/moderation/log", token("red"), R"({"action": "ban", "player_id": "blue"})");
    BOOST_TEST(ranked().empty());
}

BOOST_AUTO_TEST_CASE(limits_the_size_and_the_rate_of_uploads) {
    restart({.upload_bytes_max = 1000, .uploads_per_minute = 2});
    upload(413, Bytes(1001));
    const std::string red = token("red");
    BOOST_TEST(error_of(upload(422, Bytes(1000), red)) == "corrupt");
    upload(422, Bytes(1), red);
    upload(429, Bytes(1), red);
    upload(422, Bytes(1), token("blue"));
}

BOOST_AUTO_TEST_CASE(takes_offline_runs_only_where_they_are_allowed_and_as_their_uploaders) {
    const Inputs inputs = lap.next_lap(seed);
    const Occasion claimed{{"r", {{"champion", "Champion", {}}}}, 5};
    const Bytes offline = lap.replay(inputs, claimed);
    BOOST_TEST(error_of(upload(422, offline)) == "not-witnessed");
    add({.name = "casual", .takes_offline = true}, lap.race());

    const Answer run = enter(offline, token("blue"));
    BOOST_CHECK(run.at("name") == "blue's name");
    BOOST_CHECK(run.at("witnessed") == false);
    BOOST_CHECK(run.at("raced_at_ms") > 5);
    BOOST_TEST(ranked("casual") == "blue ");
    BOOST_TEST(ranked().empty());

    // A stranger's signature, or none, does not take the place of the server's race.
    const Occasion hosted{claimed.info, 5, RoomKind::token};
    BOOST_TEST(error_of(upload(422, lap.replay(inputs, hosted, ServerKey{KeyBytes{8}}))) == "not-witnessed");
    BOOST_TEST(error_of(upload(422, lap.replay(inputs, hosted))) == "not-witnessed");
    enter(lap.replay(inputs, hosted, server_key));
    BOOST_TEST(ranked("casual") == "champion ");
    BOOST_TEST(objections_in(get("/v1/runs/1")) == R"(["resubmitted"])");
}

BOOST_AUTO_TEST_CASE(lets_the_author_claim_an_offline_run_that_was_taken_from_a_thief) {
    add({.name = "casual", .takes_offline = true}, lap.race());
    const Bytes offline = lap.replay(lap.next_lap(seed), {{"", {{"", "Written in the file", {}}}}});
    enter(offline, token("thief"));
    BOOST_TEST(send("/v1/runs/1/plot").body.find("Written") == std::string::npos);
    upload(200, offline, token("red"));
    moderate("strike", 1);
    upload(200, offline, token("thief"));
    BOOST_TEST(objections_in(enter(offline, token("red"))) == R"(["resubmitted"])");
    moderate("forgive", 2);
    moderate("forgive", 1);
    BOOST_TEST(ranked("casual") == "red ");
}

BOOST_AUTO_TEST_CASE(refuses_other_rules_and_ranks_stored_runs_in_a_new_category) {
    const SoloLap other{"meadow", "kart/medium"};
    BOOST_TEST(error_of(upload(422, other.replay(other.next_lap(seed)))) == "no-category");
    enter(served("red", lap.drive(Hands::pad, 1).value()));
    add({.name = "keys", .input_limits = {.stick_positions = 3}}, lap.race());
    add({.name = "again"}, lap.race());
    BOOST_TEST(ranked("again") == "red ");
    BOOST_TEST(ranked("keys").empty());
    BOOST_TEST(objections_in(get("/v1/runs/1"), 1) == R"(["input-limit"])");
    BOOST_TEST(flagged() == 1U);
}

BOOST_AUTO_TEST_CASE(holds_a_copy_back_until_it_is_forgiven) {
    Inputs inputs = lap.drive(Hands::pad, 1).value();
    const Bytes original = served("red", inputs);
    inputs[inputs.size() - 20].x = 127;
    enter(served("cheat", lap.play(inputs).value()));
    BOOST_TEST(ranked() == "cheat ");
    enter(original);
    BOOST_TEST(ranked() == "red ");
    BOOST_TEST(get("/v1/categories/lap/records").at("times").size() == 1U);

    const Answer copy = call(200, "/v1/moderation/flagged", moderator).at("runs").at(0);
    BOOST_TEST(objections_in(copy) == R"(["near-copy"])");
    BOOST_CHECK(copy.at("similar_to").at("original").at("player_id") == "red");
    BOOST_CHECK(copy.at("similar_to").at("share") > 0.98);
    moderate("forgive", 1);
    BOOST_TEST(flagged() == 0U);
    BOOST_CHECK(get("/v1/categories/lap").at("players") == 2);
    moderate("restore", 1);
    BOOST_TEST(ranked() == "red ");
}

BOOST_AUTO_TEST_CASE(hides_what_is_struck_or_banned_and_logs_it) {
    enter(served("red"));
    for (const auto& [action, undo, subject] :
         {std::tuple{"strike", "restore", Answer(1)}, {"ban", "unban", Answer("red")}}) {
        moderate(action, subject);
        BOOST_TEST(ranked().empty());
        BOOST_TEST(get("/v1/runs?player=red").at("runs").empty());
        call(404, "/v1/runs/1/replay");
        call(200, "/v1/runs/1", moderator);
        upload(subject.is_string() ? 403 : 422, Bytes(1), token("red"));
        moderate(undo, subject);
        BOOST_TEST(ranked() == "red ");
    }
    const Answer lines = call(200, "/v1/moderation/log", moderator).at("lines");
    BOOST_TEST(lines.size() == 4U);
    BOOST_CHECK(lines.at(0).at("action") == "unban");
    BOOST_CHECK(lines.at(0).at("moderator") == "moderator");
    for (const char* const wrong : {"[", R"({"action": "ban"})", R"({"action": "praise", "run": 1})",
                                    R"({"action": "strike", "run": "1"})"}) {
        call(400, "/v1/moderation/log", moderator, wrong);
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
