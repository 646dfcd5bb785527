#include <boost/test/unit_test.hpp>
#include <csignal>
#include <future>
#include <nlohmann/json.hpp>
#include <sstream>

#include "server/fleet/server_outbox.hpp"
#include "server/fleet/server_results.hpp"
#include "tests/fleet/processes.hpp"
#include "tests/host/live.hpp"

// Real room servers around a real broker.

using namespace kartstep;
using namespace kartstep::test;
using namespace std::chrono_literals;

namespace {

using Object = nlohmann::json;

const std::string one_player = R"({"players": [{"player_id": "p-1", "name": "Red"}]})";

std::vector<Object> objects_in(const std::string& text) {
    std::vector<Object> objects;
    std::istringstream lines{text};
    for (std::string line; std::getline(lines, line) && !lines.eof();) {
        objects.push_back(Object::parse(line));
    }
    return objects;
}

/// A server whose races last a second of their own time, and wait for their players' inputs.
struct RoomServer : Process {
    RoomServer(const std::string& url, const TemporaryFolder& folder, const std::string& name,
               const Arguments& more = {})
        : Process{kartstep_with({"serve",        "--json",
                                 "--listen",     "127.0.0.1:0",
                                 "--karts",      "2",
                                 "--time-limit", "1",
                                 "--strict",     "--strict-timeout",
                                 "60000",        "--no-quick-match",
                                 "--nats",       url,
                                 "--key",        folder / "server.key",
                                 "--token-key",  folder / "token.key",
                                 "--outbox",     folder / name}) +
                  more} {
        BOOST_REQUIRE_MESSAGE(in_time([&] { return has(out(), "\n") || !running(); }) && running(), err());
        address = objects_in(out()).at(0).at("listening");
    }

    std::string address;
};

/// A player who holds up its race until told to finish it.
struct HeldPlayer {
    explicit HeldPlayer(const Object& room) : guests{resolve(room.at("address").get<std::string>()).front()} {
        guest = &guests.add({.token = room.at("players").at(0).at("token")});
        guest->driving = false;
        BOOST_REQUIRE_MESSAGE(guests.run_until([&] { return guest->racing(); }), guest->close_name());
    }

    void finish() {
        guest->driving = true;
        BOOST_REQUIRE(guests.run_until_closed());
    }

    Guests guests;
    Guest* guest = nullptr;
};

struct RoomFleet {
    explicit RoomFleet(const std::string& configuration = {}, const std::string& login = {})
        : nats{configuration}, url{"nats://" + login + "127.0.0.1:" + nats.port()} {
        SecretRandom random = SecretRandom::system();
        write_key_file(folder / "server.key", ServerKey::generate(random));
        write_key_file(folder / "token.key", TokenKey::generate(random));
    }

    /// Null if no server listens.
    [[nodiscard]] Object ask(const std::string& request = one_player, const std::string& pool = "default",
                             Milliseconds timeout = 60s) const {
        const auto answer =
            connect_broker({.url = url}, "test")->request("rooms." + pool, bytes_of(request), timeout);
        return answer ? Object::parse(text_of(*answer)) : Object{};
    }

    /// Asks until that server has joined its pool and answers.
    [[nodiscard]] Object room_on(const RoomServer& server, const std::string& request = one_player) const {
        Object room;
        BOOST_REQUIRE_MESSAGE(in_time([&] {
                                  room = ask(request);
                                  return room.contains("address") && room.at("address") == server.address;
                              }),
                              room.dump());
        return room;
    }

    [[nodiscard]] std::vector<Object> results(const Arguments& more = {}) const {
        const Process reader{
            kartstep_with({"fleet", "results", "--nats", url, "--replays", folder / "saved"}) + more};
        BOOST_TEST(reader.status() == 0, reader.err());
        return objects_in(reader.out());
    }

    void check_saved_replays_verify(std::size_t count) const {
        const Process verify{kartstep_with({"verify", "--json", folder / "saved"})};
        BOOST_TEST(verify.status() == 0, verify.out() << verify.err());
        const auto reproduced = [](const Object& line) { return line.value("verdict", "") == "reproduced"; };
        BOOST_TEST(std::cmp_equal(std::ranges::count_if(objects_in(verify.out()), reproduced), count));
    }

    [[nodiscard]] std::ptrdiff_t files_in(const std::string& name, const std::string& extension) const {
        return std::ranges::count_if(std::filesystem::recursive_directory_iterator{folder / name},
                                     [&](const auto& file) { return file.path().extension() == extension; });
    }

