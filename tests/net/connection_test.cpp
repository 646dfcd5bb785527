#include <boost/test/unit_test.hpp>
#include <vector>

#include "net/dialer.hpp"
#include "net/listener.hpp"
#include "net/simulated_link.hpp"

using namespace kartstep;
using namespace std::chrono_literals;

namespace {

constexpr std::size_t message_bytes_max = 300'000;

/// A dialer and a listener, in steps of 2 ms.
struct Pair {
    explicit Pair(const LinkProfile& link, const Hello& hello = {.nonce = 1}, std::size_t connections_max = 1)
        : listener{{.connections_max = connections_max, .incoming_bytes_max = message_bytes_max}},
          dialer{{}, hello, message_bytes_max},
          up{link, Random{1}},
          down{link, Random{2}} {}

    void run_for(Duration duration) {
        for (const Instant end = now + duration; now < end; now += 2ms) {
            while (const auto datagram = up.receive(now)) {
                listener.handle_datagram(now, {}, *datagram);
            }
            while (const auto datagram = down.receive(now)) {
                static_cast<void>(dialer.handle_datagram(now, *datagram));
            }
            listener.handle_timeout(now);
            dialer.handle_timeout(now);
            while (const auto datagram = listener.poll_datagram()) {
                down.send(now, datagram->bytes);
            }
            while (const auto datagram = dialer.poll_datagram()) {
                up.send(now, *datagram);
            }
            while (auto arrival = listener.poll_arrival()) {
                arrivals.push_back(*std::move(arrival));
            }
        }
    }

    Connection& connect() {
        run_for(3s);
        BOOST_REQUIRE(dialer.connection());
        return *dialer.connection();
    }

    [[nodiscard]] bool closed_for(CloseReason reason) const {
        return dialer.closed() && dialer.closed()->reason == reason;
    }

