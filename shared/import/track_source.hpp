#pragma once

#include <string>

#include "codec/track_codec.hpp"

namespace kartstep {

/// A built-in track, or else the file at that path: a baked track, a TOML centre line or a circuit CSV,
/// told apart by the extension. Throws `InputError`.
[[nodiscard]] LoadedTrack open_track(const std::string& name_or_path);

}  // namespace kartstep
