#pragma once

#include <filesystem>

#include "base/bytes.hpp"
#include "import/mesh/scene_sink.hpp"

namespace kartstep::mesh {

/// Reads the faces of a Wavefront OBJ file, and opens no other file. `path` names it in messages.
void read_obj(ByteView bytes, const std::filesystem::path& path, SceneSink& sink);

}  // namespace kartstep::mesh
