#include <algorithm>

#include "tests/net/rig.hpp"

using namespace kartstep;
using namespace kartstep::test;

namespace {

/// What a client could send that has the keys but not our code. Its `Dialer` skips the number.
Bytes crafted(Rig& rig, PacketKind kind, const Bytes& payload) {
    const ConnectionTerms& terms = rig.admissions.at(0).terms;
    return seal_packet(terms.id, sequence_of(rig.live_packet()), {kind}, payload, terms.receive_key);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(connection)

BOOST_AUTO_TEST_CASE(messages_arrive_once_and_in_order_over_a_terrible_link) {
    Rig rig{{50ms, 40ms, 250'000, 200'000, 100'000}};
    Connection& connection = rig.connect();
    Random random{3};
    std::vector<Bytes> sent;
    for (const std::size_t size : {1U, 1099U, 1100U, 1101U, 300'000U, 2200U, 5U}) {
        connection.send_message(rig.now, sent.emplace_back(random_bytes(random, size)));
    }
    rig.run_for(20s);
    BOOST_REQUIRE(rig.received.size() == sent.size());
    for (std::size_t index = 0; index < sent.size(); ++index) {
        BOOST_CHECK(rig.received[index] == sent[index]);
    }
    BOOST_TEST(connection.all_delivered());
}

BOOST_AUTO_TEST_CASE(live_payloads_come_at_most_once_and_the_link_is_measured) {
    Rig rig{{.delay = 60ms, .jitter = 10ms, .loss_ppm = 200'000, .duplication_ppm = 500'000}};
    Connection& connection = rig.connect();
    for (int index = 0; index < 250; ++index) {
        connection.send_live(rig.now, Bytes{static_cast<std::uint8_t>(index)});
        rig.run_for(30ms);
    }
    std::vector<int> copies(250);
    for (const Bytes& payload : rig.received) {
        BOOST_TEST(++copies[payload[0]] == 1);
    }
    BOOST_REQUIRE(rig.received.size() > 170);
    const LinkQuality& quality = rig.accepted->quality();
    BOOST_TEST(std::abs(quality.round_trip / 1ms - 120) < 15);
    BOOST_TEST(std::abs(quality.loss / 655.36 - 20) < 10);
}

BOOST_AUTO_TEST_CASE(an_idle_connection_lasts_and_a_silent_one_times_out) {
    Rig rig{{.delay = 20ms}};
    rig.run_for(20s);
    rig.up.set_profile(dead_link);
    rig.run_for(14s);
    BOOST_CHECK(!rig.dialer.closed());
    rig.run_for(2s);
    BOOST_TEST(rig.closed_for(CloseReason::timed_out));
    BOOST_TEST(rig.closes.size() == 1U);
}

BOOST_AUTO_TEST_CASE(queues_are_bounded) {
    Rig oversized;
    oversized.connect().send_message(oversized.now, Bytes(message_bytes_max + 1));
    oversized.run_for(1s);
    BOOST_TEST(oversized.closed_for(CloseReason::bad_message));

    Rig unheard;
    Connection& connection = unheard.connect();
    for (std::size_t sent = 0; sent <= ReliableChannel::window + ReliableChannel::queued_messages_max;
         ++sent) {
        BOOST_REQUIRE(!connection.closed());
        connection.send_message(unheard.now, Bytes{1});
    }
    BOOST_TEST(unheard.closed_for(CloseReason::overloaded));
}

BOOST_AUTO_TEST_CASE(a_peer_that_talks_but_acknowledges_nothing_draws_only_a_trickle) {
    Rig rig;
    Connection& connection = rig.connect();
    rig.down.set_profile(dead_link);
    const Bytes track(message_bytes_max, 7);
    rig.accepted->send_message(rig.now, track);
    const auto datagrams_in_two_seconds = [&] {
        rig.sent_down.clear();
        for (int step = 0; step < 40; ++step) {
            connection.send_live(rig.now, {});
            rig.run_for(50ms);
        }
        return rig.sent_down.size();
    };
    constexpr Rate repeats = ReliableChannel::repeats;
    BOOST_TEST(datagrams_in_two_seconds() <=
               ReliableChannel::window + repeats.burst + 2 * repeats.per_second);
    BOOST_TEST(datagrams_in_two_seconds() <= 2 * repeats.per_second + 1);

    // An honest client looks the same during an outage.
    rig.down.set_profile({});
    rig.run_for(2s);
    BOOST_CHECK(connection.poll_message() == track);
}

BOOST_AUTO_TEST_CASE(ids_sequence_numbers_and_chunk_indices_wrap) {
    Rig rig{{.delay = 20ms, .jitter = 15ms, .loss_ppm = 200'000},
            {},
            {.key = server_key(), .counters_wrap_after = 40}};
    Connection& connection = rig.connect();
    const Bytes early = rig.live_packet();
    rig.serve(early);
    Random random{4};
    const Bytes message = random_bytes(random, 100'000);
    connection.send_message(rig.now, message);
    rig.accepted->send_message(rig.now, message);
    rig.run_for(5s);
    BOOST_TEST(sequence_of(early) > 0xffff'ff00U);
    BOOST_TEST(sequence_of(rig.sent_up.back()) < 10'000U);
    BOOST_CHECK(connection.poll_message() == message);
    BOOST_CHECK(rig.received.back() == message);
    BOOST_TEST((connection.all_delivered() && rig.accepted->all_delivered()));
    BOOST_TEST(connection.quality().rejected + rig.accepted->quality().rejected == 0U);
    BOOST_TEST(std::abs(connection.quality().round_trip / 1ms - 40) < 15);
    rig.serve(early);
    BOOST_TEST(rig.connections.statistics().replayed == 1U);

    // The nonce goes on past 32 bits, so it is not that of the packet with this number a wrap ago.
    const KeyBytes& key = rig.admissions.at(0).terms.receive_key;
    const Bytes late = rig.live_packet();
    BOOST_CHECK(!open_packet(late, sequence_of(late), key));
    BOOST_CHECK(open_packet(late, (std::uint64_t{1} << 32) + sequence_of(late), key));

    for (std::uint64_t seed = 10; seed < 50; ++seed) {
        Dialer caller{rig.now, {}, SecretRandom::seeded(seed)};
        static_cast<void>(
            caller.handle_datagram(rig.now, rig.serve(rig.prepare_connect(caller)).at(0).bytes));
        BOOST_TEST(caller.connection().value().id() == rig.accepted->id());
    }
    BOOST_TEST(rig.admissions.at(39).terms.id == 0xffff'ffff'ff85U);
    BOOST_TEST(rig.admissions.at(40).terms.id == 0x85U);
}

BOOST_AUTO_TEST_CASE(a_packet_counts_once_if_it_is_among_the_newest_256) {
    Rig rig;
    rig.connect();
    std::vector<Bytes> packets;
    while (packets.size() < 300) {
        packets.push_back(rig.live_packet());
    }
    for (int round = 0; round < 2; ++round) {
        std::for_each(packets.rbegin(), packets.rend(), [&](const Bytes& packet) { rig.serve(packet); });
        BOOST_TEST(rig.received.size() == 256U);
    }
    BOOST_TEST(rig.connections.statistics().replayed == 600U - 256U);
}

BOOST_AUTO_TEST_CASE(a_packet_that_was_changed_cut_or_reflected_has_no_effect) {
    Rig rig;
    rig.connect();
    const Bytes packet = rig.live_packet();
    const std::uint64_t accepted = rig.connections.statistics().accepted;
    for (std::size_t bit = 0; bit < 8 * packet.size(); ++bit) {
        Bytes changed = packet;
        changed[bit / 8] ^= static_cast<std::uint8_t>(1 << bit % 8);
        BOOST_REQUIRE(rig.serve(changed, elsewhere).empty());
        rig.serve({packet.begin(), packet.begin() + static_cast<std::ptrdiff_t>(bit / 8)});
    }
    for (int count = 0; count < 20; ++count) {
        rig.accepted->send_live(rig.now, Bytes(8));
        rig.serve(rig.server_output().at(0).bytes);
    }
    BOOST_TEST(rig.connections.statistics().accepted == accepted);
    // Neither the window nor the allowance has moved.
    rig.serve(packet);
    BOOST_TEST(rig.received.size() == 1U);
}

BOOST_AUTO_TEST_CASE(authentic_nonsense_is_counted_and_skipped) {
    Rig rig;
    rig.connect();
    for (const PacketKind kind : {PacketKind::stream, PacketKind::close, PacketKind{99}}) {
        rig.serve(crafted(rig, kind, Bytes(9, 0xff)));
    }
    BOOST_TEST(rig.connections.statistics().malformed == 3U);
    BOOST_CHECK(!rig.accepted->closed());
}

BOOST_AUTO_TEST_CASE(a_client_keeps_its_connection_when_its_address_changes) {
    Rig rig{{.delay = 30ms, .loss_ppm = 200'000}};
    Connection& connection = rig.connect();
    for (const Address& address : {Address{.ip = home.ip, .port = 9}, elsewhere, home}) {
        rig.client_address = address;
        rig.accepted->send_message(rig.now, Bytes{1});
        rig.run_for(3s);
        BOOST_CHECK(rig.accepted->peer() == address);
        BOOST_CHECK(connection.poll_message());
    }
    BOOST_TEST(rig.connections.statistics().migrations == 3U);
    BOOST_TEST(rig.admissions.size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_client_cannot_turn_the_server_on_an_address_that_does_not_answer) {
    Rig rig;
    rig.connect();
    rig.accepted->send_message(rig.now, Bytes(message_bytes_max));
    std::size_t claimed = 0;
    for (std::size_t step = 0; step < 100; ++step) {
        const Bytes packet = step % 2 == 0 ? rig.live_packet(Bytes(step % 9))
                                           : crafted(rig, PacketKind::path_response, Bytes(8));
        claimed += packet.size();
        for (const Datagram& reply : rig.serve(packet, elsewhere)) {
            BOOST_TEST((reply.peer == home || reply.bytes.size() <= packet.size()));
        }
        rig.run_for(50ms);
    }
    std::size_t received = 0;
    for (const Datagram& datagram : rig.sent_down) {
        received += datagram.peer == elsewhere ? datagram.bytes.size() : 0;
    }
    BOOST_TEST((received > 0U && received <= claimed));
    BOOST_CHECK(rig.accepted->peer() == home);
}

BOOST_AUTO_TEST_CASE(claiming_addresses_by_turns_draws_no_more_challenges) {
    Rig rig;
    rig.connect();
    std::size_t challenges = 0;
    for (int step = 0; step < 30; ++step, rig.now += 10ms) {
        const Address claimed = step % 2 == 0 ? elsewhere : Address{.ip = elsewhere.ip, .port = 9};
        challenges += rig.serve(rig.live_packet(), claimed).size();
    }
    BOOST_TEST(challenges == 3U);
}

BOOST_AUTO_TEST_CASE(only_the_newest_packet_starts_a_move_and_only_the_new_address_ends_it) {
    Rig rig;
    rig.connect();
    const Bytes straggler = rig.live_packet();
    const Bytes newest = rig.live_packet();
    rig.serve(newest);
    BOOST_TEST(rig.serve(newest, elsewhere).empty());
    BOOST_TEST(rig.serve(straggler, elsewhere).empty());

    const Datagram challenge = rig.serve(rig.live_packet(), elsewhere).at(0);
    BOOST_CHECK(challenge.peer == elsewhere);
    const Bytes value =
        open_packet(challenge.bytes, sequence_of(challenge.bytes), rig.admissions.at(0).terms.send_key)
            .value()
            .payload;
    rig.serve(crafted(rig, PacketKind::path_response, value), home);
    BOOST_TEST(rig.connections.statistics().migrations == 0U);
    rig.serve(crafted(rig, PacketKind::path_response, value), elsewhere);
    BOOST_CHECK(rig.accepted->peer() == elsewhere);
}

BOOST_AUTO_TEST_CASE(a_flood_is_cut_to_the_rate_but_replies_and_a_farewell_are_not) {
    Rig rig;
    Connection& connection = rig.connect();
    const auto passed_of_1000 = [&](bool prompted) {
        rig.received.clear();
        for (int count = 0; count < 1000; ++count) {
            if (prompted) {
                rig.accepted->send_live(rig.now, {});
            }
            rig.serve(rig.live_packet());
        }
        return rig.received.size();
    };
    BOOST_TEST(passed_of_1000(false) == 400U);
    rig.now += 500ms;
    BOOST_TEST(passed_of_1000(false) == 100U);
    BOOST_TEST(passed_of_1000(true) == 1000U);
    BOOST_TEST(passed_of_1000(false) == 400U - 1U);
    connection.close(rig.now, {});
    rig.serve(*rig.dialer.poll_datagram());
    BOOST_CHECK(rig.accepted->closed());
}

BOOST_AUTO_TEST_CASE(a_client_that_missed_the_close_is_told_again) {
    Rig rig;
    rig.connect();
    rig.down.set_profile(dead_link);
    rig.accepted->close(rig.now, {CloseReason::kicked, "behave"});
    rig.run_for(22ms);
    BOOST_TEST(rig.closes.size() == 1U);
    rig.run_for(4s);
    rig.down.set_profile({});
    rig.run_for(300ms);
    BOOST_TEST(rig.closed_for(CloseReason::kicked, "behave"));
    BOOST_TEST(rig.closes.size() == 1U);
}

BOOST_AUTO_TEST_CASE(adding_an_admission_twice_does_not_restart_its_nonces) {
    Rig rig;
    rig.connect();
    BOOST_TEST(&rig.connections.add(rig.now, rig.admissions.at(0)) == rig.accepted);
    BOOST_TEST(rig.connections.size() == 1U);
}

BOOST_AUTO_TEST_SUITE_END()
