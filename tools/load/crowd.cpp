#include "tools/load/crowd.hpp"

#include <algorithm>
#include <array>
#include <thread>

namespace kartstep {
namespace {

/// So that clients who are refused do not hammer the server.
constexpr Duration retry_after_drop = std::chrono::seconds{1};
/// Turns that fall due within this are taken after one sleep.
constexpr Duration sleep_min = std::chrono::milliseconds{1};

}  // namespace

std::uint64_t CrowdReport::dropped_count() const {
    std::uint64_t count = 0;
    for (const auto& [reason, connections_lost] : dropped) {
        count += connections_lost;
    }
    return count;
}

void Crowd::add_client(Instant first_turn) {
    players_.push_back({PolledSocket{server_}});
    turns_.emplace(first_turn, players_.size() - 1);
}

std::size_t Crowd::racers() const {
    return static_cast<std::size_t>(std::ranges::count_if(players_, &Player::has_raced));
}

void Crowd::run_until(Instant end) {
    for (Instant now = real_time(); now < end; now = real_time()) {
        const auto [due, index] = turns_.top();
        if (due > now) {
            std::this_thread::sleep_until(std::min(std::max(due, now + sleep_min), end));
            continue;
        }
        ++report_.turns;
        report_.turns_late += now - due > tick_period ? 1 : 0;
        turns_.pop();
        turns_.emplace(take_turn(now, players_[index]), index);
    }
}

Instant Crowd::take_turn(Instant now, Player& player) {
    if (!player.client) {
        player.client =
            std::make_unique<LightClient>(now, SecretRandom::system(), ++report_.connections, report_.seen);
        player.leaves_at = stay_ == Duration{} ? never : now + stay_;
    }
    LightClient& client = *player.client;
    std::array<std::uint8_t, datagram_bytes_max> buffer;
    while (const std::optional<ByteView> datagram = player.socket.receive(buffer)) {
        client.handle_datagram(now, *datagram);
    }
    if (now >= player.leaves_at) {
        client.leave(now);
    }
    client.take_turn(now);
    send_all(player);
    room_seats_ = std::max(room_seats_, client.room_seats());
    player.has_raced = player.has_raced || client.has_raced();
    if (!client.closed()) {
        return client.next_turn();
    }
    const bool dropped = client.closed()->reason != CloseReason::done;
    if (dropped) {
        ++report_.dropped[client.closed()->text];
    }
    player.client.reset();
    return now + (dropped ? retry_after_drop : tick_period);
}

void Crowd::send_all(Player& player) {
    while (const std::optional<Bytes> datagram = player.client->poll_datagram()) {
        player.socket.send(*datagram);
    }
}

void Crowd::disperse() {
    for (Player& player : players_) {
        if (player.client) {
            player.client->leave(real_time());
            send_all(player);
            player.client.reset();
        }
    }
}

}  // namespace kartstep
