#pragma once

#include <functional>
#include <string>

#include "import/imported_track.hpp"
#include "import/mesh/scene_sink.hpp"

namespace kartstep::mesh {

/// One mesh, which can be read again and imported in any frame.
struct MeshSource {
    std::string file;  ///< For messages.
    std::function<void(SceneSink&)> read;
    std::function<ImportedTrack(Decimal scale, bool z_up)> import;
};

/// Imports it as asked. A wrong up axis or unit shows as some other fault, or as none. So if the mesh's
/// measurements point to another frame, and it does import in that one, the error or a warning says so.
[[nodiscard]] ImportedTrack import_with_advice(const MeshSource& source, Decimal scale, bool z_up);

}  // namespace kartstep::mesh