    TemporaryFolder folder;
    NatsServer nats;
    std::string url;
};

/// The example, but for the lines about this machine.
std::string example_broker_configuration() {
    std::string kept = "SERVER_PASSWORD: s\nBACKEND_PASSWORD: b\nWORKER_PASSWORD: w\nADMIN_PASSWORD: a\n";
    std::istringstream lines{file_text(source_path("examples/deployment/nats-server.conf"))};
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with("listen") && !line.starts_with("tls") && !line.starts_with("jetstream")) {
            kept += line + '\n';
        }
    }
    return kept;
}

std::string small_result(const std::string& race_id) {
    return Object{{"race_id", race_id}, {"track_hash", std::string(64, 'a')}}.dump();
}

}  // namespace

BOOST_AUTO_TEST_SUITE(room_servers)

BOOST_FIXTURE_TEST_CASE(a_drained_server_gets_no_rooms_and_its_race_finishes_and_arrives, RoomFleet) {
    const RoomServer old{url, folder, "old"};
    const Object racing = room_on(old);
    const Object waiting = room_on(old);
    const RoomServer fresh{url, folder, "fresh"};
    static_cast<void>(room_on(fresh, R"({"idle_time_s": 1})"));
    HeldPlayer early{racing};

    old.signal(SIGTERM);
    BOOST_REQUIRE(early.guests.run_until([&] { return has(old.err(), "state=draining"); }));
    for (int count = 0; count < 20; ++count) {
        BOOST_TEST(ask().at("address") == fresh.address);
    }
    // Its token was handed out before the drain, so it still gets its race.
    HeldPlayer late{waiting};
    early.finish();
    late.finish();
    BOOST_TEST(old.status() == 0, old.err());

    const std::vector<Object> arrived = results();
    BOOST_REQUIRE(arrived.size() == 2U);
    BOOST_TEST(arrived[0].at("room") == racing.at("id"));
    BOOST_TEST(arrived[0].at("stop_reason").is_null());
    BOOST_TEST(arrived[0].at("final_hash") == objects_in(old.out()).at(1).at("final_hash"));
    BOOST_TEST(has(arrived[0].at("results").dump(), R"("player_id":"p-1")"));
    BOOST_TEST(arrived[1].at("room") == waiting.at("id"));
    check_saved_replays_verify(2);
    BOOST_TEST(files_in("old", ".result") + files_in("old", ".ksr") == 0);
}

BOOST_FIXTURE_TEST_CASE(results_outlast_an_outage_and_a_killed_server, RoomFleet) {
    const Arguments own_track{"--track", source_path("examples/tracks/quarry.toml")};
    std::optional<RoomServer> server{std::in_place, url, folder, "outbox", own_track};
    const Process follower{kartstep_with({"fleet", "results", "--follow", "--nats", url})};
    HeldPlayer{room_on(*server)}.finish();
    BOOST_REQUIRE(in_time([&] { return objects_in(follower.out()).size() == 1; }));
    BOOST_TEST(results({"--durable", "board"}).size() == 1U);

    const Object second = room_on(*server);
    HeldPlayer player{room_on(*server)};
    nats.stop();
    player.finish();
    HeldPlayer{second}.finish();
    BOOST_REQUIRE(in_time([&] { return files_in("outbox", ".result") == 2; }));
    BOOST_TEST(server->says("publishing_paused"));

    // Killed; then started and stopped without a broker; then without the track that the replays need.
    server.emplace(url, folder, "outbox", Arguments{"--flush-time", "0"});
    server->signal(SIGTERM);
    BOOST_TEST(server->status() == 0);
    BOOST_TEST(has(server->err(), "outbox_left results=2"), server->err());
    server.emplace(url, folder, "outbox");
    nats.start();
    BOOST_REQUIRE(in_time([&] { return files_in("outbox", ".result") == 0; }));
    static_cast<void>(room_on(*server));

    std::filesystem::remove_all(folder / "saved");
    const std::vector<Object> arrived = results({"--durable", "board"});
    BOOST_REQUIRE(arrived.size() == 2U);
    BOOST_TEST(arrived[0].at("stop_reason").is_null());
    BOOST_TEST(arrived[0].at("bot_takeovers") == 0);
    BOOST_TEST(arrived[1].at("room") == second.at("id"));
    check_saved_replays_verify(2);
    BOOST_TEST(results({"--durable", "board"}).empty());
    BOOST_TEST(in_time([&] { return has(follower.out(), arrived[1].at("race_id").get<std::string>()); }),
               follower.err());
}

