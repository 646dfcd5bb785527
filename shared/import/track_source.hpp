#pragma once

#include <string>
#include <vector>

#include "codec/track_codec.hpp"
#include "import/imported_track.hpp"

namespace kartstep {

/// A built-in track, or else the source or baked track at that path, told apart by the extension.
/// What could not be represented is added to `warnings`. Throws `InputError`.
[[nodiscard]] LoadedTrack open_track(const std::string& name_or_path, const TrackOptions& options = {},
                                     std::vector<std::string>* warnings = nullptr);

}  // namespace kartstep
