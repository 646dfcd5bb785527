#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <boost/test/unit_test.hpp>
#include <vector>

#include "codec/text.hpp"
#include "math/random.hpp"
#include "net/handshake.hpp"
#include "net/messages.hpp"
#include "net/simulated_link.hpp"
#include "net/udp/socket.hpp"
#include "tests/support/effort.hpp"
#include "tests/support/errors.hpp"

using namespace kartstep;
using namespace std::chrono_literals;

BOOST_AUTO_TEST_SUITE(wire)

BOOST_AUTO_TEST_CASE(a_packet_is_little_endian_in_the_documented_order) {
    const KeyBytes key{1};
    const Bytes datagram = seal_packet(connection_id(2, 0x05'0403'0201), 0x1'0a09'0807,
                                       {PacketKind::live, 7, 0x0102}, Bytes{0xff}, key);
    BOOST_TEST(to_hex(ByteView{datagram}.first(10)) == "8201020304050708090a");
    BOOST_CHECK((unseal(datagram, 10, key, 0x1'0a09'0807) == Bytes{2, 7, 2, 1, 0xff}));
    BOOST_TEST(datagram.size() == packet_overhead_bytes + 1);
}

BOOST_AUTO_TEST_CASE(the_key_schedule_is_the_documented_one) {
    // The expected bytes come from a separate implementation of docs/protocol.md, in Python.
    const ExchangeKey ephemeral = ExchangeKey::of(ServerKey{{2}});
    const handshake::Challenge challenge{{4}, 1, {5}, ServerKey{{1}}.public_key()};
    const handshake::Opening opening = handshake::seal_connect(challenge, ephemeral, bytes_of("in")).value();
    BOOST_TEST(to_hex(opening.connect) ==
               "4b535404040000000000000000000000000000000100050000000000000000000000000000000000"
               "000000000000e83676dfe12d4fc0ab48b96626d6aef7f6458b8526ac967a65ded117a3357a6f4d14"
               "764b99e1dc0a074d3eeb7d3b1489978e");

    Bytes answer;
    boost::algorithm::unhex(
        "4b535405040000000000000000000000000000005dfedd3b6bd47f6fa28ee15d969d5bb0ea53774d"
        "488bdaf9df1c6e0124b3ef22918b25fbbe283208733712ae5e1339a0770a",
        std::back_inserter(answer));
    const handshake::Answer opened = handshake::open_answer(answer, opening, ephemeral).value();
    BOOST_TEST(text_of(opened.bytes) == "ok");
    const auto packet = [](const KeyBytes& key) {
        return to_hex(
            seal_packet(connection_id(0, 1), 0x1'0000'0007, {PacketKind::live}, bytes_of("!"), key));
    };
    BOOST_TEST(packet(opened.keys.up) == "80010000000007000000100e9e564ed9bb43ee5b08a8f2143e51fb41ccf8cb");
    BOOST_TEST(packet(opened.keys.down) == "80010000000007000000c1bbbb3755b2d5e22b51a2af4afc26718ab6f98af1");
}

BOOST_AUTO_TEST_CASE(the_fullest_packets_fit_a_datagram) {
    for (std::size_t spare = 0; spare < 8; ++spare) {
        const Bytes rows(coded_rows_bytes_max - spare, 1);
        const Bytes chunk(StreamPacket::data_bytes_max - spare, 1);
        BOOST_TEST(encode(Up{.first_tick = 1, .inputs = rows}).size() <= payload_bytes_max);
        BOOST_TEST(encode(Down{.clock_ahead = 1, .rows = rows}).size() <= payload_bytes_max);
        BOOST_TEST(encode(StreamPacket{1, 1, 1, true, chunk}).size() <= payload_bytes_max);
    }
    BOOST_CHECK(shard_of(Bytes(datagram_bytes_max, 0x80)) && !shard_of(Bytes(datagram_bytes_max + 1, 0x80)));
}

