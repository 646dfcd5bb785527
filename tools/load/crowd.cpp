#include "tools/load/crowd.hpp"

#include <algorithm>
#include <thread>

namespace kartstep {
namespace {

/// So that clients who are refused do not hammer the server.
constexpr Duration retry_after_drop = std::chrono::seconds{1};
/// Thousands may be surplus, and sooner they would exceed the rate of handshakes.
constexpr Duration retry_after_overload = std::chrono::seconds{10};
/// A round reads every socket, and takes the turns that are due.
constexpr Duration round_period = std::chrono::milliseconds{2};
constexpr std::size_t turns_per_round_max = 512;
constexpr std::size_t clients_per_socket = 256;
constexpr std::size_t crowd_buffer_bytes = std::size_t{1} << 20;

}  // namespace

std::uint64_t CrowdReport::dropped_count() const {
    std::uint64_t count = 0;
    for (const auto& [reason, connections_lost] : dropped) {
        count += connections_lost;
    }
    return count;
}

void Crowd::add_client(Instant first_turn) {
    if (players_.size() % clients_per_socket == 0) {
        ports_.push_back({UdpSocket{Address{.ipv6 = server_.ipv6}}});
        ports_.back().socket.request_receive_buffer(crowd_buffer_bytes);
    }
    turns_.emplace(first_turn, players_.size());
    players_.emplace_back();
}

std::size_t Crowd::racers() const {
    return static_cast<std::size_t>(std::ranges::count_if(players_, &Player::has_raced));
}

void Crowd::run_until(Instant end) {
    for (Instant now = real_time(); now < end; now = real_time()) {
        receive_all(now);
        for (std::size_t count = 0; count < turns_per_round_max && turns_.top().first <= now; ++count) {
            const auto [due, index] = turns_.top();
            ++report_.turns;
            report_.turns_late += now - due > tick_period ? 1 : 0;
            turns_.pop();
            turns_.emplace(take_turn(now, index), index);
        }
        send_all();
        if (turns_.top().first > now) {
            std::this_thread::sleep_until(now + round_period);
        }
    }
}

void Crowd::receive_all(Instant now) {
    for (Port& port : ports_) {
        for (auto batch = port.socket.receive_batch(); !batch.empty(); batch = port.socket.receive_batch()) {
            for (const Datagram& datagram : batch) {
                deliver(now, datagram.bytes);
            }
        }
    }
}

void Crowd::deliver(Instant now, ByteView datagram) {
    if (LightClient* const* const known = by_id_.find(connection_of(datagram).value_or(0))) {
        (*known)->handle_datagram(now, datagram);
        return;
    }
    const std::optional<handshake::Nonce> nonce = handshake::nonce_of(datagram);
    if (const auto caller = nonce ? by_nonce_.find(*nonce) : by_nonce_.end(); caller != by_nonce_.end()) {
        Player& player = players_[caller->second];
        player.client->handle_datagram(now, datagram);
        if (const auto id = player.client->id(); id && by_id_.find(*id) == nullptr) {
            player.id = id;
            by_id_.set(*id, player.client.get());
        }
        collect_datagrams(caller->second);
    }
}

Instant Crowd::take_turn(Instant now, std::size_t index) {
    Player& player = players_[index];
    if (!player.client) {
        player.client = std::make_unique<LightClient>(now, SecretRandom::system(), ++report_.connections,
                                                      report_.seen, races_);
        player.leaves_at = stay_ == Duration{} ? never : now + stay_;
    }
    LightClient& client = *player.client;
    if (now >= player.leaves_at) {
        client.leave(now);
    }
    client.take_turn(now);
    collect_datagrams(index);
    room_seats_ = std::max(room_seats_, client.room_seats());
    player.has_raced = player.has_raced || client.has_raced();
    if (!client.closed()) {
        return client.next_turn();
    }
    const CloseReason reason = client.closed()->reason;
    const bool dropped = reason != CloseReason::done;
    if (dropped) {
        ++report_.dropped[client.closed()->text];
        if (client.room_seats() == 0 && !client.has_raced() && reason != CloseReason::timed_out) {
            ++report_.refused[std::string{name_of(reason)}];
        }
    }
    forget_client(player);
    if (reason == CloseReason::overloaded) {
        return now + retry_after_overload;
    }
    return now + (dropped ? retry_after_drop : tick_period);
}

void Crowd::collect_datagrams(std::size_t index) {
    Player& player = players_[index];
    while (std::optional<Bytes> datagram = player.client->poll_datagram()) {
        if (!player.nonce) {
            player.nonce = handshake::nonce_of(*datagram);
            by_nonce_.emplace(player.nonce.value(), index);
        }
        ports_[index / clients_per_socket].outgoing.push_back({server_, *std::move(datagram)});
    }
}

void Crowd::send_all() {
    for (Port& port : ports_) {
        port.socket.send(port.outgoing);
        port.outgoing.clear();
    }
}

void Crowd::forget_client(Player& player) {
    if (player.nonce) {
        by_nonce_.erase(*player.nonce);
    }
    if (player.id) {
        by_id_.erase(*player.id);
    }
    player = {.has_raced = player.has_raced};
}

void Crowd::disperse() {
    for (std::size_t index = 0; index < players_.size(); ++index) {
        if (Player& player = players_[index]; player.client) {
            player.client->leave(real_time());
            collect_datagrams(index);
            send_all();
            forget_client(player);
        }
    }
}

}  // namespace kartstep
