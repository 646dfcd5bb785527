#pragma once

#include <cstddef>

#include "base/bytes.hpp"
#include "race/race.hpp"
#include "race/state.hpp"

namespace kartstep {

/// No state encodes to more.
inline constexpr std::size_t snapshot_bytes_max = std::size_t{64} << 10;

/// The state's hash in 8 little-endian bytes, then every field by `pack_integers`. The race's physics
/// version decides which fields there are.
[[nodiscard]] Bytes encode_snapshot(const Race& race, const RaceState& state);

/// Safe on any bytes, and any state that it returns is safe to `step`.
[[nodiscard]] Result<RaceState> decode_snapshot(const Race& race, ByteView bytes);

}  // namespace kartstep
