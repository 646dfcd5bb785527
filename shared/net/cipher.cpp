#include "net/cipher.hpp"

#include <array>
#include <cassert>
#include <utility>

#include "codec/sodium.hpp"

// Whoever has a key has had a `SecretRandom` or a `ServerKey`, and those start libsodium.

namespace kartstep {
namespace {

static_assert(tag_bytes == crypto_aead_chacha20poly1305_ietf_ABYTES);

using CipherNonce = std::array<std::uint8_t, crypto_aead_chacha20poly1305_ietf_NPUBBYTES>;

CipherNonce nonce_of_counter(std::uint64_t counter) {
    CipherNonce nonce{};
    for (std::size_t index = 0; index < sizeof counter; ++index) {
        nonce[4 + index] = static_cast<std::uint8_t>(counter >> (8 * index));
    }
    return nonce;
}

}  // namespace

void seal(Bytes& datagram, std::size_t clear_bytes, const KeyBytes& key, std::uint64_t counter) {
    assert(clear_bytes <= datagram.size());
    const std::size_t secret_bytes = datagram.size() - clear_bytes;
    datagram.resize(datagram.size() + tag_bytes);
    std::uint8_t* const secret = datagram.data() + clear_bytes;
    crypto_aead_chacha20poly1305_ietf_encrypt(secret, nullptr, secret, secret_bytes, datagram.data(),
                                              clear_bytes, nullptr, nonce_of_counter(counter).data(),
                                              key.data());
}

std::optional<Bytes> unseal(ByteView datagram, std::size_t clear_bytes, const KeyBytes& key,
                            std::uint64_t counter, Bytes spare) {
    if (datagram.size() <= clear_bytes + tag_bytes) {
        return std::nullopt;
    }
    const ByteView sealed = datagram.subspan(clear_bytes);
    Bytes opened = std::move(spare);
    opened.resize(sealed.size() - tag_bytes);
    if (crypto_aead_chacha20poly1305_ietf_decrypt(opened.data(), nullptr, nullptr, sealed.data(),
                                                  sealed.size(), datagram.data(), clear_bytes,
                                                  nonce_of_counter(counter).data(), key.data()) != 0) {
        return std::nullopt;
    }
    return opened;
}

KeyBytes keyed_hash(const KeyBytes& key, std::initializer_list<ByteView> parts) {
    KeyBytes hash{};
    crypto_generichash_state state;
    crypto_generichash_init(&state, key.data(), key.size(), hash.size());
    for (const ByteView part : parts) {
        assert(part.size() <= 0xffff);
        const std::array length{static_cast<std::uint8_t>(part.size()),
                                static_cast<std::uint8_t>(part.size() >> 8)};
        crypto_generichash_update(&state, length.data(), length.size());
        crypto_generichash_update(&state, part.data(), part.size());
    }
    crypto_generichash_final(&state, hash.data(), hash.size());
    return hash;
}

bool same_secret(ByteView first, ByteView second) {
    return first.size() == second.size() && sodium_memcmp(first.data(), second.data(), first.size()) == 0;
}

ExchangeKey ExchangeKey::generate(SecretRandom& random) {
    ExchangeKey key;
    KeyBytes seed = random.bytes<crypto_kx_SEEDBYTES>();
    crypto_kx_seed_keypair(key.public_half.data(), key.secret_half.data(), seed.data());
    wipe(seed);
    return key;
}

ExchangeKey ExchangeKey::of(const ServerKey& key) {
    KeyBytes signing_public{};
    std::array<std::uint8_t, crypto_sign_SECRETKEYBYTES> signing_secret{};
    crypto_sign_seed_keypair(signing_public.data(), signing_secret.data(), key.seed().data());
    ExchangeKey converted;
    crypto_sign_ed25519_sk_to_curve25519(converted.secret_half.data(), signing_secret.data());
    crypto_scalarmult_base(converted.public_half.data(), converted.secret_half.data());
    return converted;
}

std::optional<KeyBytes> exchange_half_of(const PublicKey& key) {
    KeyBytes half{};
    return crypto_sign_ed25519_pk_to_curve25519(half.data(), key.bytes.data()) == 0 ? std::optional{half}
                                                                                    : std::nullopt;
}

std::optional<KeysEachWay> exchange_as_client(const ExchangeKey& own, const KeyBytes& server) {
    KeysEachWay keys;
    const int status = crypto_kx_client_session_keys(keys.down.data(), keys.up.data(), own.public_half.data(),
                                                     own.secret_half.data(), server.data());
    return status == 0 ? std::optional{keys} : std::nullopt;
}

std::optional<KeysEachWay> exchange_as_server(const ExchangeKey& own, const KeyBytes& client) {
    KeysEachWay keys;
    const int status = crypto_kx_server_session_keys(keys.up.data(), keys.down.data(), own.public_half.data(),
                                                     own.secret_half.data(), client.data());
    return status == 0 ? std::optional{keys} : std::nullopt;
}

void wipe(KeyBytes& secret) {
    sodium_memzero(secret.data(), secret.size());
}

}  // namespace kartstep
