#include "client/udp_transport.hpp"

#include <algorithm>
#include <thread>

#include "codec/error.hpp"
#include "codec/text.hpp"

namespace kartstep {
namespace {

/// Bounds the work of one call, so that a flood cannot hold up a frame.
constexpr int datagrams_per_call_max = 1024;

}  // namespace

UdpTransport::UdpTransport(std::string_view host_and_port, const LinkProfile& impairment, std::uint64_t seed)
    : addresses_{resolve(host_and_port)},
      up_{impairment, Random{seed, 0}},
      down_{impairment, Random{seed, 1}} {
    if (addresses_.front().port == 0) {
        throw InputError{printable(host_and_port), "no server listens on port 0"};
    }
    open_next_address();
}

void UdpTransport::open_next_address() {
    for (std::size_t failures = 0;;) {
        server_ = addresses_[attempts_++ % addresses_.size()];
        try {
            socket_ = UdpSocket{Address{.ipv6 = server_.ipv6}};
            opened_at_ = real_time();
            return;
        } catch (const InputError&) {
            // A machine without IPv6 may still be told of IPv6 addresses.
            if (++failures == addresses_.size()) {
                throw;
            }
        }
    }
}

Instant UdpTransport::receive(ClientSession& session) {
    const Instant now = real_time();
    for (int count = 0; count < datagrams_per_call_max; ++count) {
        const std::optional<Datagram> datagram = socket_->receive();
        if (!datagram) {
            break;
        }
        // The session authenticates each datagram, so the sender's address does not matter.
        down_.send(now, datagram->bytes);
    }
    while (const std::optional<Bytes> datagram = down_.receive(now)) {
        session.handle_datagram(now, *datagram);
    }
    // Twice as long each time round, so that a slow path gets its chance too.
    const auto rounds = static_cast<int>(std::min<std::size_t>((attempts_ - 1) / addresses_.size(), 4));
    if (!session.server_key() && addresses_.size() > 1 &&
        now - opened_at_ >= address_patience * (1 << rounds)) {
        open_next_address();
    }
    session.handle_timeout(now);
    return now;
}

void UdpTransport::send(ClientSession& session) {
    const Instant now = real_time();
    while (const std::optional<Bytes> datagram = session.poll_datagram()) {
        up_.send(now, *datagram);
    }
    while (const std::optional<Bytes> datagram = up_.receive(now)) {
        socket_->send(server_, *datagram);
    }
}

void UdpTransport::wait(const ClientSession& session, Instant limit) {
    socket_->wait_until(std::min({limit, session.next_deadline(), up_.next_arrival(), down_.next_arrival()}));
}

void UdpTransport::drain(ClientSession& session) {
    for (send(session); up_.next_arrival() != never; send(session)) {
        std::this_thread::sleep_until(up_.next_arrival());
    }
}

}  // namespace kartstep
