#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "codec/keys.hpp"
#include "net/connection.hpp"
#include "net/handshake.hpp"

namespace kartstep {

struct DialSettings {
    std::string token{};  ///< Empty for an open server. It pins the key that it names.
    /// Without this or a token, whoever answers is believed.
    std::optional<PublicKey> pinned_key{};
    Bytes request{};  ///< For the server's `Applicant`; at most `request_bytes_max`.
    VersionRange physics{1, physics_version_latest};
    VersionRange protocol{protocol_version, protocol_version};  ///< Only tests have reason to change it.
    std::size_t incoming_bytes_max = 0;                         ///< Of one reliable message.
};

/// The client's side of a connection, from the first `Hello`. The caller owns the socket and the clock.
class Dialer {
public:
    static constexpr Duration retry_period = std::chrono::milliseconds{250};
    static constexpr Duration handshake_time_max = std::chrono::seconds{10};

    /// Settings that cannot work, such as a garbled token, leave it `closed` from the start.
    Dialer(Instant now, DialSettings settings, SecretRandom random);
    /// The connection points at the endpoint.
    Dialer(const Dialer&) = delete;
    Dialer& operator=(const Dialer&) = delete;

    /// Returns the payload of a live packet that has not been seen before, which lasts until the next call.
    [[nodiscard]] std::optional<ByteView> handle_datagram(Instant now, ByteView datagram);
    void handle_timeout(Instant now);
    void close(Instant now, Close close);

    [[nodiscard]] std::optional<Bytes> poll_datagram();
    [[nodiscard]] Instant next_deadline() const { return closed() ? never : next_deadline_; }

    /// Empty until the server has accepted.
    [[nodiscard]] std::optional<Connection>& connection() { return connection_; }
    [[nodiscard]] const std::optional<Connection>& connection() const { return connection_; }
    /// Empty until a server has answered; from then on the handshake must keep to the same pair of addresses.
    /// The key is proven only once there is a connection.
    [[nodiscard]] const std::optional<PublicKey>& server_key() const { return server_key_; }
    /// Why the handshake failed or the connection ended.
    [[nodiscard]] const std::optional<Close>& closed() const {
        return connection_ ? connection_->closed() : failure_;
    }

private:
    [[nodiscard]] std::optional<Close> take_token();
    void handle_refusal(Close refusal);
    void handle_challenge(Instant now, const handshake::Challenge& challenge);
    void handle_answer(Instant now, ByteView datagram, const handshake::Opening& opening);
    void send_handshake(Instant now);

    DialSettings settings_;
    Endpoint endpoint_;
    handshake::Nonce nonce_;
    Bytes token_;
    Instant started_at_;
    Instant next_deadline_;

    std::optional<PublicKey> server_key_;
    ExchangeKey ephemeral_;
    std::optional<handshake::Opening> opening_;
    std::vector<Bytes> early_packets_;   ///< They overtook the answer that has their key.
    std::optional<Close> postponement_;  ///< The server was too busy, which may pass.

    std::optional<Connection> connection_;
    std::optional<Close> failure_;
};

}  // namespace kartstep
