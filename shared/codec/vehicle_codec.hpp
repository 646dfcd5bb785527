#pragma once

#include "base/bytes.hpp"
#include "base/output_file.hpp"
#include "math/result.hpp"
#include "race/setup.hpp"

namespace kartstep {

inline constexpr FileKind baked_vehicle_file{.name = "a baked vehicle", .mark = "KSVH", .mark_offset = 4};

/// The bytes of a `.ksvehicle` file, with the keys that `physics_version` has.
[[nodiscard]] Bytes encode_vehicle(const Vehicle& vehicle, int physics_version = physics_version_latest);

/// Safe on any bytes, at any alignment. Keys of a later physics than the file's have their defaults.
[[nodiscard]] Result<Vehicle> decode_vehicle(ByteView bytes);

}  // namespace kartstep
