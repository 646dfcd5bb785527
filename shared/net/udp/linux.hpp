#pragma once

#include <cstddef>
#include <span>

#include "net/datagram.hpp"

// What `UdpSocket` wants of Linux that Asio does not offer. Other systems do without.

namespace kartstep::udp_linux {

/// Has a socket that is bound to every address say which one each datagram called.
void report_called_addresses(int socket, bool ipv6);
/// Goes beyond `net.core.rmem_max`, if the process is allowed to.
void force_receive_buffer(int socket, int bytes);

/// Lets sockets of this user that ask the same be bound to its port.
void share_port(int socket);
/// Among the sockets on this one's port, in the order of their binding, gives shard `n`'s packets to socket
/// `1 + n` and all else to the first. False if the system cannot.
[[nodiscard]] bool steer_by_shard(int socket, std::size_t shard_count);

/// Appends some of the datagrams that wait at a socket bound to `bound`. False on an error.
[[nodiscard]] bool receive(int socket, const Address& bound, DatagramQueue& datagrams);
/// How many went, from the front; 0 if the first failed.
[[nodiscard]] std::size_t send(int socket, const Address& bound, std::span<const Datagram> datagrams);

}  // namespace kartstep::udp_linux
