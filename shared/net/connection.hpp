#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "net/admission.hpp"
#include "net/rate_limit.hpp"
#include "net/reliable_channel.hpp"

namespace kartstep {

/// What one end has measured of a connection.
struct LinkQuality {
    Duration round_trip = std::chrono::milliseconds{200};  ///< Smoothed; a guess until the first echo.
    Duration round_trip_deviation = std::chrono::milliseconds{50};
    std::uint32_t loss = 0;      ///< The recent share of the peer's datagrams that never came, in 65,536ths.
    std::uint64_t rejected = 0;  ///< Datagrams that were forged, repeated, malformed or too many.
};

/// Each datagram received adds to one of the first six.
struct PacketStatistics {
    std::uint64_t accepted = 0;
    std::uint64_t stray = 0;     ///< No packet, or for no open connection.
    std::uint64_t forged = 0;    ///< It did not decrypt.
    std::uint64_t replayed = 0;  ///< Its number was seen before, or is too old to tell.
    std::uint64_t malformed = 0;
    std::uint64_t rate_limited = 0;
    std::uint64_t migrations = 0;  ///< Times that a client moved to a new address.
};

struct Switchboard {
    Outbox outbox;
    PacketStatistics statistics;
};

/// One end of an encrypted connection. It carries reliable messages, and live payloads that are sent
/// once and may be lost or overtaken; it reads neither.
class Connection : public std::enable_shared_from_this<Connection> {
public:
    static constexpr Duration silence_max = std::chrono::seconds{15};
    static constexpr Duration keep_alive_period = std::chrono::milliseconds{250};
    static constexpr Duration flush_period = std::chrono::milliseconds{20};

    [[nodiscard]] std::optional<Bytes> poll_message();

    /// At most `payload_bytes_max`.
    void send_live(Instant now, ByteView payload);
    /// Closes the connection if the peer has let too many messages pile up.
    void send_message(Instant now, SharedBytes message);
    void send_message(Instant now, Bytes message);
    void flush(Instant now);
    /// Tells the peer. Messages that are not yet delivered never will be.
    void close(Instant now, Close close);

    [[nodiscard]] ConnectionId id() const;
    /// The latest address that the peer has proven.
    [[nodiscard]] const Address& peer() const;
    [[nodiscard]] const LinkQuality& quality() const;
    [[nodiscard]] Instant last_heard() const;
    [[nodiscard]] bool all_delivered() const;
    /// Why it ended, whichever end decided.
    [[nodiscard]] const std::optional<Close>& closed() const;
};

}  // namespace kartstep
