#include "tools/online/net_support.hpp"

#include <algorithm>

#include "client/autopilot.hpp"
#include "content/tracks.hpp"

namespace kartstep {

ClientSettings client_settings(std::string name) {
    return {.name = std::move(name), .find_track = [](const Digest& hash) {
                const std::optional<LoadedTrack> builtin = builtin_track(hash);
                return builtin ? builtin->track : nullptr;
            }};
}

void play_as_bot(ClientSession& session, UdpTransport& transport, BotSkill skill,
                 const std::atomic<bool>& stop, const std::function<void(const Notice&)>& on_notice) {
    Autopilot pilot{skill};
    while (!session.closed()) {
        transport.wait(session);
        const Instant now = transport.receive(session);
        pilot.drive(now, session);
        if (stop) {
            session.leave(now);
        }
        transport.send(session);
        while (const std::optional<Notice> notice = session.poll_notice()) {
            if (on_notice) {
                on_notice(*notice);
            }
        }
    }
    transport.drain(session);
}

void serve_on_socket(Server& server, UdpSocket& socket, const std::function<bool()>& should_stop) {
    constexpr Duration stop_check_period = std::chrono::milliseconds{20};
    constexpr int datagrams_per_pass_max = 256;
    for (bool stopping = false; !stopping && !server.done();) {
        socket.wait_until(std::min(server.next_deadline(), real_time() + stop_check_period));
        const Instant now = real_time();
        for (int count = 0; count < datagrams_per_pass_max; ++count) {
            const std::optional<Datagram> datagram = socket.receive();
            if (!datagram) {
                break;
            }
            server.handle_datagram(now, real_wall_time(), *datagram);
        }
        server.handle_timeout(now);
        stopping = should_stop();
        if (stopping) {
            server.shard().shut_down(now);
        }
        while (const std::optional<Datagram> datagram = server.poll_datagram()) {
            socket.send(*datagram);
        }
    }
}

}  // namespace kartstep
