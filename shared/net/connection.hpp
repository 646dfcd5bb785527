#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "net/admission.hpp"
#include "net/rate_limit.hpp"
#include "net/reliable_channel.hpp"
#include "net/replay_window.hpp"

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

/// What the connections of one socket share. A `ConnectionTable` or a `Dialer` owns it.
struct Endpoint {
    SecretRandom random;
    DatagramQueue outbox{};
    Bytes payload{};  ///< Of the latest packet, so that the next needs no new memory.
    PacketStatistics statistics{};
    std::vector<ConnectionId> busy{};  ///< Those that need `flush_busy` every `flush_period`.
};

/// The addresses between which packets travel. A client leaves both empty.
struct NetworkPath {
    Address peer;
    Address local;

    friend bool operator==(const NetworkPath&, const NetworkPath&) = default;
};

struct ConnectionSettings {
    std::size_t incoming_bytes_max = 0;  ///< Of one reliable message.
    std::optional<Rate> packets{};       ///< From the peer.
    NetworkPath path{};
    std::shared_ptr<const void> lease{};  ///< Held until it closes.
};

/// One end of an encrypted connection. It carries reliable messages, and live payloads that are sent
/// once and may be lost or overtaken; it reads neither.
class Connection {
public:
    static constexpr Duration silence_max = std::chrono::seconds{15};
    static constexpr Duration keep_alive_period = std::chrono::milliseconds{250};
    static constexpr Duration flush_period = std::chrono::milliseconds{20};
    static constexpr Duration path_challenge_period = std::chrono::milliseconds{100};

    /// `endpoint` must outlive every call that is not const.
    Connection(Instant now, const ConnectionTerms& terms, ConnectionSettings settings, Endpoint& endpoint);
    /// A copy would repeat nonces.
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection();

    /// For a datagram whose `connection_of` is this one. Returns the payload of a live packet that has not
    /// been seen before, which lasts until the endpoint's next datagram.
    [[nodiscard]] std::optional<ByteView> handle_datagram(Instant now, ByteView datagram,
                                                          const NetworkPath& from = {});
    [[nodiscard]] std::optional<Bytes> poll_message() { return channel_.poll_message(); }

    /// At most `payload_bytes_max`.
    void send_live(Instant now, ByteView payload);
    /// Closes the connection if the peer has let too many messages pile up.
    void send_message(Instant now, SharedBytes message);
    void send_message(Instant now, Bytes message);
    /// Sends the chunks, acknowledgements and signs of life that are due, and notices silence.
    void flush(Instant now);
    /// Flushes one that the endpoint lists as busy. False if the caller must take it off that list.
    [[nodiscard]] bool flush_busy(Instant now);
    /// Tells the peer. Messages that are not yet delivered never will be.
    void close(Instant now, Close close);

    [[nodiscard]] ConnectionId id() const { return terms_.id; }
    /// The latest address that the peer has proven.
    [[nodiscard]] const Address& peer() const { return path_.peer; }
    [[nodiscard]] const LinkQuality& quality() const { return quality_; }
    [[nodiscard]] Instant last_heard() const { return last_heard_; }
    [[nodiscard]] bool all_delivered() const { return channel_.idle(); }
    /// Why it ended, whichever end decided.
    [[nodiscard]] const std::optional<Close>& closed() const { return closed_; }
    /// This end closed it and the peer may not know, so each packet that still comes is answered.
    [[nodiscard]] bool repeats_close() const { return repeats_close_; }

private:
    /// A new path, which the peer has yet to prove.
    struct Probe {
        NetworkPath path;
        std::array<std::uint8_t, 8> challenge{};
        Instant next_challenge_at;
    };

    [[nodiscard]] std::optional<Packet> check_and_open(Instant now, ByteView datagram,
                                                       const NetworkPath& from);
    /// False if it is malformed.
    [[nodiscard]] bool handle_control(Instant now, const Packet& packet, const NetworkPath& from);
    void challenge_path(Instant now, const NetworkPath& path, std::size_t received_bytes);
    void reject(std::uint64_t& count);
    void measure_round_trip(Instant now, const Envelope& envelope);

    void send(Instant now, PacketKind kind, ByteView payload) { send_along(now, path_, kind, payload); }
    void send_along(Instant now, const NetworkPath& path, PacketKind kind, ByteView payload);
    void allow_replies();
    void become_busy();
    void end(Close close);
    [[nodiscard]] Duration resend_delay(Instant now) const;

    /// The low 32 bits of the time in microseconds, by counter modulo the size.
    std::array<std::uint32_t, ReplayWindow::size> sent_at_{};
    std::optional<Probe> probe_;
    std::shared_ptr<const void> lease_;
    ReliableChannel channel_;
    std::optional<Close> closed_;

    // What every datagram touches comes last, next to what a derived class adds.
    bool busy_ = false;
    bool repeats_close_ = false;
    Instant last_heard_;
    std::optional<Instant> last_sent_;
    std::uint64_t next_counter_;  ///< It would take 500,000 years at a million a second to repeat.
    std::optional<Instant> newest_received_at_;
    ReplayWindow received_;
    ConnectionTerms terms_;
    Endpoint* endpoint_;
    NetworkPath path_;
    std::optional<RateLimit> packet_limit_;
    LinkQuality quality_;
    std::optional<Duration> latest_round_trip_;
};

}  // namespace kartstep
