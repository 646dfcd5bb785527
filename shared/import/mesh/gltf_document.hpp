#pragma once

#include <tiny_gltf.h>

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"

namespace kartstep::mesh {

inline constexpr const char* gpu_instancing = "EXT_mesh_gpu_instancing";

/// Where a primitive's `indices` are found, because tinygltf refuses sparse ones in their own place.
inline constexpr const char* indices_attribute = "indices";

/// tinygltf's own demands the matrices, which are optional.
struct GltfSkin {
    std::vector<int> joints;
    std::optional<int> inverse_bind_matrices;
};

/// The geometry of a glTF file. The indices and ranges in it are still unchecked.
struct GltfDocument {
    std::string file;  ///< The name for messages.
    tinygltf::Model model;
    std::vector<std::string> material_names;
    std::vector<GltfSkin> skins;
    std::set<int> animated_nodes;

    [[noreturn]] void fail(std::string_view cause) const;

    /// Refuses an index that is out of range. `what` is the name of the items.
    template <class Item>
    [[nodiscard]] const Item& at(const std::vector<Item>& items, int index, std::string_view what) const {
        if (index < 0 || static_cast<std::size_t>(index) >= items.size()) {
            fail(std::string{what} + ' ' + std::to_string(index) + " is used, but does not exist");
        }
        return items[static_cast<std::size_t>(index)];
    }
};

/// Parses glTF or GLB, told apart by content. It opens no image, and only buffers in the folder of `path`.
[[nodiscard]] GltfDocument parse_gltf(ByteView bytes, const std::filesystem::path& path);

}  // namespace kartstep::mesh
