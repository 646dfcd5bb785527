#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "net/cipher.hpp"
#include "net/packets.hpp"

// The datagrams of a handshake, and the keys that follow from them; docs/protocol.md has the layouts.
// `Gate` and `Dialer` decide when to send them. Every decoder is safe on any bytes.

namespace kartstep::handshake {

/// The client's random name for one attempt. Replies repeat it, which those who cannot listen cannot do.
using Nonce = std::array<std::uint8_t, 16>;
/// Only the server that made it can read or check it.
using Cookie = std::array<std::uint8_t, 24>;

/// Empty unless the datagram is part of a handshake.
[[nodiscard]] std::optional<Nonce> nonce_of(ByteView datagram);

// ---- These two never change, so that any two versions can disagree politely.

struct Hello {
    /// It is padded to this size, which no reply exceeds.
    static constexpr std::size_t bytes_min = 256;

    Nonce nonce{};
    VersionRange protocol;
};

/// Not authenticated.
struct Refusal {
    Nonce nonce{};
    Close close;
};

// ---- The rest belongs to the protocol version that the `Challenge` names.

struct Challenge {
    Nonce nonce{};
    std::uint16_t protocol = protocol_version;
    Cookie cookie{};
    PublicKey server;
};

/// The clear part of a Connect.
struct ConnectHeader {
    Nonce nonce{};
    Cookie cookie{};
    KeyBytes ephemeral{};
};

[[nodiscard]] Bytes encode(const Hello& hello);
[[nodiscard]] Bytes encode(const Refusal& refusal);
[[nodiscard]] Bytes encode(const Challenge& challenge);

[[nodiscard]] std::optional<Hello> decode_hello(ByteView datagram);
[[nodiscard]] std::optional<Refusal> decode_refusal(ByteView datagram);
[[nodiscard]] std::optional<Challenge> decode_challenge(ByteView datagram);
[[nodiscard]] std::optional<ConnectHeader> decode_connect_header(ByteView datagram);

/// What both ends know once a Connect has been made or opened.
struct Opening {
    Bytes connect;  ///< The datagram.
    KeyBytes secret{};
};

struct OpenedConnect {
    Opening opening;
    Bytes credentials;
};

/// `ephemeral` must be new, for it makes the key. Empty if no server can have the challenge's key.
[[nodiscard]] std::optional<Opening> seal_connect(const Challenge& challenge, const ExchangeKey& ephemeral,
                                                  ByteView credentials);
/// `own` is `ExchangeKey::of` the server's key.
[[nodiscard]] std::optional<OpenedConnect> open_connect(ByteView datagram, const PublicKey& server,
                                                        const ExchangeKey& own);

struct Answer {
    Bytes bytes;  ///< The datagram once sealed, and the decision once opened.
    KeysEachWay keys;
};

/// `opening` is from `open_connect`.
[[nodiscard]] Answer seal_answer(const Opening& opening, ByteView decision, SecretRandom& random);
/// Only the holder of the server's key can have made one that opens.
[[nodiscard]] std::optional<Answer> open_answer(ByteView datagram, const Opening& opening,
                                                const ExchangeKey& ephemeral);

}  // namespace kartstep::handshake
