#include <boost/test/unit_test.hpp>
#include <csignal>

#include "server/fleet/server_outbox.hpp"
#include "server/fleet/server_results.hpp"
#include "tests/server/fleet/room_rig.hpp"

// How results and replays get from a room server to their readers.

using namespace kartstep;
using namespace kartstep::test;

BOOST_AUTO_TEST_SUITE(room_results)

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
    BOOST_TEST((file_text(folder / "saved/twice.ksr", 1 << 24) == replay));

    nats.connect()->purge(replays_stream, "replays.>");
    nats.connect()->store("races.default", bytes_of(small_result("../outside")));
    const Process reader{kartstep_with({"fleet", "results", "--nats", url, "--replays", folder / "later"})};
    BOOST_TEST(reader.status() == 1);
    BOOST_TEST(objects_in(reader.out()).at(0).at("replay_error") == "the broker no longer has it");
    BOOST_TEST(has(reader.err(), "message 2 of the stream is not a result"), reader.err());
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

BOOST_AUTO_TEST_CASE(an_outbox_that_fills_stops_offers_and_then_races_but_drops_nothing) {
    const TemporaryFolder folder;
    LogFile file;
    // Each entry then has 4,100 bytes.
    write_file(folder / "replay", Bytes(4100 - small_result("a").size() - 1, 7));
    std::optional<ResultOutbox> outbox{std::in_place, folder / "outbox", 10'000, file.log};
    outbox->add("a", small_result("a"), folder / "replay");
    BOOST_TEST(!outbox->is_nearly_full());
    outbox->add("b", small_result("b"), folder / "replay");
    BOOST_TEST(outbox->is_nearly_full());
    BOOST_TEST(!outbox->has_overflowed());
    outbox->add("c", small_result("c"), folder / "replay");
    BOOST_TEST(outbox->has_overflowed());

    outbox.emplace(folder / "outbox", 10'000, file.log);
    BOOST_TEST(outbox->statistics().bytes == 3 * 4100U);
    for (const char* id : {"a", "b", "c"}) {
        const ResultOutbox::Entry entry = outbox->oldest().value();
        BOOST_TEST(entry.race_id == id);
        BOOST_TEST((entry.replay == read_file(folder / "replay", 4100)));
        outbox->remove_published(entry);
    }
    BOOST_TEST(!outbox->is_nearly_full());
}

BOOST_AUTO_TEST_SUITE_END()
