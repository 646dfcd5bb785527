#include "net/udp/linux.hpp"

#ifdef __linux__

#include <linux/filter.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "net/packets.hpp"

namespace kartstep::udp_linux {
namespace {

/// Datagrams to a system call.
constexpr std::size_t batch_size = 32;

template <class Value>
bool set_option(int socket, int level, int name, const Value& value) {
    return setsockopt(socket, level, name, &value, sizeof value) == 0;
}

/// What a message's header points at, apart from its bytes.
struct MessageParts {
    sockaddr_in6 peer;  ///< Or a `sockaddr_in`.
    iovec content;
    alignas(cmsghdr) std::array<std::uint8_t, CMSG_SPACE(sizeof(in6_pktinfo))> control;

    [[nodiscard]] msghdr header() {
        return {.msg_name = &peer,
                .msg_namelen = sizeof peer,
                .msg_iov = &content,
                .msg_iovlen = 1,
                .msg_control = control.data(),
                .msg_controllen = control.size()};
    }
};

template <class Value>
Value copy_of(const void* bytes) {
    Value value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

Address ip_address(const in_addr& ip, std::uint16_t port) {
    Address address{.port = port};
    std::memcpy(address.ip.data(), &ip, sizeof ip);
    return address;
}

Address ip_address(const in6_addr& ip, std::uint16_t port, std::uint32_t interface) {
    Address address{.scope = IN6_IS_ADDR_LINKLOCAL(&ip) ? interface : 0, .port = port, .ipv6 = true};
    std::memcpy(address.ip.data(), &ip, sizeof ip);
    return unmapped(address);
}

Address read_peer(const sockaddr_in6& peer) {
    if (peer.sin6_family == AF_INET6) {
        return ip_address(peer.sin6_addr, ntohs(peer.sin6_port), peer.sin6_scope_id);
    }
    const auto ipv4 = copy_of<sockaddr_in>(&peer);
    return ip_address(ipv4.sin_addr, ntohs(ipv4.sin_port));
}

Address read_called(const msghdr& header, const Address& bound) {
    const cmsghdr* const control = CMSG_FIRSTHDR(&header);
    if (control != nullptr && control->cmsg_level == IPPROTO_IPV6 && control->cmsg_type == IPV6_PKTINFO) {
        const auto info = copy_of<in6_pktinfo>(CMSG_DATA(control));
        return ip_address(info.ipi6_addr, bound.port, info.ipi6_ifindex);
    }
    if (control != nullptr && control->cmsg_level == IPPROTO_IP && control->cmsg_type == IP_PKTINFO) {
        // For a broadcast this is the broadcast address, from which no reply can leave. So much the better.
        return ip_address(copy_of<in_pktinfo>(CMSG_DATA(control)).ipi_addr, bound.port);
    }
    return bound;
}

void write_peer(msghdr& header, const Address& peer) {
    if (peer.ipv6) {
        const sockaddr_in6 name{AF_INET6, htons(peer.port), 0, copy_of<in6_addr>(peer.ip.data()), peer.scope};
        std::memcpy(header.msg_name, &name, sizeof name);
    } else {
        const sockaddr_in name{AF_INET, htons(peer.port), copy_of<in_addr>(peer.ip.data())};
        std::memcpy(header.msg_name, &name, sizeof name);
        header.msg_namelen = sizeof name;
    }
}

template <class Value>
void write_control(msghdr& header, int level, int type, const Value& value) {
    std::memset(header.msg_control, 0, header.msg_controllen);
    auto* const control = static_cast<cmsghdr*>(header.msg_control);
    control->cmsg_len = CMSG_LEN(sizeof value);
    control->cmsg_level = level;
    control->cmsg_type = type;
    std::memcpy(CMSG_DATA(control), &value, sizeof value);
    header.msg_controllen = CMSG_SPACE(sizeof value);
}

void write_source(msghdr& header, const Address& source, const Address& bound) {
    if (source.ip == Address{}.ip || source == bound) {
        header.msg_control = nullptr;
        header.msg_controllen = 0;
    } else if (bound.ipv6) {
        write_control(header, IPPROTO_IPV6, IPV6_PKTINFO,
                      in6_pktinfo{copy_of<in6_addr>(mapped(source).ip.data()), source.scope});
    } else {
        write_control(header, IPPROTO_IP, IP_PKTINFO,
                      in_pktinfo{.ipi_spec_dst = copy_of<in_addr>(source.ip.data())});
    }
}

}  // namespace

void report_called_addresses(int socket, bool ipv6) {
    set_option(socket, ipv6 ? int{IPPROTO_IPV6} : int{IPPROTO_IP}, ipv6 ? IPV6_RECVPKTINFO : IP_PKTINFO, 1);
}

void force_receive_buffer(int socket, int bytes) {
    set_option(socket, SOL_SOCKET, SO_RCVBUFFORCE, bytes);
}

void share_port(int socket) {
    set_option(socket, SOL_SOCKET, SO_REUSEPORT, 1);
}

bool steer_by_shard(int socket, std::size_t shard_count) {
    // It sees the UDP payload, and returns a socket's index. Reading from an empty payload returns 0.
    auto program = std::to_array<sock_filter>({
        BPF_STMT(BPF_LD | BPF_B | BPF_ABS, 0),
        BPF_STMT(BPF_ALU | BPF_SUB | BPF_K, first_shard_byte - 1),  // Smaller bytes wrap to huge numbers.
        BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, static_cast<std::uint32_t>(shard_count), 1, 0),
        BPF_STMT(BPF_RET | BPF_A, 0),
        BPF_STMT(BPF_RET | BPF_K, 0),
    });
    return set_option(socket, SOL_SOCKET, SO_ATTACH_REUSEPORT_CBPF,
                      sock_fprog{program.size(), program.data()});
}

bool receive(int socket, const Address& bound, DatagramQueue& datagrams) {
    // Not cleared, which would take longer than the rest.
    std::array<std::array<std::uint8_t, datagram_bytes_max + 1>, batch_size> buffers;
    std::array<MessageParts, batch_size> parts;
    std::array<mmsghdr, batch_size> messages;
    for (std::size_t index = 0; index < batch_size; ++index) {
        parts[index].content = {buffers[index].data(), buffers[index].size()};
        messages[index] = {parts[index].header()};
    }
    const int count = recvmmsg(socket, messages.data(), batch_size, 0, nullptr);
    if (count < 0) {
        return errno == EAGAIN;
    }
    for (std::size_t index = 0; index < static_cast<std::size_t>(count); ++index) {
        const std::uint8_t* const bytes = buffers[index].data();
        Datagram& datagram = datagrams.add();
        datagram.peer = read_peer(parts[index].peer);
        datagram.bytes.assign(bytes, bytes + messages[index].msg_len);
        datagram.local = read_called(messages[index].msg_hdr, bound);
    }
    return true;
}

std::size_t send(int socket, const Address& bound, std::span<const Datagram> datagrams) {
    std::array<MessageParts, batch_size> parts;
    std::array<mmsghdr, batch_size> messages;
    const std::size_t count = std::min(datagrams.size(), batch_size);
    for (std::size_t index = 0; index < count; ++index) {
        const Datagram& datagram = datagrams[index];
        parts[index].content = {const_cast<std::uint8_t*>(datagram.bytes.data()), datagram.bytes.size()};
        messages[index] = {parts[index].header()};
        write_peer(messages[index].msg_hdr, bound.ipv6 ? mapped(datagram.peer) : datagram.peer);
        write_source(messages[index].msg_hdr, datagram.local, bound);
    }
    return static_cast<std::size_t>(
        std::max(sendmmsg(socket, messages.data(), static_cast<unsigned>(count), 0), 0));
}

}  // namespace kartstep::udp_linux

#endif
