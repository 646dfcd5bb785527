#include <atomic>
#include <boost/test/unit_test.hpp>
#include <csignal>
#include <thread>

#include "codec/files.hpp"
#include "tests/server/board/board_rig.hpp"
#include "tests/server/fleet/processes.hpp"
#include "tests/support/effort.hpp"
#include "tests/support/errors.hpp"

namespace kartstep::test {
namespace {

/// Replays that must each be uploaded until the board answers, as its API asks.
struct Uploads : BoardRig {
    /// Several threads may call it. It returns when there are none left, or the board is gone.
    void send_some(const std::string& url) {
        for (std::size_t i = 0; i < replays.size(); ++i) {
            if (answered[i] || claimed[i].exchange(true)) {
                continue;
            }
            try {
                const int status = HttpClient{url, moderator}.send("POST", "/v1/replays", replays[i]).status;
                answered[i] = status == 200 || status == 201;
                answers += answered[i] ? 1 : 0;
            } catch (const InputError&) {
                claimed[i] = false;
                return;
            }
        }
    }

    std::vector<std::string> replays =
        std::vector<std::string>(static_cast<std::size_t>(cases(KARTSTEP_SANITIZED ? 20 : 200)));
    std::vector<std::atomic<bool>> claimed = std::vector<std::atomic<bool>>(replays.size());
    std::vector<std::atomic<bool>> answered = std::vector<std::atomic<bool>>(replays.size());
    std::atomic<std::int64_t> answers = 0;
};

}  // namespace

BOOST_FIXTURE_TEST_CASE(a_board_that_is_killed_keeps_each_run_that_it_acknowledged_once, Uploads) {
    board.reset();
    for (std::size_t i = 0; i < replays.size(); ++i) {
        replays[i] = text_of(served(std::to_string(i)));
    }
    Random random{5};
    std::size_t kills = 0;
    for (; answers < std::ssize(replays) && kills < replays.size(); ++kills) {
        const Process serving{kartstep_with({"board", "serve", path, "--listen", "127.0.0.1:0", "--json",
                                             "--jobs", "2", "--trust", to_text(server_key.public_key())})};
        BOOST_REQUIRE_MESSAGE(in_time([&] { return serving.out().ends_with('\n'); }), serving.err());
        const std::string url = nlohmann::json::parse(serving.out()).at("url");
        const std::int64_t enough =
            std::min(answers + random.between(1, 20), std::int64_t{std::ssize(replays)});
        std::array<std::jthread, 3> senders;
        for (std::jthread& sender : senders) {
            sender = std::jthread{[&] { send_some(url); }};
        }
        BOOST_TEST(in_time([&] { return answers >= enough; }), serving.err());
        std::this_thread::sleep_for(std::chrono::microseconds{random.between(0, 20'000)});
        serving.signal(SIGKILL);
    }
    BOOST_TEST_MESSAGE(kills << " kills during " << replays.size() << " uploads");

    restart();
    std::int64_t ranked_runs = 0;
    for (std::size_t i = 0; i < replays.size(); ++i) {
        const nlohmann::json runs = get("/v1/runs?player=" + std::to_string(i)).at("runs");
        BOOST_TEST_REQUIRE(runs.size() == 1U, "player " << i);
        BOOST_TEST((send("/v1/runs/" + runs.at(0).at("run").dump() + "/replay").body == replays[i]));
        ranked_runs += runs.at(0).at("similar_to").is_null() ? 1 : 0;
    }
    BOOST_CHECK(get("/v1/categories/lap").at("players") == ranked_runs);
}

BOOST_FIXTURE_TEST_CASE(a_backup_of_a_running_board_is_a_board_of_that_moment, BoardRig) {
    upload(201, served("red"));
    const std::filesystem::path backup = scratch / "backup.db";
    BoardStore{path, BoardStore::IfAbsent::fail}.back_up(backup);
    upload(201, served("blue"));
    BOOST_TEST(refuses([&] { BoardStore(path, BoardStore::IfAbsent::fail).back_up(backup); }, "exists"));

    path = scratch / "restored";
    std::filesystem::create_directory(path);
    std::filesystem::rename(backup, path / "board.db");
    restart();
    BOOST_TEST(ranked() == "red ");
    BOOST_TEST(send("/v1/runs/1/plot").status == 200);
}

BOOST_FIXTURE_TEST_CASE(release_2s_board_opens_whole, BoardRig) {
    const std::filesystem::path stored = source_path("tests/data/stored-2");
    path = scratch / "stored";
    std::filesystem::create_directory(path);
    std::filesystem::copy_file(stored / "board.db", path / "board.db");
    restart();
    moderator = token("moderator", true);
    BOOST_TEST(ranked("sprint") == "p-17 ");
    BOOST_CHECK(get("/v1/categories/sprint").at("input_limits").at("taps") == 14);
    BOOST_CHECK(call(200, "/v1/moderation/log", moderator).at("lines").at(0).at("player_id") == "p-18");
    upload(403, Bytes(1), token("p-18"));
    const nlohmann::json run = upload(200, read_file(stored / "signed.ksr", 1 << 20)).at("runs").at(0);
    BOOST_CHECK(run.at("time_s") == 11.051315);
    BOOST_CHECK(run.at("splits_s").at(0) == 6.004064);
    BOOST_TEST(send("/v1/runs/1/plot").status == 200);
}

}  // namespace kartstep::test
