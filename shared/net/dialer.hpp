#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "codec/keys.hpp"
#include "net/connection.hpp"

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
    /// The connection points at the switchboard.
    Dialer(const Dialer&) = delete;
    Dialer& operator=(const Dialer&) = delete;

    /// Returns the payload of a live packet that has not been seen before.
    [[nodiscard]] std::optional<Bytes> handle_datagram(Instant now, ByteView datagram);
    void handle_timeout(Instant now);
    void close(Instant now, Close close);

    [[nodiscard]] std::optional<Bytes> poll_datagram();
    [[nodiscard]] Instant next_deadline() const;

    /// Empty until the server has accepted.
    [[nodiscard]] std::optional<Connection>& connection();
    [[nodiscard]] const std::optional<Connection>& connection() const;
    /// Empty until a server has answered; from then on the handshake must keep to the same pair of addresses.
    /// The key is proven only once there is a connection.
    [[nodiscard]] const std::optional<PublicKey>& server_key() const;
    /// Why the handshake failed or the connection ended.
    [[nodiscard]] const std::optional<Close>& closed() const;
};

}  // namespace kartstep
