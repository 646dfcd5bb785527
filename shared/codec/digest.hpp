#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/bytes.hpp"
#include "race/setup.hpp"

namespace kartstep {

/// BLAKE2b-256 over a sequence of fields. A copy carries on from the same point.
class Hasher {
public:
    /// `domain` is hashed first, as by `add_bytes`, so that hashes of different things never collide.
    explicit Hasher(std::string_view domain);

    /// As 8 little-endian bytes.
    void add_integer(std::int64_t value);
    /// The length, as by `add_integer`, and then the bytes.
    void add_bytes(ByteView bytes);

    /// The hash of everything added so far.
    [[nodiscard]] Digest digest() const;

private:
    /// libsodium's state, kept opaque so that its header stays out of this one.
    alignas(64) std::array<std::uint8_t, 384> state_{};
};

}  // namespace kartstep
