#include "tools/network_simulation.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace kartstep {
namespace {

constexpr std::int64_t million = 1'000'000;
/// Passes at one instant, with nothing sent, after which a deadline is taken never to be met.
constexpr int idle_passes_max = 1000;

/// Rounded up, so that the local time has come by then.
Instant true_time(const SimulatedClient& client, Instant local) {
    if (local == never) {
        return never;
    }
    const std::int64_t rate = million + client.clock_error_ppm;
    return client.started_at + client.time_slept +
           ((local - client.started_at) * million + Duration{rate - 1}) / rate;
}

Instant next_wake(const SimulatedClient& client) {
    const Instant deadline = true_time(client, client.session.next_deadline());
    return std::max(client.paused_until, std::min(deadline, client.down.next_arrival()));
}

}  // namespace

ServerSettings quick_match_server(RoomSpec rules, std::uint64_t races, SecretRandom random) {
    return {.gate = {.key = ServerKey::generate(random)},
            .shard = {.quick_match = std::move(rules), .limits = {.races_max = races}}};
}

SimulatedClient::SimulatedClient(Instant now, ClientSettings settings, Autopilot autopilot,
                                 const LinkProfile& link, Random random)
    : session{now, std::move(settings), SecretRandom::seeded(random.next())},
      pilot{std::move(autopilot)},
      profile{link},
      up{link, Random{random.next()}},
      down{link, Random{random.next()}},
      started_at{now} {}

NetworkSimulation::NetworkSimulation(ServerSettings settings, RoomObserver& observer, std::uint64_t seed)
    : random_{seed},
      server_{share_arena(std::move(settings)), observer, SecretRandom::seeded(random_.next())} {}

ServerSettings NetworkSimulation::share_arena(ServerSettings settings) {
    if (settings.shard.quick_match) {
        share_arena(*settings.shard.quick_match);
    }
    return settings;
}

void NetworkSimulation::share_arena(RoomSpec& spec) {
    supply_arenas(spec);
    arenas_[spec.race.setup().track_hash] = spec.arena;
    for (const auto& [race, arena] : spec.cup) {
        arenas_[race.setup().track_hash] = arena;
    }
}

std::shared_ptr<const Arena> NetworkSimulation::find_arena(const Digest& track_hash) const {
    const auto found = arenas_.find(track_hash);
    return found != arenas_.end() ? found->second : nullptr;
}

std::optional<RoomRefusal> NetworkSimulation::create_room(RoomSpec spec) {
    share_arena(spec);
    return server_.shard().create_room(now_, std::move(spec));
}

Address NetworkSimulation::new_address() {
    ++addresses_;
    return {.ip = {10, 0, static_cast<std::uint8_t>(addresses_ >> 8), static_cast<std::uint8_t>(addresses_)},
            .port = addresses_};
}

SimulatedClient& NetworkSimulation::add_client(const LinkProfile& link, ClientSettings settings,
                                               BotSkill skill) {
    if (!settings.find_track) {
        settings.find_track = [this](const Digest& hash) {
            const std::shared_ptr<const Arena> arena = find_arena(hash);
            return arena ? arena->track : nullptr;
        };
    }
    SimulatedClient& client =
        clients_.emplace_back(now_, std::move(settings), Autopilot{skill}, link, Random{random_.next()});
    client.pilot.set_line_finder([this](const Digest& hash) {
        const std::shared_ptr<const Arena> arena = find_arena(hash);
        return arena ? std::shared_ptr<const RacingLine>{arena, &arena->line} : nullptr;
    });
    client.address = new_address();
    return client;
}

void NetworkSimulation::change_address(SimulatedClient& client, bool port_only) {
    abandoned_.push_back(
        {client.address, std::exchange(client.up, {client.profile, Random{random_.next()}})});
    client.down = {client.profile, Random{random_.next()}};
    const Address before = std::exchange(client.address, new_address());
    if (port_only) {
        client.address.ip = before.ip;
    }
}

void NetworkSimulation::sleep(SimulatedClient& client, Duration duration) {
    if (client.paused_until <= now_) {
        client.paused_until = now_ + duration;
        client.down_cut_until = std::max(client.down_cut_until, client.paused_until);
        after(duration, [&client, duration] { client.time_slept += duration; });
    }
}

void NetworkSimulation::pause_server(Duration duration) {
    server_paused_until_ = std::max(server_paused_until_, now_ + duration);
}

