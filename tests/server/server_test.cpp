#include <boost/test/unit_test.hpp>
#include <future>

#include "client/udp_transport.hpp"
#include "server/udp_host.hpp"
#include "tests/support/network.hpp"

using namespace kartstep;
using namespace kartstep::test;

namespace {

bool closed_for(const SimulatedClient& client, CloseReason reason) {
    return client.session.closed() && client.session.closed()->reason == reason;
}

std::optional<std::uint64_t> race_over_udp(const std::string& address, std::uint64_t nonce) {
    UdpTransport transport{address, {.delay = 10ms, .loss_ppm = 50'000}, nonce};
    ClientSession session{real_time(), {.hello = {.nonce = nonce}}};
    Autopilot pilot{BotSkill::expert};
    while (!session.closed()) {
        transport.wait(session);
        pilot.drive(transport.receive(session), session);
        transport.send(session);
    }
    transport.drain(session);
    return session.final_hash();
}

}  // namespace

BOOST_AUTO_TEST_SUITE(server)

BOOST_AUTO_TEST_CASE(a_missing_input_repeats_then_coasts_then_a_bot_drives_until_the_player_returns) {
    constexpr Input held{.x = 40, .buttons = button::a};
    Seat seat;
    seat.offer(0, held);
    BOOST_CHECK(seat.commit().source == InputSource::player);
    for (int missed = 1; missed <= 70; ++missed) {
        const Seat::Decision decision = seat.commit();
        BOOST_CHECK(decision.source == (missed <= 60 ? InputSource::repeat : InputSource::bot));
        BOOST_CHECK(decision.input == (missed <= 8 ? held : Input{}));
    }
    seat.offer(71, held);
    BOOST_CHECK(seat.commit().source == InputSource::player);
    BOOST_TEST(seat.statistics().late_ticks == 70U);
    BOOST_TEST(seat.statistics().bot_ticks == 10U);
    BOOST_TEST(seat.statistics().takeovers == 1U);
}

BOOST_AUTO_TEST_CASE(inputs_for_the_past_or_the_far_future_are_never_used) {
    Seat seat;
    static_cast<void>(seat.commit());
    for (const std::uint32_t tick : {0U, 1 + prediction_ticks_max, 0xffff'ffffU}) {
        seat.offer(tick, {.x = 1});
    }
    for (int tick = 0; tick < 200; ++tick) {
        BOOST_REQUIRE(seat.commit().source != InputSource::player);
    }
}

BOOST_AUTO_TEST_CASE(a_full_room_starts_and_another_opens_until_the_last_race) {
    ServerSettings settings = server_settings(setup_for(3), 2);
    settings.races = 2;
    NetworkedRace race{settings};
    for (int client = 0; client < 5; ++client) {
        race.network.add_client(clean_link);
        race.network.run_for(1s);
    }
    race.network.run();
    BOOST_REQUIRE(race.races().size() == 2);
    for (std::size_t client = 0; client < 4; ++client) {
        const Match& match = race.races()[client / 2].match;
        BOOST_TEST(match.race().setup().seed == 1 + client / 2);
        BOOST_CHECK(race.network.clients()[client].session.final_hash() ==
                    hash_state(match.race(), match.state()));
        BOOST_CHECK(match.rows().last().sources[2] == InputSource::bot);
    }
    BOOST_TEST(closed_for(race.network.clients()[4], CloseReason::server_full));
    BOOST_TEST(race.network.server().done());
}

BOOST_AUTO_TEST_CASE(a_seat_given_up_before_the_start_is_free_again) {
    NetworkedRace race{2, 2};
    SimulatedClient& impatient = race.network.add_client(clean_link, {.name = "impatient"});
    race.network.run_for(1s);
    impatient.session.leave(race.network.now());
    impatient.down.send(race.network.now(), {});  // Wakes it, to send its goodbye.
    race.network.run_for(1s);
    race.network.add_client(clean_link, {.name = "pair", .seats = 2});
    const std::uint64_t hash = race.finish();
    BOOST_CHECK(race.network.clients()[1].session.final_hash() == hash);
    BOOST_TEST(race.races().front().info.players[0].name == "pair");
    BOOST_TEST(race.result().seats()[1].statistics().late_ticks == 0U);
}

BOOST_AUTO_TEST_CASE(a_join_beyond_the_limits_is_refused) {
    NetworkedRace race{8, 8};
    race.network.add_client(clean_link, {.seats = 0});
    race.network.add_client(clean_link, {.seats = 5});
    race.network.add_client(clean_link, {.name = std::string(33, 'x')});
    race.network.run();
    for (const SimulatedClient& client : race.network.clients()) {
        BOOST_TEST(closed_for(client, CloseReason::bad_message));
    }
}

BOOST_AUTO_TEST_CASE(a_bot_finishes_for_a_player_who_vanishes) {
    NetworkedRace race{2, 2};
    SimulatedClient& stayer = race.network.add_client(clean_link);
    SimulatedClient& vanisher = race.network.add_client(clean_link);
    race.run_to_tick(120);
    vanisher.up.set_profile({.loss_ppm = 1'000'000});
    vanisher.down.set_profile({.loss_ppm = 1'000'000});
    const std::uint64_t hash = race.finish();
    BOOST_CHECK(stayer.session.final_hash() == hash);
    BOOST_CHECK(race.result().state().end == RaceEnd::all_finished);
    BOOST_TEST(race.result().seats()[1].statistics().takeovers == 1U);
    BOOST_TEST(closed_for(vanisher, CloseReason::timed_out));
    BOOST_TEST(race.network.server().done());
}

BOOST_AUTO_TEST_CASE(shutting_down_tells_the_clients_and_keeps_the_replay) {
    NetworkedRace race{2, 1};
    SimulatedClient& client = race.network.add_client(clean_link);
    race.run_to_tick(100);
    race.network.server().shut_down(race.network.now());
    race.finish();
    BOOST_TEST(!race.result().state().over());
    BOOST_TEST(closed_for(client, CloseReason::shutting_down));
}

BOOST_AUTO_TEST_CASE(clients_reach_the_servers_hash_over_real_udp_despite_junk) {
    Setup setup = setup_for(3);
    setup.countdown_ticks = 10;
    setup.time_limit_ticks = 30;
    RaceCollector collector;
    Server server{server_settings(setup, 2), collector};
    UdpHost host{"127.0.0.1:0"};
    UdpSocket junk{resolve("127.0.0.1:0").front()};
    for (const std::size_t size : {0U, 1U, 12U, 300U, 1200U, 5000U}) {
        junk.send(host.address(), Bytes(size, 1));
    }
    std::atomic<bool> stop;
    auto hosting = std::async(std::launch::async, [&] { host.run(server, stop); });
    auto by_number = std::async(std::launch::async, race_over_udp, to_text(host.address()), 1);
    const auto by_name = race_over_udp("localhost:" + std::to_string(host.address().port), 2);
    by_number.wait_for(20s);
    stop = true;
    hosting.get();

    BOOST_REQUIRE(collector.races().size() == 1);
    const Match& match = collector.races().front().match;
    BOOST_TEST(match.state().tick == 40U);
    BOOST_CHECK(by_name == hash_state(match.race(), match.state()));
    BOOST_CHECK(by_number.get() == by_name);
    BOOST_CHECK(!junk.receive());
}

BOOST_AUTO_TEST_SUITE_END()
