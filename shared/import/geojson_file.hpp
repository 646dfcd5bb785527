#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "import/imported_track.hpp"

namespace kartstep {

inline constexpr std::size_t geojson_bytes_max = std::size_t{8} << 20;

/// The circuit that the one line or polygon in a GeoJSON text follows. `file` is the name for messages.
/// Throws `InputError`.
[[nodiscard]] ImportedTrack bake_geojson(std::string_view text, const std::string& file,
                                         const TrackOptions& options = {});

}  // namespace kartstep