void NetworkSimulation::after(Duration delay, std::function<void()> action) {
    actions_.emplace(now_ + delay, std::move(action));
}

void NetworkSimulation::inject(const Datagram& datagram) {
    server_.handle_datagram(
        now_, first_date + std::chrono::floor<std::chrono::seconds>(now_.time_since_epoch()), datagram);
}

Instant NetworkSimulation::time_of(const SimulatedClient& client) const {
    return client.started_at +
           (now_ - client.started_at - client.time_slept) * (million + client.clock_error_ppm) / million;
}

void NetworkSimulation::run_for(Duration duration) {
    const Instant end = now_ + duration;
    run_until(end);
    now_ = end;
}

void NetworkSimulation::run_until(Instant end) {
    // Calls made between runs may have left datagrams to send.
    bool stirred = true;
    for (int idle_passes = 0; idle_passes < idle_passes_max; stirred = false) {
        const std::uint64_t sent_before = traffic_.up + traffic_.down;
        while (!actions_.empty() && actions_.begin()->first <= now_) {
            actions_.extract(actions_.begin()).mapped()();
            stirred = true;
        }
        if (stirred ? server_paused_until_ <= now_ : next_server_wake() <= now_) {
            serve();
        }
        Instant next = never;
        // By index, since a notice may add a client.
        for (std::size_t index = 0; index < clients_.size(); ++index) {  // NOLINT(modernize-loop-convert)
            SimulatedClient& client = clients_[index];
            Instant wake = stirred ? client.paused_until : next_wake(client);
            if (wake <= now_) {
                play(client);
            }
            if (stirred || wake <= now_) {
                wake = next_wake(client);
            }
            next = std::min(next, wake);
        }
        next = std::min({next, next_server_wake(), actions_.empty() ? never : actions_.begin()->first});
        if (next >= end) {
            return;
        }
        idle_passes = next > now_ || traffic_.up + traffic_.down != sent_before ? 0 : idle_passes + 1;
        now_ = std::max(now_, next);
    }
    throw std::logic_error{"the simulation is stuck on a deadline that is never met"};
}

Instant NetworkSimulation::next_server_wake() const {
    Instant next = server_.next_deadline();
    for (const SimulatedClient& client : clients_) {
        next = std::min(next, client.up.next_arrival());
    }
    for (const AbandonedLink& link : abandoned_) {
        next = std::min(next, link.up.next_arrival());
    }
    return std::max(next, server_paused_until_);
}

void NetworkSimulation::carry(SimulatedLink& link, Instant cut_until, const Bytes& datagram,
                              std::uint64_t& bytes_sent) {
    bytes_sent += datagram.size() + ipv4_and_udp_header_bytes;
    largest_datagram_ = std::max(largest_datagram_, datagram.size());
    if (now_ >= cut_until) {
        link.send(now_, datagram);
    }
}

void NetworkSimulation::serve() {
    const auto receive = [&](SimulatedLink& link, const Address& from) {
        while (std::optional<Bytes> datagram = link.receive(now_)) {
            inject({from, *std::move(datagram)});
        }
    };
    for (AbandonedLink& link : abandoned_) {
        receive(link.up, link.address);
    }
    for (SimulatedClient& client : clients_) {
        receive(client.up, client.address);
    }
    server_.handle_timeout(now_);
    while (const std::optional<Datagram> datagram = server_.poll_datagram()) {
        const auto client = std::ranges::find(clients_, datagram->peer, &SimulatedClient::address);
        if (client != clients_.end()) {
            carry(client->down, client->has_crashed() ? never : client->down_cut_until, datagram->bytes,
                  traffic_.down);
        } else if (on_stray) {
            on_stray(*datagram);
        }
    }
}

void NetworkSimulation::play(SimulatedClient& client) {
    const Instant now = time_of(client);
    while (const std::optional<Bytes> datagram = client.down.receive(now_)) {
        client.session.handle_datagram(now, *datagram);
    }
    client.session.handle_timeout(now);
    if (client.drive) {
        client.drive(now, client.session);
    } else {
        client.pilot.drive(now, client.session);
    }
    while (const std::optional<Notice> notice = client.session.poll_notice()) {
        if (client.on_notice) {
            client.on_notice(*notice);
        }
    }
    while (const std::optional<Bytes> datagram = client.session.poll_datagram()) {
        carry(client.up, client.up_cut_until, *datagram, traffic_.up);
    }
}

}  // namespace kartstep