BOOST_AUTO_TEST_CASE(damaged_bytes_are_refused_or_read_within_bounds) {
    const Bytes data(20, 3);
    const std::vector<Bytes> samples{encode(Credentials{{1, 2}, {3, 4}, data, data}),
                                     encode(Decision{5, 1, Close{CloseReason::server_full, "full"}}),
                                     encode(StreamPacket{1, 2, 3, true, data}),
                                     encode(Up{.first_tick = 2, .inputs = data}),
                                     encode(Down{.clock_ahead = 7, .rows = data}),
                                     encode(Message{message::Join{"name", 2}}),
                                     encode(Message{message::Offer{1, data, data}}),
                                     encode(Message{message::Snapshot{1, data, data}})};
    Random random{1};
    int read = 0;
    for (std::int64_t trial = 0; trial < test::cases(5000); ++trial) {
        Bytes bytes = samples[random.next() % samples.size()];
        bytes[random.next() % bytes.size()] = static_cast<std::uint8_t>(random.next());
        bytes.resize(random.chance(1, 4) ? random.next() % bytes.size() : bytes.size());
        const auto check = [&](ByteView view) {
            ++read;
            BOOST_REQUIRE(view.empty() || (view.data() >= bytes.data() &&
                                           view.data() + view.size() <= bytes.data() + bytes.size()));
        };
        check(decode_up(bytes).value_or(Up{}).inputs);
        check(decode_down(bytes).value_or(Down{}).rows);
        check(decode_credentials(bytes).value_or(Credentials{}).token);
        check(decode_stream(bytes).value_or(StreamPacket{}).data);
        BOOST_REQUIRE(decode_close(bytes).value_or(Close{}).text.size() <= Close::text_bytes_max);
        const Message message = decode_message(bytes).value_or(Message{});
        if (const auto* const offer = std::get_if<message::Offer>(&message)) {
            check(offer->setup);
        }
        // The sanitizers judge this.
        static_cast<void>(decode_decision(bytes));
    }
    BOOST_TEST(read > 4 * test::cases(5000));
}

BOOST_AUTO_TEST_CASE(a_message_from_a_later_version_is_unknown_rather_than_malformed) {
    // The two differ only in the union's tag.
    Bytes later = encode(Message{message::SnapshotRequest{}});
    *std::ranges::mismatch(later, encode(Message{message::Loaded{}})).in1 = 200;
    const std::optional<Message> message = decode_message(later);
    BOOST_CHECK(message && std::holds_alternative<message::Unknown>(*message));
}

BOOST_AUTO_TEST_CASE(a_simulated_link_loses_repeats_and_delays_as_told) {
    SimulatedLink link{{.delay = 50ms, .jitter = 20ms, .loss_ppm = 250'000, .duplication_ppm = 100'000},
                       Random{1}};
    for (int sent = 0; sent < 4000; ++sent) {
        link.send({}, Bytes(2));
    }
    const auto arrivals_by = [&](Duration time) {
        int count = 0;
        while (link.receive(Instant{time})) {
            ++count;
        }
        return count;
    };
    // 4000 × 0.75 × 1.1 = 3300, half of them early; the tolerance is four standard deviations.
    BOOST_TEST(arrivals_by(30ms - 1us) == 0);
    BOOST_TEST(std::abs(arrivals_by(50ms) - 1650) < 140);
    BOOST_TEST(std::abs(arrivals_by(70ms) - 1650) < 140);
    BOOST_CHECK(link.next_arrival() == never);
    BOOST_TEST(link.bytes_sent() == 4000U * 30);
}

BOOST_AUTO_TEST_CASE(addresses_are_parsed_or_refused_with_the_cause) {
    BOOST_TEST(to_text(resolve("127.0.0.1:7777").front()) == "127.0.0.1:7777");
    BOOST_TEST(to_text(resolve("[::1]:65535").front()) == "[::1]:65535");
    BOOST_TEST(test::refuses([] { return resolve("localhost"); }, "localhost: the port is missing"));
    BOOST_TEST(test::refuses([] { return resolve("[::1]"); }, "the port is missing"));
    BOOST_TEST(test::refuses([] { return resolve("::1:80"); }, "brackets"));
    BOOST_TEST(test::refuses([] { return resolve(":80"); }, "the host is missing"));
    for (const char* const text : {"localhost:", "localhost:65536", "localhost:-1", "localhost:8x"}) {
        BOOST_TEST(test::refuses([&] { return resolve(text); }, "0 to 65535"));
    }
}

BOOST_AUTO_TEST_CASE(a_port_that_is_taken_is_refused) {
    const UdpSocket first{resolve("127.0.0.1:0").front()};
    BOOST_TEST(test::refuses([&] { return UdpSocket{first.local_address()}; }, "cannot open a UDP socket"));
}

BOOST_AUTO_TEST_SUITE_END()
