#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "codec/secret_random.hpp"
#include "math/result.hpp"

namespace kartstep {

using KeyBytes = std::array<std::uint8_t, 32>;

/// Names a server: the public half of its Ed25519 key.
struct PublicKey {
    KeyBytes bytes{};

    friend auto operator<=>(const PublicKey&, const PublicKey&) = default;
};

/// 64 hexadecimal digits.
[[nodiscard]] std::string to_text(const PublicKey& key);
[[nodiscard]] Result<PublicKey> parse_public_key(std::string_view text);

/// A server's identity: an Ed25519 key pair.
class ServerKey {
public:
    explicit ServerKey(const KeyBytes& seed);
    [[nodiscard]] static ServerKey generate(SecretRandom& random) { return ServerKey{random.bytes<32>()}; }

    [[nodiscard]] const PublicKey& public_key() const { return public_key_; }
    /// The secret from which the pair follows (RFC 8032).
    [[nodiscard]] const KeyBytes& seed() const { return seed_; }

private:
    KeyBytes seed_;
    PublicKey public_key_;
};

/// The secret that a server shares with whoever mints its tokens.
struct TokenKey {
    KeyBytes bytes{};

    [[nodiscard]] static TokenKey generate(SecretRandom& random) { return {random.bytes<32>()}; }
};

// Key files. All of these throw `InputError`, whose message never quotes the file.

[[nodiscard]] ServerKey read_server_key(const std::filesystem::path& path);
[[nodiscard]] TokenKey read_token_key(const std::filesystem::path& path);

/// Only its owner can read the new file. One that exists is never replaced.
void write_key_file(const std::filesystem::path& path, const ServerKey& key);
void write_key_file(const std::filesystem::path& path, const TokenKey& key);

}  // namespace kartstep
