#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>

#include "base/bytes.hpp"
#include "codec/keys.hpp"

// The primitives of libsodium that connections use.

namespace kartstep {

inline constexpr std::size_t tag_bytes = 16;

/// ChaCha20-Poly1305 (RFC 8439), in place: encrypts all but the first `clear_bytes`, and appends a tag that
/// covers everything. A key must never meet the same counter twice.
void seal(Bytes& datagram, std::size_t clear_bytes, const KeyBytes& key, std::uint64_t counter);
/// What was encrypted, in the memory of `spare` if that has room. Empty if that is nothing, or unless every
/// byte is as `seal` left it.
[[nodiscard]] std::optional<Bytes> unseal(ByteView datagram, std::size_t clear_bytes, const KeyBytes& key,
                                          std::uint64_t counter, Bytes spare = {});

/// Keyed BLAKE2b-256 of the parts, each after its length in two bytes.
[[nodiscard]] KeyBytes keyed_hash(const KeyBytes& key, std::initializer_list<ByteView> parts);

/// Takes as long wherever they differ.
[[nodiscard]] bool same_secret(ByteView first, ByteView second);

/// An X25519 key pair.
struct ExchangeKey {
    KeyBytes public_half{};
    KeyBytes secret_half{};

    [[nodiscard]] static ExchangeKey generate(SecretRandom& random);
    [[nodiscard]] static ExchangeKey of(const ServerKey& key);
};

/// The public half of `ExchangeKey::of`; empty if no server can have this key.
[[nodiscard]] std::optional<KeyBytes> exchange_half_of(const PublicKey& key);

struct KeysEachWay {
    KeyBytes up{};  ///< From the client to the server.
    KeyBytes down{};
};

/// `crypto_kx`. Empty if the other's key is one that would make the result predictable.
[[nodiscard]] std::optional<KeysEachWay> exchange_as_client(const ExchangeKey& own, const KeyBytes& server);
[[nodiscard]] std::optional<KeysEachWay> exchange_as_server(const ExchangeKey& own, const KeyBytes& client);

/// Overwrites a secret that has done its work.
void wipe(KeyBytes& secret);

}  // namespace kartstep
