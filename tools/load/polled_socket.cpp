#include "tools/load/polled_socket.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <system_error>
#include <utility>

#include "codec/error.hpp"
#include "net/udp_socket.hpp"

namespace kartstep {
namespace {

bool connect_to(int descriptor, const Address& server) {
    if (server.ipv6) {
        sockaddr_in6 name{
            .sin6_family = AF_INET6, .sin6_port = htons(server.port), .sin6_scope_id = server.scope};
        std::memcpy(&name.sin6_addr, server.ip.data(), sizeof name.sin6_addr);
        return connect(descriptor, reinterpret_cast<const sockaddr*>(&name), sizeof name) == 0;
    }
    sockaddr_in name{.sin_family = AF_INET, .sin_port = htons(server.port)};
    std::memcpy(&name.sin_addr, server.ip.data(), sizeof name.sin_addr);
    return connect(descriptor, reinterpret_cast<const sockaddr*>(&name), sizeof name) == 0;
}

}  // namespace

PolledSocket::PolledSocket(const Address& server)
    : descriptor_{socket(server.ipv6 ? AF_INET6 : AF_INET, SOCK_DGRAM, 0)} {
    if (descriptor_ < 0 || !connect_to(descriptor_, server)) {
        const std::string cause = std::generic_category().message(errno);
        if (descriptor_ >= 0) {
            close(descriptor_);
        }
        throw InputError{to_text(server), "cannot open a UDP socket: " + cause};
    }
}

PolledSocket::PolledSocket(PolledSocket&& other) noexcept
    : descriptor_{std::exchange(other.descriptor_, -1)} {}

PolledSocket::~PolledSocket() {
    if (descriptor_ >= 0) {
        close(descriptor_);
    }
}

void PolledSocket::send(ByteView datagram) const {
    ::send(descriptor_, datagram.data(), datagram.size(), MSG_DONTWAIT);
}

std::optional<ByteView> PolledSocket::receive(std::span<std::uint8_t> buffer) const {
    const ssize_t size = recv(descriptor_, buffer.data(), buffer.size(), MSG_DONTWAIT);
    return size < 0 ? std::nullopt : std::optional<ByteView>{buffer.first(static_cast<std::size_t>(size))};
}

}  // namespace kartstep
