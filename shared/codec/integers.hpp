#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/bytes.hpp"
#include "math/result.hpp"

namespace kartstep {

/// Appends the low `size` bytes of `value`, at most 8.
void append_little_endian(Bytes& bytes, std::uint64_t value, std::size_t size);
/// The number that up to 8 bytes hold.
[[nodiscard]] std::uint64_t read_little_endian(ByteView bytes);

/// Zigzag LEB128: a byte for -64 to 63, and one more for every further 7 bits.
[[nodiscard]] Bytes pack_integers(std::span<const std::int64_t> values);
/// Safe on any bytes. It accepts only the shortest form of each number.
[[nodiscard]] Result<std::vector<std::int64_t>> unpack_integers(ByteView bytes);

}  // namespace kartstep
