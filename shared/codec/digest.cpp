#include "codec/digest.hpp"

#include "codec/sodium.hpp"

namespace kartstep {
namespace {

crypto_generichash_state* sodium_state(std::array<std::uint8_t, 384>& storage) {
    static_assert(sizeof(crypto_generichash_state) == 384);
    return reinterpret_cast<crypto_generichash_state*>(storage.data());
}

}  // namespace

Hasher::Hasher(std::string_view domain) {
    start_sodium();
    crypto_generichash_init(sodium_state(state_), nullptr, 0, Digest{}.size());
    add_bytes(bytes_of(domain));
}

void Hasher::add_integer(std::int64_t value) {
    std::array<std::uint8_t, 8> bytes{};
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        bytes[i] = static_cast<std::uint8_t>(value >> (8 * i));
    }
    crypto_generichash_update(sodium_state(state_), bytes.data(), bytes.size());
}

void Hasher::add_bytes(ByteView bytes) {
    add_integer(static_cast<std::int64_t>(bytes.size()));
    crypto_generichash_update(sodium_state(state_), bytes.data(), bytes.size());
}

Digest Hasher::digest() const {
    Hasher copy = *this;
    Digest result{};
    crypto_generichash_final(sodium_state(copy.state_), result.data(), result.size());
    return result;
}

}  // namespace kartstep
