#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "import/mesh/gltf_accessor.hpp"
#include "import/transform.hpp"

namespace kartstep::mesh {

/// A morph target whose weight is not 0.
struct GltfMorph {
    std::size_t target = 0;
    double weight = 0;
};

[[nodiscard]] std::vector<GltfMorph> morphs_in(std::span<const double> weights);

/// A primitive that has triangles.
struct GltfPart {
    /// Four joints for each vertex, and how much each of them moves it.
    struct Binding {
        GltfAccessor joints;
        GltfAccessor weights;
    };

    GltfAccessor positions;
    std::optional<GltfAccessor> indices;
    int mode = 0;
    std::string_view material;
    std::vector<std::optional<GltfAccessor>> targets;  ///< Empty for one that moves no vertex.
    std::vector<Binding> bindings;

    [[nodiscard]] std::size_t triangles() const;

    /// Winding is not kept: triangles are solid from both sides.
    [[nodiscard]] std::size_t vertex(std::size_t triangle, std::size_t corner) const;

    /// `vertex` must be below `positions.size()`.
    [[nodiscard]] Position morphed(std::size_t vertex, std::span<const GltfMorph> morphs) const;

    /// Where `joints` take the vertex that lies at `position`. Empty if it names one that is not there.
    [[nodiscard]] std::optional<Position> skinned(std::size_t vertex, const Position& position,
                                                  std::span<const Transform> joints) const;
};

/// A glTF mesh, which any number of nodes may show.
struct GltfShape {
    std::vector<GltfPart> parts;
    std::uint64_t triangles = 0;
    std::size_t bindings_max = 0;   ///< Of any part.
    std::vector<GltfMorph> morphs;  ///< For a node that has no weights of its own.
};

[[nodiscard]] GltfShape shape_of(const GltfDocument& document, const tinygltf::Mesh& mesh);

}  // namespace kartstep::mesh
