#include "net/udp_socket.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <asio/io_context.hpp>
#include <asio/ip/udp.hpp>

#include "codec/error.hpp"
#include "codec/text.hpp"

namespace kartstep {
namespace {

using asio::ip::udp;

Address address_of(const udp::endpoint& endpoint) {
    Address address{.port = endpoint.port(), .ipv6 = endpoint.address().is_v6()};
    if (address.ipv6) {
        const asio::ip::address_v6 ip = endpoint.address().to_v6();
        std::ranges::copy(ip.to_bytes(), address.ip.begin());
        address.scope = static_cast<std::uint32_t>(ip.scope_id());
    } else {
        std::ranges::copy(endpoint.address().to_v4().to_bytes(), address.ip.begin());
    }
    return address;
}

udp::endpoint endpoint_of(const Address& address) {
    const auto& ip = address.ip;
    if (address.ipv6) {
        return {asio::ip::address_v6{ip, address.scope}, address.port};
    }
    return {asio::ip::address_v4{{ip[0], ip[1], ip[2], ip[3]}}, address.port};
}

}  // namespace

std::vector<Address> resolve(std::string_view host_and_port) {
    const std::string place = printable(host_and_port);
    const HostAndPort parts = value_or_throw(parse_host_and_port(host_and_port), place);
    asio::io_context context;
    asio::error_code error;
    std::vector<Address> addresses;
    for (const auto& entry : udp::resolver{context}.resolve(parts.host, std::to_string(parts.port),
                                                            udp::resolver::numeric_service, error)) {
        addresses.push_back(address_of(entry.endpoint()));
    }
    if (addresses.empty()) {
        throw InputError{place, "the host has no address: " + error.message()};
    }
    return addresses;
}

std::string to_text(const Address& address) {
    const std::string ip = endpoint_of(address).address().to_string();
    return address.ipv6 ? fmt::format("[{}]:{}", ip, address.port) : fmt::format("{}:{}", ip, address.port);
}

struct UdpSocket::Implementation {
    asio::io_context context{1};
    udp::socket socket{context};
    bool waiting = false;  ///< A wait that met its deadline is left pending for the next.
};

UdpSocket::UdpSocket(const Address& local) : implementation_{std::make_unique<Implementation>()} {
    const udp::endpoint endpoint = endpoint_of(local);
    udp::socket& socket = implementation_->socket;
    try {
        socket.open(endpoint.protocol());
        socket.non_blocking(true);
        socket.bind(endpoint);
    } catch (const asio::system_error& error) {
        throw InputError{to_text(local), "cannot open a UDP socket: " + error.code().message()};
    }
}

UdpSocket::UdpSocket(UdpSocket&& other) noexcept = default;
UdpSocket& UdpSocket::operator=(UdpSocket&& other) noexcept = default;
UdpSocket::~UdpSocket() = default;

Address UdpSocket::local_address() const {
    return address_of(implementation_->socket.local_endpoint());
}

std::size_t UdpSocket::request_receive_buffer(std::size_t bytes) {
    udp::socket::receive_buffer_size size{static_cast<int>(bytes)};
    try {
        implementation_->socket.set_option(size);
    } catch (const asio::system_error&) {
        return 0;
    }
    implementation_->socket.get_option(size);
    return static_cast<std::size_t>(size.value());
}

void UdpSocket::send(const Address& to, ByteView datagram) {
    asio::error_code lost;
    implementation_->socket.send_to(asio::buffer(datagram.data(), datagram.size()), endpoint_of(to), 0, lost);
}

std::optional<Datagram> UdpSocket::receive() {
    std::array<std::uint8_t, datagram_bytes_max + 1> buffer;
    udp::endpoint from;
    asio::error_code error;
    const std::size_t size = implementation_->socket.receive_from(asio::buffer(buffer), from, 0, error);
    // Any other error is about one datagram, such as Windows' report that an earlier one was refused.
    if (error) {
        return std::nullopt;
    }
    return Datagram{address_of(from), {buffer.data(), buffer.data() + size}};
}

void UdpSocket::wait_until(Instant deadline) {
    Implementation& self = *implementation_;
    if (!std::exchange(self.waiting, true)) {
        self.socket.async_wait(udp::socket::wait_read,
                               [&self](const asio::error_code&) { self.waiting = false; });
    }
    self.context.restart();
    // Bounded, because `never` would overflow in finer units.
    self.context.run_one_for(std::min<Duration>(deadline - real_time(), std::chrono::hours{1}));
}

}  // namespace kartstep
