#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <variant>

#include "net/gate.hpp"
#include "server/host/shard_thread.hpp"

namespace kartstep {

/// Answers handshakes away from the races, and hands each client that it admits to a shard.
class GateThread {
public:
    struct Statistics {
        GateStatistics gate;
        SocketStatistics socket;
    };

    /// `shards`, `held` and `log` must outlive it. `quick_seats` is the size of a quick-match room.
    GateThread(const GateSettings& settings, UdpSocket socket,
               std::span<const std::unique_ptr<ShardThread>> shards, std::size_t quick_seats,
               const QuickSeats& held, Log& log);

    /// Any thread may ask these.
    [[nodiscard]] Statistics statistics() const;
    [[nodiscard]] bool has_failed() const { return thread_.has_failed(); }

private:
    void run(const std::stop_token& stop);
    void handle(Datagram datagram);
    [[nodiscard]] std::variant<std::size_t, Close> place(const Applicant& applicant);
    /// Empty if no shard has a seat free or can open a room.
    [[nodiscard]] std::optional<std::size_t> place_quick_match(std::size_t seats);
    /// The next in turn that can open a room, if any can.
    [[nodiscard]] std::optional<std::size_t> place_private_room();
    [[nodiscard]] bool choose_quick_shard();

    Gate gate_;
    UdpSocket socket_;
    std::span<const std::unique_ptr<ShardThread>> shards_;
    const QuickSeats* held_;
    std::size_t quick_seats_;
    std::size_t quick_shard_;
    std::size_t quick_seats_left_ = 0;  ///< In that shard's room, once it has seated those on their way.
    std::size_t private_shard_ = 0;
    mutable std::mutex statistics_mutex_;
    Statistics statistics_;
    Thread thread_;
};

}  // namespace kartstep
