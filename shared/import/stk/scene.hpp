#pragma once

#include <vector>

#include "import/mesh_builder.hpp"
#include "import/stk/files.hpp"
#include "import/stk/omissions.hpp"
#include "import/transform.hpp"

namespace kartstep::stk {

inline constexpr std::size_t library_depth_max = 16;
/// Over the scene and every use of a library.
inline constexpr std::size_t elements_max = 500'000;

struct Item {
    Point position;
    PickupKind kind = PickupKind::boost;
    bool drops = true;  ///< It belongs on the ground below.
};

/// Adds the collision of `folder/scene.xml` and its libraries to `mesh`, and returns its items.
/// `data_folders` may hold `library`, `models` and `textures`.
[[nodiscard]] std::vector<Item> read_scene(Files& files, const Path& folder,
                                           const std::vector<Path>& data_folders, const Transform& to_world,
                                           MeshBuilder& mesh, Omissions& omissions);

}  // namespace kartstep::stk
