#pragma once

#include <atomic>
#include <string_view>

#include "net/udp_socket.hpp"
#include "server/server.hpp"

namespace kartstep {

/// Runs a server on a UDP port, in real time.
class UdpHost {
public:
    /// Listens on the first address of `HOST:PORT`. Throws `InputError`.
    explicit UdpHost(std::string_view host_and_port);

    /// With the real port, if 0 was asked for.
    [[nodiscard]] Address address() const { return socket_.local_address(); }

    /// Returns when the server is done. Within 100 ms of `stop` being set, which a signal handler or
    /// another thread may do, it shuts the server down.
    void run(Server& server, const std::atomic<bool>& stop);

private:
    void send_all(Server& server);

    UdpSocket socket_;
};

}  // namespace kartstep
