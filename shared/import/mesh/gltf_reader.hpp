#pragma once

#include <filesystem>

#include "base/bytes.hpp"
#include "import/mesh/scene_sink.hpp"

namespace kartstep::mesh {

/// Reads the default scene of a glTF or GLB file. `path` names it in messages, and says where its buffers
/// are.
void read_gltf(ByteView bytes, const std::filesystem::path& path, SceneSink& sink);

}  // namespace kartstep::mesh
