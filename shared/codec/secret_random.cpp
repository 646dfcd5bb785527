#include "codec/secret_random.hpp"

#include "codec/digest.hpp"
#include "codec/integers.hpp"
#include "codec/sodium.hpp"

namespace kartstep {

SecretRandom::SecretRandom(std::optional<std::uint64_t> seed) : seed_{seed} {
    start_sodium();
}

SecretRandom SecretRandom::system() {
    return SecretRandom{std::nullopt};
}

SecretRandom SecretRandom::seeded(std::uint64_t seed) {
    return SecretRandom{seed};
}

SecretRandom SecretRandom::fork() {
    return seed_ ? seeded(next()) : system();
}

void SecretRandom::fill(std::span<std::uint8_t> bytes) {
    if (bytes.empty()) {
        return;
    }
    if (!seed_) {
        randombytes_buf(bytes.data(), bytes.size());
        return;
    }
    Hasher hasher{"kartstep seeded random"};
    hasher.add_integer(static_cast<std::int64_t>(*seed_));
    hasher.add_integer(static_cast<std::int64_t>(draws_++));
    randombytes_buf_deterministic(bytes.data(), bytes.size(), hasher.digest().data());
}

std::uint64_t SecretRandom::next() {
    return read_little_endian(bytes<8>());
}

}  // namespace kartstep
