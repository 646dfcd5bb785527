#include "tools/network_simulation.hpp"

#include <algorithm>
#include <utility>

namespace kartstep {
namespace {

constexpr std::int64_t million = 1'000'000;

Instant local_time(const SimulatedClient& client, Instant time) {
    return Instant{time.time_since_epoch() * (million + client.clock_error_ppm) / million};
}

/// Rounded up, so that the local time has come by then.
Instant true_time(const SimulatedClient& client, Instant local) {
    const std::int64_t rate = million + client.clock_error_ppm;
    return local == never ? never : Instant{(local.time_since_epoch() * million + Duration{rate - 1}) / rate};
}

Instant next_wake(const SimulatedClient& client) {
    const Instant deadline = true_time(client, client.session.next_deadline());
    return std::max(client.paused_until, std::min(deadline, client.down.next_arrival()));
}

}  // namespace

NetworkSimulation::NetworkSimulation(ServerSettings settings, RoomObserver& observer, std::uint64_t seed)
    : random_{seed},
      track_{settings.race.shared_track()},
      line_{std::make_shared<const RacingLine>(*track_)},
      server_{std::move(settings), observer} {}

SimulatedClient& NetworkSimulation::add_client(const LinkProfile& link, ClientSettings settings,
                                               BotSkill skill) {
    settings.hello.nonce = random_.next();
    if (!settings.find_track) {
        settings.find_track = [track = track_](const Digest&) { return track; };
    }
    return clients_.emplace_back(now_, std::move(settings), Autopilot{skill, line_}, link,
                                 Random{random_.next()});
}

void NetworkSimulation::run_for(Duration duration) {
    const Instant end = now_ + duration;
    run_until(end);
    now_ = end;
}

void NetworkSimulation::run_until(Instant end) {
    for (;;) {
        serve();
        Instant next = server_.next_deadline();
        for (SimulatedClient& client : clients_) {
            if (next_wake(client) <= now_) {
                play(client);
            }
            next = std::min({next, next_wake(client), client.up.next_arrival()});
        }
        if (next >= end) {
            return;
        }
        now_ = std::max(now_, next);
    }
}

void NetworkSimulation::serve() {
    // A client's address is its index.
    for (std::size_t index = 0; index < clients_.size(); ++index) {
        while (const std::optional<Bytes> datagram = clients_[index].up.receive(now_)) {
            server_.handle_datagram(now_, {.port = static_cast<std::uint16_t>(index)}, *datagram);
        }
    }
    server_.handle_timeout(now_);
    while (const std::optional<Datagram> datagram = server_.poll_datagram()) {
        if (datagram->peer.port < clients_.size()) {
            clients_[datagram->peer.port].down.send(now_, datagram->bytes);
        }
    }
}

void NetworkSimulation::play(SimulatedClient& client) {
    const Instant now = local_time(client, now_);
    while (const std::optional<Bytes> datagram = client.down.receive(now_)) {
        client.session.handle_datagram(now, *datagram);
    }
    client.session.handle_timeout(now);
    client.pilot.drive(now, client.session);
    while (const std::optional<Bytes> datagram = client.session.poll_datagram()) {
        client.up.send(now_, *datagram);
    }
    while (const std::optional<Notice> notice = client.session.poll_notice()) {
        if (client.on_notice) {
            client.on_notice(*notice);
        }
    }
}

}  // namespace kartstep
