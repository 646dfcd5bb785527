#include "net/udp/socket.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <asio/executor_work_guard.hpp>
#include <asio/io_context.hpp>
#include <asio/ip/udp.hpp>
#include <asio/ip/v6_only.hpp>
#include <asio/post.hpp>
#include <atomic>
#include <cassert>
#include <limits>
#include <tuple>
#include <utility>

// Asio brings in windows.h, which takes this name of ours for a macro.
#undef near

#include "base/descriptors.hpp"
#include "codec/error.hpp"
#include "codec/text.hpp"
#include "net/packets.hpp"
#include "net/udp/linux.hpp"

namespace kartstep {
namespace {

using asio::ip::udp;

/// So that a socket which only ever fails cannot hold its caller.
constexpr int receive_attempts_max = 16;
/// Room for a tick's worth of every room's datagrams.
constexpr int group_send_buffer_bytes = 4 << 20;

Address address_of(const udp::endpoint& endpoint) {
    Address address{.port = endpoint.port(), .ipv6 = endpoint.address().is_v6()};
    if (address.ipv6) {
        const asio::ip::address_v6 ip = endpoint.address().to_v6();
        std::ranges::copy(ip.to_bytes(), address.ip.begin());
        address.scope = static_cast<std::uint32_t>(ip.scope_id());
    } else {
        std::ranges::copy(endpoint.address().to_v4().to_bytes(), address.ip.begin());
    }
    return unmapped(address);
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
    reserve_standard_descriptors();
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
    asio::executor_work_guard<asio::io_context::executor_type> work{context.get_executor()};
    udp::socket socket{context};
    /// In a group that is not steered, the first, through whose socket this one sends.
    std::shared_ptr<Implementation> lender;
    Address local;
    DatagramQueue received;
    SocketStatistics statistics;
    bool waiting = false;  ///< A wait that met its deadline is left pending for the next.
    std::atomic<bool> woken = false;

    [[nodiscard]] udp::socket& sender() { return lender ? lender->socket : socket; }

    /// Throws `asio::system_error`.
    void open(const Address& address, [[maybe_unused]] bool joins_group) {
        const udp::endpoint endpoint = endpoint_of(address);
        socket.open(endpoint.protocol());
        socket.non_blocking(true);
        if (address.ipv6) {
            asio::error_code ipv6_alone;  // Some systems have no dual stack.
            std::ignore = socket.set_option(asio::ip::v6_only{false}, ipv6_alone);
        }
#ifdef __linux__
        if (endpoint.address().is_unspecified()) {
            udp_linux::report_called_addresses(socket.native_handle(), address.ipv6);
        }
        if (joins_group) {
            udp_linux::share_port(socket.native_handle());
        }
#endif
        socket.bind(endpoint);
        local = address_of(socket.local_endpoint());
    }

    /// `count` more sockets on this one's port, to which the system steers; none if it cannot.
    [[nodiscard]] std::vector<std::shared_ptr<Implementation>> open_steered(
        [[maybe_unused]] std::size_t count) {
        std::vector<std::shared_ptr<Implementation>> others;
#ifdef __linux__
        // Only now that it is bound: it had to fail on a port in use, even by another group.
        udp_linux::share_port(socket.native_handle());
        try {
            while (others.size() < count) {
                others.emplace_back(std::make_shared<Implementation>())->open(local, true);
            }
        } catch (const asio::system_error&) {
            return {};
        }
        if (!udp_linux::steer_by_shard(socket.native_handle(), count)) {
            return {};
        }
#endif
        return others;
    }

    /// Adds to `received` if it can. False on an error.
    [[nodiscard]] bool read() {
#ifdef __linux__
        return udp_linux::receive(socket.native_handle(), local, received);
#else
        std::array<std::uint8_t, datagram_bytes_max + 1> buffer;
        udp::endpoint from;
        asio::error_code error;
        const std::size_t size = socket.receive_from(asio::buffer(buffer), from, 0, error);
        if (!error) {
            received.add() = {address_of(from), {buffer.data(), buffer.data() + size}, local};
        }
        return !error || error == asio::error::would_block;
#endif
    }

    /// Reads, unless some have yet to be taken.
    [[nodiscard]] DatagramQueue& arrivals() {
        // An error is about one datagram, such as the report that an earlier one was refused.
        for (int attempt = 0; attempt < receive_attempts_max && received.empty() && !lender && !read();
             ++attempt) {
            ++statistics.receive_errors;
        }
        return received;
    }

    void count_received(const Datagram& datagram) {
        ++statistics.datagrams_received;
        statistics.bytes_received += datagram.bytes.size();
    }

    /// How many went, from the front; 0 if the first failed.
    [[nodiscard]] std::size_t write(std::span<const Datagram> datagrams) {
#ifdef __linux__
        return udp_linux::send(sender().native_handle(), local, datagrams);
#else
        const Datagram& datagram = datagrams.front();
        const udp::endpoint to = endpoint_of(local.ipv6 ? mapped(datagram.peer) : datagram.peer);
        asio::error_code error;
        sender().send_to(asio::buffer(datagram.bytes), to, 0, error);
        return error ? 0 : 1;
#endif
    }
};

UdpSocket::UdpSocket(std::shared_ptr<Implementation> implementation)
    : implementation_{std::move(implementation)} {}

UdpSocket::UdpSocket(const Address& local) {
    reserve_standard_descriptors();
    try {
        implementation_ = std::make_shared<Implementation>();
        implementation_->open(local, false);
    } catch (const asio::system_error& error) {
        throw InputError{to_text(local), "cannot open a UDP socket: " + error.code().message()};
    }
}

UdpSocket::UdpSocket(UdpSocket&& other) noexcept = default;
UdpSocket& UdpSocket::operator=(UdpSocket&& other) noexcept = default;
UdpSocket::~UdpSocket() = default;

std::vector<UdpSocket> UdpSocket::open_group(const Address& local, std::size_t shard_count,
                                             Steering steering) {
    assert(shard_count <= shards_max);
    std::vector<UdpSocket> group;
    const std::shared_ptr<Implementation> first = group.emplace_back(local).implementation_;
    if (steering == Steering::where_possible) {
        for (std::shared_ptr<Implementation>& other : first->open_steered(shard_count)) {
            group.push_back(UdpSocket{std::move(other)});
        }
    }
    while (group.size() <= shard_count) {
        auto borrower = std::make_shared<Implementation>();
        borrower->lender = first;
        borrower->local = first->local;
        group.push_back(UdpSocket{std::move(borrower)});
    }
    for (const UdpSocket& member : group) {
        asio::error_code refused;
        std::ignore = member.implementation_->sender().set_option(
            udp::socket::send_buffer_size{group_send_buffer_bytes}, refused);
    }
    return group;
}

Address UdpSocket::local_address() const {
    return implementation_->local;
}

const SocketStatistics& UdpSocket::statistics() const {
    return implementation_->statistics;
}

std::intptr_t UdpSocket::native_handle() {
    return static_cast<std::intptr_t>(implementation_->sender().native_handle());
}

std::size_t UdpSocket::request_receive_buffer(std::size_t bytes) {
    udp::socket& socket = implementation_->sender();
    udp::socket::receive_buffer_size size{
        static_cast<int>(std::min<std::size_t>(bytes, std::numeric_limits<int>::max()))};
    try {
        socket.set_option(size);
#ifdef __linux__
        udp_linux::force_receive_buffer(socket.native_handle(), size.value());
#endif
        socket.get_option(size);
    } catch (const asio::system_error&) {
        return 0;
    }
    return static_cast<std::size_t>(size.value());
}

void UdpSocket::send(const Address& to, ByteView datagram) {
    send(Datagram{to, {datagram.begin(), datagram.end()}});
}

void UdpSocket::send(const Datagram& datagram) {
    send(std::span{&datagram, 1});
}

void UdpSocket::send(std::span<const Datagram> datagrams) {
    SocketStatistics& statistics = implementation_->statistics;
    while (!datagrams.empty()) {
        const std::size_t sent = implementation_->write(datagrams);
        statistics.send_errors += sent == 0 ? 1 : 0;
        statistics.datagrams_sent += sent;
        for (const Datagram& datagram : datagrams.first(sent)) {
            statistics.bytes_sent += datagram.bytes.size();
        }
        datagrams = datagrams.subspan(std::max<std::size_t>(sent, 1));
    }
}

std::optional<Datagram> UdpSocket::receive() {
    std::optional<Datagram> datagram = implementation_->arrivals().take();
    if (datagram) {
        implementation_->count_received(*datagram);
    }
    return datagram;
}

std::span<const Datagram> UdpSocket::receive_batch() {
    const std::span<const Datagram> datagrams = implementation_->arrivals().take_all();
    for (const Datagram& datagram : datagrams) {
        implementation_->count_received(datagram);
    }
    return datagrams;
}

void UdpSocket::wait_until(Instant deadline) {
    Implementation& self = *implementation_;
    if (!self.received.empty()) {
        return;
    }
    if (!self.lender && !std::exchange(self.waiting, true)) {
        self.socket.async_wait(udp::socket::wait_read,
                               [&self](const asio::error_code&) { self.waiting = false; });
    }
    // Bounded, because `never` would overflow in finer units.
    self.context.run_one_for(std::min<Duration>(deadline - real_time(), std::chrono::hours{1}));
}

void UdpSocket::wake() {
    Implementation& self = *implementation_;
    if (!self.woken.exchange(true)) {
        // An exchange, so that the woken thread sees what was done before every call that this one stands
        // for.
        asio::post(self.context, [&self] { self.woken.exchange(false); });
    }
}

}  // namespace kartstep
