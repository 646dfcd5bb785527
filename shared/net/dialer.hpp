#pragma once

#include <cstddef>
#include <optional>

#include "net/connection.hpp"

namespace kartstep {

/// The client's side of a connection, from the first `Hello`. The caller owns the socket and the clock.
class Dialer {
public:
    static constexpr Duration hello_period = std::chrono::milliseconds{250};
    static constexpr Duration handshake_time_max = std::chrono::seconds{10};

    /// The nonce tells this attempt from others that the same address makes, so it should be random.
    Dialer(Instant now, const Hello& hello, std::size_t incoming_bytes_max);
    /// The connection points at the outbox.
    Dialer(const Dialer&) = delete;
    Dialer& operator=(const Dialer&) = delete;

    /// Returns the payload of a live packet that has not been seen before.
    [[nodiscard]] std::optional<Bytes> handle_datagram(Instant now, ByteView datagram);
    void handle_timeout(Instant now);
    void close(Instant now, Close close);

    [[nodiscard]] std::optional<Bytes> poll_datagram();
    [[nodiscard]] Instant next_deadline() const { return closed() ? never : next_deadline_; }

    /// Empty until the server has accepted.
    [[nodiscard]] std::optional<Connection>& connection() { return connection_; }
    [[nodiscard]] const std::optional<Connection>& connection() const { return connection_; }
    /// Why the handshake failed or the connection ended.
    [[nodiscard]] const std::optional<Close>& closed() const {
        return connection_ ? connection_->closed() : failure_;
    }

private:
    void handle_answer(Instant now, Answer answer);

    Hello hello_;
    std::size_t incoming_bytes_max_;
    Instant started_at_;
    Instant next_deadline_;
    Outbox outbox_;
    std::optional<Connection> connection_;
    std::optional<Close> failure_;
};

}  // namespace kartstep
