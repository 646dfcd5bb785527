#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <vector>

#include "math/random.hpp"
#include "net/messages.hpp"
#include "net/simulated_link.hpp"
#include "net/udp_socket.hpp"
#include "tests/support/effort.hpp"
#include "tests/support/errors.hpp"

using namespace kartstep;
using namespace std::chrono_literals;

BOOST_AUTO_TEST_SUITE(wire)

BOOST_AUTO_TEST_CASE(the_envelope_is_little_endian_in_the_documented_order) {
    const Bytes datagram =
        encode_packet({PacketKind::live, 7, 0x0102, 0x0304'0506, 0x0708'090a}, Bytes{0xff});
    BOOST_CHECK((datagram == Bytes{4, 7, 2, 1, 6, 5, 4, 3, 10, 9, 8, 7, 0xff}));
}

BOOST_AUTO_TEST_CASE(the_fullest_packets_fit_a_datagram) {
    for (std::size_t spare = 0; spare < 8; ++spare) {
        const Bytes rows(coded_rows_bytes_max - spare, 1);
        const Bytes chunk(StreamPacket::data_bytes_max - spare, 1);
        BOOST_TEST(encode(Up{1, 1, 1, rows}).size() <= payload_bytes_max);
        BOOST_TEST(encode(Down{1, 1, 1, 1, 1, 1, 1, rows}).size() <= payload_bytes_max);
        BOOST_TEST(encode(StreamPacket{1, 1, 1, true, chunk}).size() <= payload_bytes_max);
    }
    BOOST_CHECK(!decode_packet(Bytes(datagram_bytes_max + 1)));
}

BOOST_AUTO_TEST_CASE(no_answer_is_larger_than_the_smallest_hello_that_gets_one) {
    const Answer longest{1, 1, 1, Close{CloseReason::server_full, std::string(5000, 'x')}};
    Bytes hello = encode(Hello{});
    while (decode_hello(hello)) {
        BOOST_TEST(encode(longest).size() <= hello.size());
        hello.pop_back();
    }
    BOOST_TEST(hello.size() < encode(Hello{}).size());
}

BOOST_AUTO_TEST_CASE(damaged_bytes_are_refused_or_read_within_bounds) {
    const Bytes data(20, 3);
    const std::vector<Bytes> samples{encode(Hello{5}),
                                     encode(Answer{5, 1, 9, Close{CloseReason::server_full, "full"}}),
                                     encode(StreamPacket{1, 2, 3, true, data}),
                                     encode(Up{1, 2, 3, data}),
                                     encode(Down{1, 2, 3, 4, 5, 6, 7, data}),
                                     encode(Message{message::Join{"name", 2}}),
                                     encode(Message{message::Offer{data, data}}),
                                     encode(Message{message::Snapshot{data, data}})};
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
        check(decode_stream(bytes).value_or(StreamPacket{}).data);
        BOOST_REQUIRE(decode_close(bytes).value_or(Close{}).text.size() <= Close::text_bytes_max);
        const Message message = decode_message(bytes).value_or(Message{});
        if (const auto* const offer = std::get_if<message::Offer>(&message)) {
            check(offer->setup);
        }
        // The sanitizers judge these.
        static_cast<void>(decode_hello(bytes));
        static_cast<void>(decode_answer(bytes));
    }
    BOOST_TEST(read > 3 * test::cases(5000));
}

BOOST_AUTO_TEST_CASE(a_message_from_a_later_version_is_unknown_rather_than_malformed) {
    // The two differ only in the union's tag.
    Bytes later = encode(Message{message::Ready{}});
    *std::ranges::mismatch(later, encode(Message{message::TrackRequest{}})).in1 = 200;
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
