#include <boost/test/unit_test.hpp>
#include <csignal>
#include <map>

#include "server/fleet/result_space.hpp"
#include "server/fleet/server_results.hpp"
#include "tests/server/fleet/room_rig.hpp"

// What keeps results from being lost when streams fill, servers die and brokers have limits.

using namespace kartstep;
using namespace kartstep::test;
using namespace std::chrono_literals;

namespace {

/// Fills an outbox with the races `race-1` and on, each with a replay of 1,000 bytes.
void stock_outbox(const std::filesystem::path& outbox, int count) {
    make_folder(outbox);
    for (int number = 1; number <= count; ++number) {
        std::string replay = std::to_string(number);
        const std::string name = std::string(12 - replay.size(), '0') + replay + ".result";
        const std::string result = small_result("race-" + replay);
        replay.resize(1000, '.');
        write_file(outbox / name, bytes_of((result + '\n').append(replay)));
    }
}

/// As release 1 made them, but for their sizes.
void make_lossy_streams(Broker& broker, std::int64_t races_bytes, std::int64_t replays_bytes,
                        std::chrono::seconds age = std::chrono::days{7}) {
    broker.ensure_streams({{.name = "races",
                            .subjects = "races.*",
                            .age_max = age,
                            .bytes_max = races_bytes,
                            .drops_oldest = true},
                           {.name = "replays",
                            .subjects = "replays.>",
                            .age_max = age,
                            .bytes_max = replays_bytes,
                            .drops_oldest = true,
                            .one_per_subject = true}});
}

void store_results(Broker& broker, int count) {
    for (int number = 0; number < count; ++number) {
        broker.store("races.default", bytes_of(small_result("stored")));
    }
}

void check_full_stream_pushes_back(std::int64_t races_bytes, std::int64_t replays_bytes) {
    constexpr int count = 20;
    const RoomFleet fleet{example_broker_configuration(), "backend:b@"};
    make_lossy_streams(*connect_broker({.url = fleet.url}, "test"), races_bytes, replays_bytes);
    BOOST_TEST(fleet.results({"--durable", "fast"}).empty());
    BOOST_TEST(fleet.results({"--durable", "slow"}).empty());
    stock_outbox(fleet.folder / "outbox", count);
    const RoomServer server{"nats://server:s@127.0.0.1:" + fleet.nats.port(), fleet.folder, "outbox"};
    const auto waiting = [&] { return fleet.files_in("outbox", ".result"); };
    BOOST_REQUIRE(in_time([&] { return has(server.err(), "is full") || waiting() == 0; }));
    const std::ptrdiff_t held = waiting();
    BOOST_REQUIRE(held > 0);

    // Neither one reader of two, nor one that only looks, frees anything.
    const std::vector<Object> first = fleet.results({"--durable", "fast"});
    BOOST_TEST(std::ssize(first) == count - held);
    BOOST_TEST(fleet.results().size() == first.size());
    std::this_thread::sleep_for(700ms);
    BOOST_TEST(waiting() == held);

    std::map<std::string, std::vector<Object>> read{{"fast", first}, {"slow", {}}};
    BOOST_REQUIRE(in_time([&] {
        const bool all_published = waiting() == 0;
        for (auto& [name, results] : read) {
            std::ranges::copy(fleet.results({"--durable", name}), std::back_inserter(results));
        }
        return all_published;
    }));
    for (const auto& [name, results] : read) {
        BOOST_REQUIRE(std::ssize(results) == count);
        for (std::size_t index = 0; index < results.size(); ++index) {
            BOOST_TEST(results[index].at("race_id") == "race-" + std::to_string(index + 1));
        }
    }
    BOOST_TEST(fleet.files_in("saved", ".ksr") == count);
    // What went before a later reader began is no gap of its own.
    BOOST_TEST(!fleet.results({"--durable", "late"}).empty());
}

Arguments serve_on(const std::string& url) {
    return kartstep_with({"serve", "--listen", "127.0.0.1:0", "--outbox", "outbox", "--nats", url});
}

}  // namespace

BOOST_AUTO_TEST_SUITE(losses)

BOOST_AUTO_TEST_CASE(a_full_stream_of_results_pushes_back_until_every_reader_has_read) {
    check_full_stream_pushes_back(5000, 1 << 20);
}