BOOST_FIXTURE_TEST_CASE(a_result_that_is_sent_again_is_stored_once_with_a_replay_of_any_size, RoomFleet) {
    const std::string replay(2 * blob_chunk_bytes + 1, '\n');
    std::filesystem::create_directory(folder / "outbox");
    for (const char* name : {"outbox/000000000001.result", "outbox/000000000003.result"}) {
        write_file(folder / name, bytes_of(small_result("twice") + '\n' + replay));
    }
    write_file(folder / "outbox/000000000002.result", bytes_of("{"));
    const RoomServer server{url, folder, "outbox"};
    server.signal(SIGTERM);
    BOOST_TEST(server.status() == 1);
    BOOST_TEST(has(server.err(), "000000000002.result is damaged"), server.err());
    BOOST_TEST(files_in("outbox", ".bad") == 1);
    BOOST_TEST(results().size() == 1U);
    BOOST_TEST((file_text(folder / "saved/twice.ksr") == replay));

    nats.connect()->purge(replays_stream, "replays.>");
    nats.connect()->store("races.default", bytes_of(small_result("../outside")));
    const Process reader{kartstep_with({"fleet", "results", "--nats", url, "--replays", folder / "later"})};
    BOOST_TEST(reader.status() == 1);
    BOOST_TEST(objects_in(reader.out()).at(0).at("replay_error") == "the broker no longer has it");
    BOOST_TEST(has(reader.err(), "message 2 of the stream is not a result"), reader.err());
}

BOOST_FIXTURE_TEST_CASE(requests_that_reach_a_server_as_it_fills_are_passed_on, RoomFleet) {
    const RoomServer small{url, folder, "small", {"--max-rooms", "2"}};
    static_cast<void>(room_on(small));
    small.freeze();
    std::vector<std::future<Object>> answers;
    {
        const auto watcher = nats.connect();
        const auto copies = watcher->subscribe("rooms.default");
        static_cast<void>(
            watcher->stream_state(races_stream));  // A round trip, after which it is subscribed.
        for (int count = 0; count < 8; ++count) {
            answers.push_back(std::async(std::launch::async, [&] { return ask(); }));
            BOOST_REQUIRE(copies->next(60s));
        }
    }
    const RoomServer other{url, folder, "other", {"--max-rooms", "6"}};
    BOOST_REQUIRE(other.says("state=offering"));
    // Its answer follows its subscription, which the broker therefore has.
    BOOST_REQUIRE(in_time([&] { return !nats.connect()->gather(status_subject, {}, 200ms, 1).empty(); }));
    small.signal(SIGCONT);

    std::map<std::string, int> outcomes;
    for (std::future<Object>& answer : answers) {
        const Object room = answer.get();
        ++outcomes[room.value("address", room.value("error", ""))];
    }
    BOOST_TEST(outcomes[small.address] == 1);
    BOOST_TEST(outcomes[other.address] == 6);
    BOOST_TEST(outcomes["server_full"] == 1);
    BOOST_TEST(in_time([&] { return ask().is_null(); }));

    const std::vector<Bytes> statuses = nats.connect()->gather(status_subject, {}, 60s, 2);
    BOOST_TEST(statuses.size() == 2U);
    for (const Bytes& text : statuses) {
        const Object status = Object::parse(text_of(text));
        BOOST_TEST(status.at("kind") == "server");
        BOOST_TEST(status.at("state") == "full");
        BOOST_TEST(status.at("rooms") == (status.at("address") == small.address ? 2 : 6));
    }
}

BOOST_FIXTURE_TEST_CASE(a_room_that_nobody_enters_gives_its_place_back, RoomFleet) {
    const RoomServer server{url, folder, "outbox", {"--max-rooms", "1"}};
    const Object abandoned = room_on(server, R"({"idle_time_s": 1})");
    BOOST_TEST(room_on(server).at("id") != abandoned.at("id"));
}

BOOST_FIXTURE_TEST_CASE(a_server_that_hangs_drops_out_after_few_requests_even_without_pings, RoomFleet) {
    const RoomServer server{url, folder, "outbox"};
    static_cast<void>(room_on(server));
    const auto asker = nats.connect();
    const auto ask_often = [&] {
        int answered = 0;
        for (int count = 0; count < 50; ++count) {
            answered += asker->request("rooms.default", bytes_of("{"), 60s) ? 1 : 0;
        }
        return answered;
    };
    std::vector<std::future<int>> askers(4);
    std::ranges::generate(askers, [&] { return std::async(std::launch::async, ask_often); });
    for (std::future<int>& answered : askers) {
        BOOST_TEST(answered.get() == 50);
    }

    server.freeze();
    // A second place may be open, in the middle of a renewal.
    for (int count = 0; count < 2 * 64; ++count) {
        asker->publish("rooms.default", {});
    }
    BOOST_TEST(!asker->request("rooms.default", {}, 60s));
    server.signal(SIGCONT);
    static_cast<void>(room_on(server));
}

