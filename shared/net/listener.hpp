#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "math/random.hpp"
#include "net/connection.hpp"

namespace kartstep {

struct ListenerSettings {
    int physics_version = physics_version_latest;  ///< What a client must be able to simulate.
    std::size_t connections_max = 4096;            ///< Handshakes under way count too.
    std::size_t incoming_bytes_max = 0;            ///< Of one reliable message.
    std::uint64_t seed = 0;                        ///< For connection ids; keep it unguessable.
};

/// Something that a connection has for the layer above.
struct Arrival {
    enum class Kind : std::uint8_t {
        live,
        message,
        closed,  ///< The last that a connection has; its `closed` says why.
    };

    std::shared_ptr<Connection> connection;
    Kind kind = Kind::closed;
    Bytes bytes;
};

/// The server's side of every connection on one port: it answers handshakes and routes packets by id.
/// The caller owns the socket and the clock, and drains both polls after each handle call.
class Listener {
public:
    /// How long a client has to use the id that it was given.
    static constexpr Duration handshake_time_max = std::chrono::seconds{10};

    explicit Listener(const ListenerSettings& settings) : settings_{settings}, random_{settings.seed} {}
    /// Connections point at the outbox.
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;

    void handle_datagram(Instant now, const Address& from, ByteView datagram);
    void handle_timeout(Instant now);

    [[nodiscard]] std::optional<Datagram> poll_datagram() { return take_front(outbox_); }
    [[nodiscard]] std::optional<Arrival> poll_arrival() { return take_front(arrivals_); }
    [[nodiscard]] Instant next_deadline() const;

    void close_all(Instant now, const Close& close);

    /// Datagrams that belonged to no connection and were no handshake.
    [[nodiscard]] std::uint64_t stray_datagrams() const { return stray_datagrams_; }

private:
    using Caller = std::pair<Address, std::uint64_t>;  ///< With the nonce of its `Hello`.

    /// It holds a `Connection` only once the client has shown, by using the id, that it gets our answers.
    struct Slot {
        Caller caller;
        Instant greeted_at;
        std::shared_ptr<Connection> connection;
    };
    using Slots = std::map<ConnectionId, Slot>;

    [[nodiscard]] Answer answer(Instant now, const Address& from, const Hello& hello);
    void deliver(Instant now, Slots::iterator slot, Packet packet);
    Slots::iterator release(Slots::iterator slot);

    ListenerSettings settings_;
    Random random_;
    Slots slots_;
    std::map<Caller, ConnectionId> callers_;
    Outbox outbox_;
    std::deque<Arrival> arrivals_;
    Instant next_flush_;
    std::uint64_t stray_datagrams_ = 0;
};

}  // namespace kartstep
