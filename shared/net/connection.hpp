#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "net/datagram.hpp"
#include "net/packets.hpp"
#include "net/reliable_channel.hpp"
#include "net/time.hpp"

namespace kartstep {

/// What one end has measured of a connection.
struct LinkQuality {
    Duration round_trip = std::chrono::milliseconds{200};  ///< Smoothed; a guess until the first echo.
    Duration round_trip_deviation = std::chrono::milliseconds{50};
    std::uint32_t loss = 0;      ///< The recent share of the peer's datagrams that never came, in 65,536ths.
    std::uint64_t rejected = 0;  ///< Datagrams that were malformed or repeated.
};

/// One end of an established connection. It carries reliable messages, and live payloads that are sent
/// once and may be lost or overtaken; it reads neither.
class Connection {
public:
    static constexpr Duration silence_max = std::chrono::seconds{15};
    static constexpr Duration keep_alive_period = std::chrono::milliseconds{250};
    /// How often `flush` must be called.
    static constexpr Duration flush_period = std::chrono::milliseconds{20};

    /// `outbox` must outlive the connection. Its counters start from its id, so both ends agree on them.
    Connection(Instant now, ConnectionId id, const Address& peer, std::size_t incoming_bytes_max,
               Outbox& outbox);

    /// Returns the payload of a live packet that has not been seen before.
    [[nodiscard]] std::optional<Bytes> handle_packet(Instant now, Packet packet);
    [[nodiscard]] std::optional<Bytes> poll_message() { return channel_.poll_message(); }

    void send_live(Instant now, ByteView payload);
    /// Closes the connection if the peer has let too many messages pile up.
    void send_message(Instant now, SharedBytes message);
    void send_message(Instant now, Bytes message);
    /// Sends the chunks, acknowledgements and signs of life that are due, and notices silence.
    void flush(Instant now);
    /// Tells the peer, which may not hear it. Nothing is sent or received afterwards.
    void close(Instant now, Close close);

    [[nodiscard]] ConnectionId id() const { return id_; }
    [[nodiscard]] const Address& peer() const { return peer_; }
    [[nodiscard]] const LinkQuality& quality() const { return quality_; }
    [[nodiscard]] bool all_delivered() const { return channel_.idle(); }
    /// Why it ended, whichever end decided.
    [[nodiscard]] const std::optional<Close>& closed() const { return closed_; }

private:
    static constexpr std::size_t window = 256;

    void send(Instant now, PacketKind kind, ByteView payload);
    [[nodiscard]] bool admit(Instant now, std::uint32_t sequence);
    void measure_round_trip(Instant now, const Envelope& envelope);
    [[nodiscard]] Duration resend_delay(Instant now) const;

    ConnectionId id_;
    Address peer_;
    Outbox* outbox_;
    ReliableChannel channel_;
    LinkQuality quality_;
    bool round_trip_known_ = false;
    std::optional<Close> closed_;

    std::uint32_t next_sequence_;
    std::array<Instant, window> sent_at_{};  ///< By sequence number, modulo the window.
    std::optional<Instant> last_sent_;

    std::uint32_t newest_received_;
    std::optional<Instant> newest_received_at_;
    std::bitset<window> received_;  ///< Bit i: the datagram i before the newest has come.
    Instant last_heard_;
};

}  // namespace kartstep
