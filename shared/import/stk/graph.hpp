#pragma once

#include <vector>

#include "import/mesh_builder.hpp"
#include "import/stk/files.hpp"
#include "import/stk/omissions.hpp"
#include "import/transform.hpp"

namespace kartstep::stk {

struct Graph {
    std::vector<DrivelineNode> loop;
    std::vector<Branch> branches;
};

/// The driveline of `quads.xml` and `graph.xml`: a node in the middle of each quad's rear edge.
[[nodiscard]] Graph read_graph(Files& files, const Path& folder, const Transform& to_world,
                               const MeshBuilder& mesh, Omissions& omissions);

}  // namespace kartstep::stk
