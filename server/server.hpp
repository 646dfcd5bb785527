#pragma once

#include <optional>

#include "net/gate.hpp"
#include "server/rooms/shard.hpp"

namespace kartstep {

struct ServerSettings {
    GateSettings gate;
    ShardSettings shard;  ///< Leave its `index` and `count` as they are.
};

/// One gate and one shard: a whole server on one thread, for simulation and for embedding.
/// The caller owns the socket and the clocks, and drains `poll_datagram` after each call that takes the time.
class Server {
public:
    /// `observer` must outlive the server. Throws `InputError` if the settings break a rule.
    Server(const ServerSettings& settings, RoomObserver& observer, SecretRandom random);

    /// `date` decides whether a token has expired.
    void handle_datagram(Instant now, WallTime date, const Datagram& datagram);
    void handle_timeout(Instant now);

    [[nodiscard]] std::optional<Datagram> poll_datagram();
    [[nodiscard]] Instant next_deadline() const;
    [[nodiscard]] bool done() const { return shard_.done(); }

    [[nodiscard]] const Gate& gate() const { return gate_; }
    /// For creating, closing and reading rooms, kicking, draining and shutting down.
    [[nodiscard]] Shard& shard() { return shard_; }
    [[nodiscard]] const Shard& shard() const { return shard_; }

private:
    Budgets budgets_;
    Gate gate_;
    Shard shard_;
};

}  // namespace kartstep
