#include <boost/test/unit_test.hpp>
#include <csignal>
#include <future>

#include "server/fleet/server_results.hpp"
#include "tests/server/fleet/room_rig.hpp"

// How room servers offer rooms to a matchmaker.

using namespace kartstep;
using namespace kartstep::test;
using namespace std::chrono_literals;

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

BOOST_FIXTURE_TEST_CASE(a_backend_starts_and_ends_a_race_through_the_servers_own_subject, RoomFleet) {
    const RoomServer server{url, folder, "only"};
    const Object room =
        room_on(server, R"({"cup": ["meadow"], "seats": 2, "players": [{"player_id": "p-1"}]})");
    const auto control = [&](const std::string& action) {
        return ask(Object{{"room", room.at("id")}, {"action", action}}.dump(), room.at("run_id"));
    };
    BOOST_TEST(control("end").at("error") == "wrong_phase");
    BOOST_TEST(control("pause").at("error") == "bad_request");
    Guests guests{resolve(server.address).front()};
    Guest& guest = guests.add({.token = room.at("players").at(0).at("token")});
    guest.driving = false;
    BOOST_REQUIRE(guests.run_until([&] { return guest.session.lobby().has_value(); }));
    BOOST_TEST(control("start").at("phase") == "loading");
    BOOST_REQUIRE(guests.run_until([&] { return guest.session.wants_input(real_time()); }));
    BOOST_TEST(control("end").at("phase") == "results");
    BOOST_REQUIRE(guests.run_until_closed());
    BOOST_TEST(guest.session.result()->stop_reason == "the race was ended");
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
        {Object{{"track", source_path("examples/tracks/quarry.toml").string()}}.dump(),
         "neither built in nor loaded"},
        {R"({"laps": 0})", "laps: must be"},
        {R"({"scale": 2})", "scale: no file is read"},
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

BOOST_AUTO_TEST_SUITE_END()
