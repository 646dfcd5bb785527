#include "server/udp_host.hpp"

#include <algorithm>

namespace kartstep {
namespace {

/// The default drops inputs once there are hundreds of rooms.
constexpr std::size_t receive_buffer_bytes = std::size_t{4} << 20;
/// Inputs are read before a tick is run, but a flood must not hold the tick up.
constexpr int datagrams_per_turn_max = 256;
constexpr Duration stop_check_period = std::chrono::milliseconds{100};

}  // namespace

UdpHost::UdpHost(std::string_view host_and_port) : socket_{resolve(host_and_port).front()} {
    socket_.request_receive_buffer(receive_buffer_bytes);
}

void UdpHost::run(Server& server, const std::atomic<bool>& stop) {
    while (!server.done()) {
        socket_.wait_until(std::min(server.next_deadline(), real_time() + stop_check_period));
        for (int count = 0; count < datagrams_per_turn_max; ++count) {
            const std::optional<Datagram> datagram = socket_.receive();
            if (!datagram) {
                break;
            }
            server.handle_datagram(real_time(), datagram->peer, datagram->bytes);
            send_all(server);
        }
        if (stop) {
            server.shut_down(real_time());
        } else {
            server.handle_timeout(real_time());
        }
        send_all(server);
    }
}

void UdpHost::send_all(Server& server) {
    while (const std::optional<Datagram> datagram = server.poll_datagram()) {
        socket_.send(datagram->peer, datagram->bytes);
    }
}

}  // namespace kartstep