BOOST_AUTO_TEST_CASE(a_full_stream_of_replays_pushes_back_until_every_reader_has_read) {
    check_full_stream_pushes_back(1 << 20, 14'000);
}

BOOST_FIXTURE_TEST_CASE(a_pool_without_a_reader_does_not_keep_the_read_results_of_another, RoomFleet) {
    const auto broker = nats.connect();
    ensure_result_streams(*broker);
    const auto read_pool = [&](const std::string& pool, int count) {
        const auto reader = broker->consume(
            {.stream = races_stream, .name = pool, .subjects = "races." + pool, .ack_wait = 60s});
        for (int number = 0; number < count; ++number) {
            const std::optional<BrokerMessage> result = reader->next(60s);
            BOOST_REQUIRE(result);
            broker->acknowledge(*result, Acknowledgement::done);
        }
    };
    ResultSpace space{*broker};
    const auto left_after_clearing = [&] {
        BOOST_REQUIRE(in_time([&] { return !space.remove_read(); }));
        return broker->stream_state(races_stream, "races.*")->subjects;
    };
    using Counts = std::map<std::string, std::uint64_t>;
    // More than are examined at once.
    for (int number = 0; number < 300; ++number) {
        broker->store("races.idle", bytes_of(small_result("held")));
    }
    store_results(*broker, 20);
    read_pool("default", 18);
    BOOST_TEST((left_after_clearing() == Counts{{"races.default", 2}, {"races.idle", 300}}));
    read_pool("idle", 5);
    BOOST_TEST((left_after_clearing() == Counts{{"races.default", 2}, {"races.idle", 295}}));
}

BOOST_FIXTURE_TEST_CASE(unread_results_do_not_expire, RoomFleet) {
    const auto broker = nats.connect();
    make_lossy_streams(*broker, 1 << 20, 1 << 20, 1s);
    BOOST_TEST(results().empty());
    store_results(*broker, 1);
    std::this_thread::sleep_for(1500ms);
    BOOST_TEST(results().size() == 1U);
}

BOOST_FIXTURE_TEST_CASE(a_reader_reports_each_gap_once, RoomFleet) {
    const auto broker = nats.connect();
    const auto check_gap = [&](std::uint64_t gap, std::size_t left) {
        const Process reader{kartstep_with({"fleet", "results", "--nats", url, "--durable", "board"})};
        BOOST_TEST(reader.status() == 1);
        BOOST_TEST(has(reader.err(), "a gap: " + std::to_string(gap) + " of"), reader.err());
        BOOST_TEST(objects_in(reader.out()).size() == left);
        BOOST_TEST(results({"--durable", "board"}).empty());
    };
    // Dropped before any reader came.
    make_lossy_streams(*broker, 1000, 1000);
    store_results(*broker, 10);
    const std::uint64_t kept = broker->stream_state(races_stream)->messages;
    check_gap(10 - kept, kept);

    // Purged, with nothing after them.
    broker->purge(races_stream, "races.*");
    store_results(*broker, 2);
    broker->purge(races_stream, "races.*");
    check_gap(2, 0);

    // Taken from the middle.
    store_results(*broker, 3);
    broker->remove(races_stream, 14);
    check_gap(1, 2);
}

BOOST_FIXTURE_TEST_CASE(a_restarted_server_keeps_the_replay_of_a_race_that_was_killed, RoomFleet) {
    std::optional<RoomServer> server{std::in_place, url, folder, "outbox"};
    const HeldPlayer player{room_on(*server)};
    std::filesystem::path draft;
    BOOST_REQUIRE(in_time([&] {
        for (const auto& file : std::filesystem::directory_iterator{folder / "outbox/recording"}) {
            draft = file.file_size() != 0 ? file.path() : draft;
        }
        return !draft.empty();
    }));
    server.reset();
    const std::string recorded = file_text(draft);
    server.emplace(url, folder, "outbox");
    BOOST_TEST((file_text(folder / "outbox" / draft.filename()) == recorded));
    BOOST_TEST(server->says("outbox_replay_kept"));
}

BOOST_FIXTURE_TEST_CASE(a_result_that_the_disk_refuses_still_arrives_and_the_server_drains, RoomFleet) {
    const RoomServer server{url, folder, "outbox"};
    HeldPlayer player{room_on(server)};
    make_folder(folder / "outbox/000000000001.result/in-the-way");
    player.finish();
    BOOST_REQUIRE_MESSAGE(server.says("outbox_overflowed"), server.err());
    BOOST_TEST(server.status() == 1);
    BOOST_TEST(results().size() == 1U);
    check_saved_replays_verify(1);
}

BOOST_AUTO_TEST_CASE(a_cluster_keeps_three_copies_of_new_and_old_streams) {
    const NatsCluster cluster;
    const auto copies = [&](const std::string& stream) {
        return std::ranges::count_if(cluster.nodes,
                                     [&](const NatsServer& node) { return node.holds(stream); });
    };
    const Arguments read = kartstep_with({"fleet", "results", "--nats", cluster.nodes.front().url()});
    const auto succeeds = [](const Arguments& command) {
        const Process reader{command};
        BOOST_REQUIRE_MESSAGE(reader.status() == 0, reader.err());
    };
    succeeds(read + Arguments{"--nats-replicas", "1"});
    BOOST_TEST(copies("kartstep_races") == 1);
    succeeds(read + Arguments{"--nats-replicas", "3"});
    succeeds(read + Arguments{"--nats-namespace", "fresh"});
    for (const char* stream : {"kartstep_races", "kartstep_replays", "fresh_races", "fresh_replays"}) {
        BOOST_REQUIRE_MESSAGE(in_time([&] { return copies(stream) == 3; }), stream);
    }
    const Process too_many{read + Arguments{"--nats-replicas", "5"}};
    BOOST_TEST(too_many.status() == 2);
    BOOST_TEST(has(too_many.err(), "kartstep_races to 5 replicas"), too_many.err());
}

BOOST_FIXTURE_TEST_CASE(a_lone_broker_refuses_to_pass_for_three, RoomFleet) {
    BOOST_TEST(results().empty());
    const Process server{serve_on(url) + Arguments{"--nats-replicas", "3"}};
    BOOST_REQUIRE(server.says("not a cluster"));
    BOOST_TEST(server.status() == 2);
}

BOOST_AUTO_TEST_CASE(a_whole_fleet_fits_a_small_store_and_few_pending_acknowledgements) {
    const RoomFleet fleet{"jetstream { max_file_store: 4GB, limits { max_ack_pending: 10000 } }"};
    const RoomServer server{fleet.url, fleet.folder, "outbox"};
    HeldPlayer{fleet.room_on(server)}.finish();
    server.signal(SIGTERM);
    BOOST_TEST(server.status() == 0);
    BOOST_REQUIRE(fleet.results().size() == 1U);
    const Process worker{kartstep_with({"fleet", "worker", "--jobs", "1", "--nats", fleet.url})};
    const Process verify{kartstep_with({"verify", fleet.folder / "saved", "--nats", fleet.url})};
    BOOST_TEST(verify.status() == 0, verify.err() << worker.err());
}

BOOST_AUTO_TEST_CASE(a_server_refuses_a_broker_that_cannot_keep_its_results) {
    for (const auto& [configuration, cause] :
         {std::pair{"jetstream { max_file_store: 100MB }", "256 MiB of store"},
          std::pair{"max_payload: 64KB", "max_payload is 65536"}}) {
        NatsServer nats{configuration};
        const Process refused{serve_on(nats.url())};
        BOOST_REQUIRE_MESSAGE(refused.says(cause), refused.err());
        BOOST_TEST(refused.status() == 2);

        // One that started first learns of it later, and offers nothing.
        nats.stop();
        const Process early{serve_on(nats.url())};
        BOOST_REQUIRE(early.says("nats_away"));
        nats.start();
        BOOST_REQUIRE(early.says(cause));
        BOOST_TEST(!nats.connect()->request("rooms.default", bytes_of("{}"), 60s));
    }
}

BOOST_AUTO_TEST_CASE(a_reader_whose_acknowledgement_is_not_confirmed_fails) {
    const NatsServer nats{R"(authorization { users = [
        { user: reader, password: r, permissions: { publish: { deny: "$JS.ACK.>" } } }] })"};
    const std::string url = "nats://reader:r@127.0.0.1:" + nats.port();
    const auto broker = connect_broker({.url = url}, "test");
    ensure_result_streams(*broker);
    store_results(*broker, 1);
    const Process reader{kartstep_with({"fleet", "results", "--nats", url, "--durable", "board"})};
    BOOST_TEST(reader.status() == 2);
    BOOST_TEST(has(reader.err(), "cannot acknowledge a message: Permissions Violation"), reader.err());
}

BOOST_AUTO_TEST_CASE(the_example_lets_a_reader_acknowledge_on_the_longer_subject) {
    const NatsServer nats{example_broker_configuration()};
    const auto reader = connect_broker({.url = "nats://backend:b@127.0.0.1:" + nats.port()}, "test");
    // This broker may not listen there. Then it says so, which it never does for a subject that is forbidden.
    const BrokerMessage message{.reply = "$JS.ACK._.account.kartstep_races.board.1.1.1.0.0"};
    BOOST_CHECK_EXCEPTION(reader->acknowledge(message, Acknowledgement::done), BrokerError,
                          [](const BrokerError& error) { return error.kind == BrokerError::Kind::missing; });
}

BOOST_AUTO_TEST_SUITE_END()
