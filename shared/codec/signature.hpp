#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/bytes.hpp"
#include "codec/keys.hpp"

namespace kartstep {

/// An Ed25519 signature, and who says that they made it.
struct Signature {
    PublicKey signer;
    std::array<std::uint8_t, 64> bytes{};

    friend bool operator==(const Signature&, const Signature&) = default;
};

/// Signs the `Hasher` digest of `message` in `domain`, so that it vouches for nothing in any other domain.
[[nodiscard]] Signature sign(const ServerKey& key, std::string_view domain, ByteView message);

/// Whether its signer made it of this message. Anyone can be a signer: check who it is, too.
[[nodiscard]] bool is_genuine(const Signature& signature, std::string_view domain, ByteView message);

}  // namespace kartstep