    Instant now;
    Listener listener;
    Dialer dialer;
    SimulatedLink up;
    SimulatedLink down;
    std::vector<Arrival> arrivals;
};

Bytes random_bytes(Random& random, std::size_t size) {
    Bytes bytes(size);
    std::ranges::generate(bytes, [&] { return static_cast<std::uint8_t>(random.next()); });
    return bytes;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(connection)

BOOST_AUTO_TEST_CASE(messages_arrive_once_and_in_order_over_a_terrible_link) {
    Pair pair{{50ms, 40ms, 250'000, 200'000, 100'000}};
    Connection& connection = pair.connect();
    Random random{3};
    std::vector<Bytes> sent;
    for (const std::size_t size : {1U, 1099U, 1100U, 1101U, 300'000U, 2200U, 5U}) {
        connection.send_message(pair.now, sent.emplace_back(random_bytes(random, size)));
    }
    pair.run_for(20s);
    BOOST_REQUIRE(pair.arrivals.size() == sent.size());
    for (std::size_t index = 0; index < sent.size(); ++index) {
        BOOST_CHECK(pair.arrivals[index].bytes == sent[index]);
    }
    BOOST_TEST(connection.all_delivered());
}

BOOST_AUTO_TEST_CASE(sequence_numbers_and_chunk_indices_wrap) {
    Outbox to_first;
    Outbox to_second;
    Connection first{{}, 0xffff'fff0, {}, message_bytes_max, to_second};
    Connection second{{}, 0xffff'fff0, {}, message_bytes_max, to_first};
    Random random{4};
    const Bytes message = random_bytes(random, 100'000);
    first.send_message({}, message);
    const auto carry = [&](Instant now, Outbox& outbox, Connection& receiver) {
        while (const auto datagram = take_front(outbox)) {
            if (!random.chance(1, 5)) {
                static_cast<void>(receiver.handle_packet(now, *decode_packet(datagram->bytes)));
            }
        }
        receiver.flush(now);
    };
    for (Instant now; now < Instant{5s}; now += 20ms) {
        carry(now, to_second, second);
        carry(now, to_first, first);
    }
    BOOST_CHECK(second.poll_message() == message);
    BOOST_TEST(first.all_delivered());
    BOOST_TEST(second.quality().rejected == 0U);
}

BOOST_AUTO_TEST_CASE(live_payloads_come_at_most_once_and_the_link_is_measured) {
    Pair pair{{.delay = 60ms, .jitter = 10ms, .loss_ppm = 200'000, .duplication_ppm = 500'000}};
    Connection& connection = pair.connect();
    for (int index = 0; index < 250; ++index) {
        connection.send_live(pair.now, Bytes{static_cast<std::uint8_t>(index)});
        pair.run_for(30ms);
    }
    std::vector<int> copies(250);
    for (const Arrival& arrival : pair.arrivals) {
        BOOST_TEST(++copies[arrival.bytes[0]] == 1);
    }
    BOOST_REQUIRE(pair.arrivals.size() > 170);
    const LinkQuality& quality = pair.arrivals.front().connection->quality();
    BOOST_TEST(std::abs(quality.round_trip / 1ms - 120) < 15);
    BOOST_TEST(std::abs(quality.loss / 655.36 - 20) < 10);
}

BOOST_AUTO_TEST_CASE(a_round_trip_longer_than_the_retry_makes_one_connection) {
    Pair pair{{.delay = 600ms}};
    pair.connect().close(pair.now, {CloseReason::done, "bye"});
    pair.run_for(12s);
    BOOST_REQUIRE(pair.arrivals.size() == 1);
    BOOST_TEST(pair.arrivals.front().connection->closed()->text == "bye");
    BOOST_CHECK(pair.listener.next_deadline() == never);
}

BOOST_AUTO_TEST_CASE(refusals_are_explained) {
    Pair newer{{}, {.protocol = {2, 3}}};
    newer.run_for(1s);
    BOOST_REQUIRE(newer.closed_for(CloseReason::protocol_mismatch));
    BOOST_TEST(newer.dialer.closed()->text ==
               "the server uses protocol version 1 and the client has 2 to 3: update the server");

    Pair older{{}, {.physics = {0, 0}}};
    older.run_for(1s);
    BOOST_REQUIRE(older.closed_for(CloseReason::physics_mismatch));
    BOOST_TEST(older.dialer.closed()->text.ends_with("update the client"));

    Pair full{{}, {}, 0};
    full.run_for(1s);
    BOOST_TEST(full.closed_for(CloseReason::server_full));
}

BOOST_AUTO_TEST_CASE(a_caller_that_never_hears_back_gets_less_than_it_sent_and_is_forgotten) {
    Pair pair{{}};
    pair.down.set_profile({.loss_ppm = 1'000'000});
    pair.run_for(21s);
    BOOST_TEST(pair.closed_for(CloseReason::timed_out));
    BOOST_TEST(pair.down.bytes_sent() < pair.up.bytes_sent());
    BOOST_TEST(pair.arrivals.empty());
    BOOST_CHECK(pair.listener.next_deadline() == never);
}

BOOST_AUTO_TEST_CASE(an_idle_connection_lasts_and_a_silent_one_times_out) {
    Pair pair{{.delay = 20ms}};
    pair.run_for(20s);
    pair.up.set_profile({.loss_ppm = 1'000'000});
    pair.run_for(14s);
    BOOST_CHECK(!pair.dialer.closed());
    pair.run_for(2s);
    BOOST_TEST(pair.closed_for(CloseReason::timed_out));
    BOOST_TEST(pair.arrivals.size() == 1U);
}

BOOST_AUTO_TEST_CASE(queues_are_bounded) {
    Pair oversized{{}};
    oversized.connect().send_message(oversized.now, Bytes(message_bytes_max + 1));
    oversized.run_for(1s);
    BOOST_TEST(oversized.closed_for(CloseReason::bad_message));

    Pair unheard{{}};
    Connection& connection = unheard.connect();
    for (std::size_t sent = 0; sent <= ReliableChannel::window + ReliableChannel::queued_messages_max;
         ++sent) {
        BOOST_REQUIRE(!connection.closed());
        connection.send_message(unheard.now, Bytes{1});
    }
    BOOST_TEST(unheard.closed_for(CloseReason::overloaded));
}

BOOST_AUTO_TEST_CASE(a_known_id_from_another_address_is_ignored) {
    Pair pair{{}};
    pair.connect().close(pair.now, {});
    pair.listener.handle_datagram(pair.now, {.port = 9}, *pair.dialer.poll_datagram());
    BOOST_CHECK(!pair.listener.poll_arrival());
    BOOST_TEST(pair.listener.stray_datagrams() == 1U);
}

BOOST_AUTO_TEST_SUITE_END()
