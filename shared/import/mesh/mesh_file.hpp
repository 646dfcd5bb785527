#pragma once

#include <filesystem>

#include "import/imported_track.hpp"

// Each reads the mesh and, if they are beside it, NAME.track.toml, NAME.track.csv and materials.dat.
// They throw `InputError`.

namespace kartstep {

/// glTF or GLB.
[[nodiscard]] ImportedTrack import_gltf(const std::filesystem::path& path, const TrackOptions& options);

[[nodiscard]] ImportedTrack import_obj(const std::filesystem::path& path, const TrackOptions& options);

}  // namespace kartstep