BOOST_AUTO_TEST_CASE(under_the_example_configuration_each_role_works_and_dead_servers_drop_out) {
    const RoomFleet fleet{example_broker_configuration(), "backend:b@"};
    const std::string url = "nats://server:s@127.0.0.1:" + fleet.nats.port();
    const RoomServer live{url, fleet.folder, "live"};
    const RoomServer hung{url, fleet.folder, "hung"};
    const RoomServer killed{url, fleet.folder, "killed"};
    for (const RoomServer* server : {&live, &hung, &killed}) {
        static_cast<void>(fleet.room_on(*server));
    }
    HeldPlayer{fleet.room_on(live)}.finish();
    hung.freeze();
    killed.signal(SIGKILL);
    BOOST_TEST(in_time([&] { return fleet.results().size() == 1; }));
    fleet.check_saved_replays_verify(1);

    int in_a_row = 0;
    BOOST_TEST(in_time([&] {
        try {
            in_a_row = fleet.ask("{}", "default", 2s)["address"] == live.address ? in_a_row + 1 : 0;
            return in_a_row == 30;
        } catch (const BrokerError&) {
            in_a_row = 0;
            return false;
        }
    }));
    hung.signal(SIGCONT);

    const std::string work_url = "nats://worker:w@127.0.0.1:" + fleet.nats.port();
    const Process worker{kartstep_with({"fleet", "worker", "--jobs", "1", "--nats", work_url})};
    const Process verify{kartstep_with({"verify", fleet.folder / "saved", "--nats", work_url})};
    BOOST_TEST(verify.status() == 0, verify.err());
    const auto submitter = connect_broker({.url = work_url}, "test");
    BOOST_TEST(in_time([&] { return submitter->gather(status_subject, {}, 1s, 3).size() == 3; }));
    BOOST_TEST(!submitter->request("rooms.default", {}, 60s));
    BOOST_TEST(!submitter->stream_state(races_stream));
}

BOOST_FIXTURE_TEST_CASE(a_server_that_is_shut_out_finishes_its_race_keeps_the_result_and_fails, RoomFleet) {
    const RoomServer server{url, folder, "outbox"};
    HeldPlayer player{room_on(server)};
    nats.stop();
    const Process locked{{KARTSTEP_NATS_SERVER, "-a", "127.0.0.1", "-p", nats.port(), "--auth", "other"}};
    BOOST_REQUIRE_MESSAGE(player.guests.run_until([&] { return has(server.err(), "nats_refused"); }),
                          server.err());
    player.finish();
    BOOST_TEST(server.status() == 1);
    BOOST_TEST(objects_in(server.out()).at(1).at("stop_reason").is_null());
    BOOST_TEST(files_in("outbox", ".result") == 1);
}

BOOST_FIXTURE_TEST_CASE(the_command_line_gets_a_room_in_a_pool_and_a_token_takes_one_seat, RoomFleet) {
    const RoomServer server{
        url, folder, "outbox", {"--pool", "eu", "--advertise", "localhost:0", "--replays", folder / "kept"}};
    BOOST_REQUIRE(in_time([&] { return !ask("[", "eu").is_null(); }));
    const Arguments command =
        kartstep_with({"fleet", "room", "--nats", url, "--json", "--player", "a", "--player", "b"});
    const Process elsewhere{command};
    BOOST_TEST(elsewhere.status() == 1);
    BOOST_TEST(objects_in(elsewhere.out()).at(0).at("error") == "server_full");

    const Process asked{command + Arguments{"--pool", "eu", "--request", R"({"id": "heat"})"}};
    BOOST_REQUIRE_MESSAGE(asked.status() == 0, asked.err());
    const Object room = objects_in(asked.out()).at(0);
    BOOST_TEST(room.at("address") == "localhost" + server.address.substr(server.address.find(':')));
    BOOST_TEST(room.at("seats") == 2);
    const auto join_as = [&](std::size_t player) {
        return kartstep_with({"join", server.address, "--token", room.at("players").at(player).at("token"),
                              "--server-key", room.at("server_key")});
    };
    const Process first{join_as(0)};
    BOOST_REQUIRE(server.says("free_seats=1"));
    const Process again{join_as(0)};
    BOOST_REQUIRE(server.says("reason=replaced"));
    const Process second{join_as(1)};
    BOOST_TEST(second.status() == 0, second.err());
    BOOST_TEST(again.status() == 0, again.err());
    BOOST_TEST(in_time([&] { return results().size() == 1; }));
    BOOST_TEST(results().at(0).at("pool") == "eu");
    BOOST_TEST(files_in("kept", ".ksr") == 1);
}

