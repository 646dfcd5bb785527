#include "codec/keys.hpp"

#include <fmt/format.h>

#include <optional>

#include "base/paths.hpp"
#include "base/unicode.hpp"
#include "codec/error.hpp"
#include "codec/files.hpp"
#include "codec/sodium.hpp"
#include "codec/text.hpp"
#include "codec/text_input.hpp"

namespace kartstep {
namespace {

// A key file is one line: its label, the format's version and the key, with colons between.
constexpr std::string_view server_key_label = "kartstep-server-key";
constexpr std::string_view token_key_label = "kartstep-token-key";
constexpr std::size_t key_file_bytes_max = 4096;

std::optional<KeyBytes> key_of_hex(std::string_view text) {
    KeyBytes key{};
    return read_hex(text, key) ? std::optional{key} : std::nullopt;
}

KeyBytes read_labelled_key(const std::filesystem::path& path, std::string_view label) {
    const Bytes content = read_file(path, key_file_bytes_max);
    std::string_view text = trimmed(saved_text(content));
    const auto refusal = [&](std::string_view cause) { return InputError{path_text(path), cause}; };
    if (!text.starts_with(label)) {
        throw refusal(text.starts_with(server_key_label)  ? "holds a server key, not a token key"
                      : text.starts_with(token_key_label) ? "holds a token key, not a server key"
                                                          : "is not a key file; `kartstep keygen` makes one");
    }
    text.remove_prefix(label.size());
    constexpr std::string_view version = ":1:";
    if (!text.starts_with(version)) {
        throw refusal("is not a key file of version 1, the only one that this program reads");
    }
    const std::optional<KeyBytes> key = key_of_hex(text.substr(version.size()));
    if (!key) {
        throw refusal("is damaged: the key must be 64 hexadecimal digits, with nothing after them");
    }
    return *key;
}

void write_labelled_key(const std::filesystem::path& path, std::string_view label, const KeyBytes& key) {
    create_private_file(path, bytes_of(fmt::format("{}:1:{}\n", label, to_hex(key))));
}

}  // namespace

std::string to_text(const PublicKey& key) {
    return to_hex(key.bytes);
}

Result<PublicKey> parse_public_key(std::string_view text) {
    const std::optional<KeyBytes> bytes = key_of_hex(trimmed(text));
    if (!bytes) {
        return Problem{"a server's public key is 64 hexadecimal digits"};
    }
    if (KeyBytes converted{}; crypto_sign_ed25519_pk_to_curve25519(converted.data(), bytes->data()) != 0) {
        return Problem{"these digits are no server's public key; is one of them wrong?"};
    }
    return PublicKey{*bytes};
}

ServerKey::ServerKey(const KeyBytes& seed) : seed_{seed} {
    start_sodium();
    std::array<std::uint8_t, crypto_sign_SECRETKEYBYTES> expanded{};
    crypto_sign_seed_keypair(public_key_.bytes.data(), expanded.data(), seed_.data());
}

ServerKey read_server_key(const std::filesystem::path& path) {
    return ServerKey{read_labelled_key(path, server_key_label)};
}

TokenKey read_token_key(const std::filesystem::path& path) {
    return {read_labelled_key(path, token_key_label)};
}

void write_key_file(const std::filesystem::path& path, const ServerKey& key) {
    write_labelled_key(path, server_key_label, key.seed());
}

void write_key_file(const std::filesystem::path& path, const TokenKey& key) {
    write_labelled_key(path, token_key_label, key.bytes);
}

}  // namespace kartstep
