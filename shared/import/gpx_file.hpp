#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "import/imported_track.hpp"

namespace kartstep {

inline constexpr std::size_t gpx_bytes_max = std::size_t{32} << 20;

/// The circuit that the one track or route in a GPX text follows. `file` is the name for messages.
/// Throws `InputError`.
[[nodiscard]] ImportedTrack bake_gpx(std::string_view text, const std::string& file,
                                     const TrackOptions& options = {});

}  // namespace kartstep