BOOST_FIXTURE_TEST_CASE(bad_requests_and_options_are_refused_with_their_cause, RoomFleet) {
    const RoomServer server{url, folder, "outbox", {"--max-rooms", "2"}};
    static_cast<void>(room_on(server, R"({"id": "taken"})"));
    BOOST_TEST(ask(R"({"id": "taken"})").at("error") == "id_taken");
    const std::vector<std::pair<std::string, std::string>> requests{
        {"{", "not JSON"},
        {std::string(70'000, ' '), "65536 bytes"},
        {R"({"player": []})", "the nearest is 'players'"},
        {Object{{"track", source_path("examples/tracks/quarry.toml").string()}}.dump(), "track"},
        {R"({"players": [1]})", "list of up to 128 objects"},
        {R"({"players": [{"name": )" + std::string(30'000, '[') + std::string(30'000, ']') + "}]}",
         "must be a string"},
        {R"({"players": [{"name": "Red"}]})", "players[0]: each player needs a 'player_id'"},
        {R"({"players": [{"player_id": "a"}, {"player_id": "a"}]})", "players[1]: each player needs"},
        {R"({"players": [{"player_id": "a", "name": ")" + std::string(33, 'x') + "\"}]}", "32"},
        {R"({"seats": 1, "players": [{"player_id": "a", "seats": 2}]})", "need 2 seats, and the room has 1"}};
    for (const auto& [request, cause] : requests) {
        const Object answer = ask(request);
        BOOST_TEST(answer.at("error") == "bad_request");
        BOOST_TEST(has(answer.at("message").get<std::string>(), cause), answer.dump());
    }
    // None of them has used the last place.
    BOOST_TEST(ask().contains("address"));

    const Arguments fleet{"--nats", url, "--outbox", folder / "outbox"};
    const std::vector<std::pair<Arguments, std::string>> options{
        {{"--nats", url}, "needs --outbox"},
        {{"--pool", "eu"}, "need --nats"},
        {fleet + Arguments{"--pool", "a.>"}, "--pool"},
        {fleet + Arguments{"--listen", "0.0.0.0:0"}, "with --advertise"},
        {fleet + Arguments{"--advertise", "[::]:7777"}, "players cannot connect"},
        {fleet + Arguments{"--listen", "127.0.0.1:0"}, "another server is using this outbox"}};
    for (const auto& [more, cause] : options) {
        const Process refused{kartstep_with({"serve"}) + more};
        BOOST_TEST(refused.status() == 2);
        BOOST_TEST(has(refused.err(), cause), refused.err());
    }
}

BOOST_AUTO_TEST_CASE(an_outbox_that_fills_gives_up_replays_before_results) {
    const TemporaryFolder folder;
    LogFile file;
    // Each entry then has 4,100 bytes with its replay, and about 130 without.
    write_file(folder / "replay", Bytes(4100 - small_result("a").size() - 1, 7));
    std::optional<ResultOutbox> outbox{std::in_place, folder / "outbox", 10'000, file.log};
    outbox->add("a", small_result("a"), folder / "replay");
    BOOST_TEST(!outbox->is_nearly_full());
    outbox->add("b", small_result("b"), folder / "replay");
    BOOST_TEST(outbox->is_nearly_full());
    for (int count = 0; count < 20; ++count) {
        outbox->add("c", small_result("c"), folder / "replay");
    }
    const OutboxStatistics full = outbox->statistics();
    BOOST_TEST((full.bytes <= 10'000 && full.bytes > 9'800));
    BOOST_TEST(full.results == 2 + full.replays_lost);
    BOOST_TEST(full.results + full.results_lost == 22U);

    outbox.emplace(folder / "outbox", 10'000, file.log);
    BOOST_TEST(outbox->statistics().bytes == full.bytes);
    for (const char* id : {"a", "b"}) {
        const ResultOutbox::Entry entry = outbox->oldest().value();
        BOOST_TEST(entry.race_id == id);
        BOOST_TEST(entry.replay.back() == 7);
        outbox->remove_published(entry);
    }
    BOOST_TEST(outbox->oldest().value().replay.empty());
    BOOST_TEST(has(outbox->oldest().value().json, R"("replay_error":"the outbox is full")"));
    BOOST_TEST(!outbox->is_nearly_full());
}

BOOST_AUTO_TEST_SUITE_END()
