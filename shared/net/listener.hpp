#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <unordered_map>

#include "codec/secret_random.hpp"
#include "net/connection.hpp"

namespace kartstep {

struct ListenerSettings {
    std::size_t incoming_bytes_max = 0;  ///< Of one reliable message.
    /// Of one connection. Each live payload or chunk sent to the client allows it two more.
    Rate packets{.per_second = 200, .burst = 400};
};

/// Something that a connection has for the layer above.
struct Arrival {
    enum class Kind : std::uint8_t {
        live,
        message,
        closed,  ///< The last that a connection has, whichever end closed it; its `closed` says why.
    };

    std::shared_ptr<Connection> connection;
    Kind kind = Kind::closed;
    Bytes bytes;
};

/// The connections of one shard. The caller owns the socket and the clock, and drains both polls after
/// each handle call.
class Listener {
public:
    /// How long a connection that was closed here stays, to tell a client that missed it.
    static constexpr Duration linger_time = std::chrono::seconds{5};

    Listener(const ListenerSettings& settings, SecretRandom random);
    /// Connections point at the switchboard.
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;

    /// The connection can be used at once. To refuse it, close it: the client will learn why.
    Connection& adopt(Instant now, const Admission& admission);

    void handle_datagram(Instant now, const Datagram& datagram);
    void handle_timeout(Instant now);
    /// A hint that a datagram for this connection, if there is one, is about to be handled.
    void warm_up(ConnectionId id) const;

    [[nodiscard]] std::optional<Datagram> poll_datagram() { return take_front(switchboard_.outbox); }
    [[nodiscard]] std::optional<Arrival> poll_arrival() { return take_front(arrivals_); }
    [[nodiscard]] Instant next_deadline() const;

    /// Those whose `closed` arrival is yet to come.
    [[nodiscard]] std::size_t connection_count() const { return open_count_; }
    [[nodiscard]] const PacketStatistics& statistics() const { return switchboard_.statistics; }

private:
    struct Slot {
        std::shared_ptr<Connection> connection;
        Instant forget_at = never;  ///< Set when its `closed` arrival is queued.
    };
    struct Visit {
        Instant due;
        ConnectionId id = 0;
    };

    void report_if_closed(Instant now, Slot& slot);

    ListenerSettings settings_;
    Switchboard switchboard_;
    std::unordered_map<ConnectionId, Slot> slots_;
    std::deque<Visit> visits_;  ///< One for each slot, soonest first, so that no timer scans them all.
    std::size_t open_count_ = 0;
    Instant next_flush_;
    std::deque<Arrival> arrivals_;
};

}  // namespace kartstep
