#pragma once

#include <string_view>
#include <vector>

#include "track/cell_index.hpp"
#include "track/track_data.hpp"

namespace kartstep::mesh {

/// A strip of faces, one face wide, that marks a way round the track. Faces are the only geometry that
/// both of Blender's exporters keep as they are set by default.
struct Ribbon {
    std::vector<DrivelineNode> nodes;  ///< One for each edge across it, with no run-off yet.
    bool closed = false;
    bool steeply_banked = false;  ///< Somewhere it tilts sideways by more than a floor may.
};

/// The nodes depend neither on the order of the triangles nor on how quads were cut. Throws `InputError`,
/// blaming `place`, unless the triangles form one strip.
[[nodiscard]] Ribbon trace_ribbon(std::vector<Corners> triangles, std::string_view place);

}  // namespace kartstep::mesh
