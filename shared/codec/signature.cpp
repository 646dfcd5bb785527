#include "codec/signature.hpp"

#include "codec/digest.hpp"
#include "codec/sodium.hpp"

namespace kartstep {
namespace {

Digest digest_to_sign(std::string_view domain, ByteView message) {
    Hasher hasher{domain};
    hasher.add_bytes(message);
    return hasher.digest();
}

}  // namespace

Signature sign(const ServerKey& key, std::string_view domain, ByteView message) {
    start_sodium();
    const Digest digest = digest_to_sign(domain, message);
    Signature signature;
    std::array<std::uint8_t, crypto_sign_SECRETKEYBYTES> secret{};
    crypto_sign_seed_keypair(signature.signer.bytes.data(), secret.data(), key.seed().data());
    crypto_sign_detached(signature.bytes.data(), nullptr, digest.data(), digest.size(), secret.data());
    sodium_memzero(secret.data(), secret.size());
    return signature;
}

bool is_genuine(const Signature& signature, std::string_view domain, ByteView message) {
    start_sodium();
    const Digest digest = digest_to_sign(domain, message);
    return crypto_sign_verify_detached(signature.bytes.data(), digest.data(), digest.size(),
                                       signature.signer.bytes.data()) == 0;
}

}  // namespace kartstep
