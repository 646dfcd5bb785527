#include <netinet/in.h>
#include <sys/socket.h>

#include <thread>

#include "net/udp/socket.hpp"
#include "tests/net/rig.hpp"
#include "tests/support/errors.hpp"

// Every datagram here goes over loopback, to a socket that the test itself holds.

using namespace kartstep;
using namespace kartstep::test;

namespace {

Address at(const std::string& host, std::uint16_t port = 0) {
    return resolve(host + ':' + std::to_string(port)).front();
}

boost::test_tools::assertion_result has_ipv6(boost::unit_test::test_unit_id /*test*/) {
    boost::test_tools::assertion_result present{
        !refuses([] { return UdpSocket{at("[::1]")}; }, "cannot open")};
    present.message() << "this machine has no IPv6 loopback";
    return present;
}

Datagram next_datagram(UdpSocket& socket) {
    for (const Instant deadline = real_time() + 10s; real_time() < deadline; socket.wait_until(deadline)) {
        if (std::optional<Datagram> datagram = socket.receive()) {
            return *std::move(datagram);
        }
    }
    throw std::runtime_error{"no datagram came"};
}

void check_reply_comes_from(UdpSocket& server, const std::string& host) {
    const Address target = at(host, server.local_address().port);
    UdpSocket client{at(target.ipv6 ? "[::1]" : "127.0.0.1")};
    client.send(target, Bytes{1});
    const Datagram call = next_datagram(server);
    BOOST_TEST(to_text(call.peer) == to_text(client.local_address()));
    BOOST_TEST(to_text(call.local) == to_text(target));
    server.send(call);
    BOOST_TEST(to_text(next_datagram(client).peer) == to_text(target));
}

/// Makes a socket on 127.0.0.1 hear only from that port, and be told when that port refuses it.
void tie(UdpSocket& socket, std::uint16_t port) {
    const sockaddr_in peer{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    BOOST_REQUIRE(connect(static_cast<int>(socket.native_handle()), reinterpret_cast<const sockaddr*>(&peer),
                          sizeof peer) == 0);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(sockets)

BOOST_AUTO_TEST_CASE(replies_leave_from_the_address_that_was_called) {
    UdpSocket server{at("0.0.0.0")};
    check_reply_comes_from(server, "127.0.0.2");
    check_reply_comes_from(server, "127.0.0.1");
    UdpSocket particular{at("127.0.0.2")};
    check_reply_comes_from(particular, "127.0.0.2");
}

BOOST_AUTO_TEST_CASE(one_socket_serves_both_families, *boost::unit_test::precondition{has_ipv6}) {
    UdpSocket server{at("[::]")};
    check_reply_comes_from(server, "[::1]");
    check_reply_comes_from(server, "127.0.0.2");
}

BOOST_AUTO_TEST_CASE(every_socket_of_a_group_gets_its_own_and_sends_from_the_port) {
    for (const Steering steering : {Steering::where_possible, Steering::none}) {
        std::vector<UdpSocket> group = UdpSocket::open_group(at("127.0.0.1"), 3, steering);
        const Address port = group.at(0).local_address();
        UdpSocket client{at("127.0.0.1")};
        for (const auto& [first_byte, index] :
             {std::pair{0x4b, 0U}, {0x7f, 0U}, {0x80, 1U}, {0x81, 2U}, {0x82, 3U}, {0x83, 0U}, {0xff, 0U}}) {
            const Bytes bytes(40, static_cast<std::uint8_t>(first_byte));
            client.send(port, bytes);
            const Datagram datagram = next_datagram(group.at(steering == Steering::none ? 0 : index));
            BOOST_CHECK(datagram.bytes == bytes);
            BOOST_CHECK(!group[index].receive());
            group[index].send(datagram);
            BOOST_CHECK(next_datagram(client).peer == port);
        }
        BOOST_TEST(refuses([&] { return UdpSocket{port}; }, "cannot open a UDP socket"));
        BOOST_TEST(refuses([&] { return UdpSocket::open_group(port, 3); }, "cannot open a UDP socket"));
    }
}

BOOST_AUTO_TEST_CASE(a_batch_goes_on_past_a_datagram_that_cannot_be_sent) {
    UdpSocket sender{at("127.0.0.1")};
    UdpSocket receiver{at("127.0.0.1")};
    BOOST_TEST(receiver.request_receive_buffer(150'000) == 150'000U);
    std::vector<Datagram> batch(70, {receiver.local_address()});
    for (std::size_t size = 0; size < 70; ++size) {
        batch[size].bytes.resize(size);
    }
    batch[40].bytes.resize(70'000);  // More than UDP carries.
    batch[69].bytes.resize(5000);
    sender.send(batch);
    for (std::size_t size = 0; size < 69; size += size == 39 ? 2 : 1) {
        BOOST_TEST(next_datagram(receiver).bytes.size() == size);
    }
    BOOST_TEST(next_datagram(receiver).bytes.size() == datagram_bytes_max + 1);
    BOOST_TEST(sender.statistics().send_errors == 1U);
    BOOST_TEST(sender.statistics().datagrams_sent == 69U);
    BOOST_TEST(receiver.statistics().datagrams_received == 69U);
}

BOOST_AUTO_TEST_CASE(a_receive_error_is_counted_and_hides_no_datagram) {
    UdpSocket socket{at("127.0.0.1")};
    UdpSocket peer{at("127.0.0.1")};
    tie(socket, peer.local_address().port);
    tie(peer, peer.local_address().port);
    peer.send(socket.local_address(), Bytes{7});
    socket.wait_until(real_time() + 10s);
    socket.send(peer.local_address(), Bytes{1});  // Refused, which the next read reports.
    BOOST_CHECK(socket.receive().value().bytes == Bytes{7});
    for (const Instant deadline = real_time() + 10s;
         socket.statistics().receive_errors == 0 && real_time() < deadline;) {
        BOOST_REQUIRE(!socket.receive());
    }
    BOOST_TEST(socket.statistics().receive_errors == 1U);
}

BOOST_AUTO_TEST_CASE(a_wake_ends_a_wait_whether_it_comes_before_or_during_it) {
    for (UdpSocket& socket : UdpSocket::open_group(at("127.0.0.1"), 1, Steering::none)) {
        const Instant deadline = real_time() + 20s;
        socket.wake();
        socket.wake();
        socket.wait_until(deadline);
        std::jthread waker{[&] {
            std::this_thread::sleep_for(20ms);
            socket.wake();
        }};
        socket.wait_until(deadline);
        BOOST_CHECK(real_time() < deadline);
        waker.join();
        // None is left over.
        const Instant soon = real_time() + 20ms;
        socket.wait_until(soon);
        BOOST_CHECK(real_time() >= soon);
    }
}

BOOST_AUTO_TEST_SUITE_END()
