#include "import/mesh/gltf_shape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <utility>

#include "import/text_file.hpp"

namespace kartstep::mesh {
namespace {

using GltfAttributes = std::map<std::string, int>;

std::optional<GltfAccessor> attribute_of(const GltfDocument& document, const GltfAttributes& attributes,
                                         const std::string& key, int type) {
    const auto found = attributes.find(key);
    return found == attributes.end() ? std::nullopt
                                     : std::optional{GltfAccessor{document, found->second, type}};
}

/// Adds the morph targets and the joints.
void add_deformers(const GltfDocument& document, const tinygltf::Primitive& primitive,
                   std::string_view mesh_name, GltfPart& part) {
    const auto per_vertex = [&](const GltfAttributes& attributes, const std::string& key, int type) {
        std::optional<GltfAccessor> values = attribute_of(document, attributes, key, type);
        if (values && values->size() < part.positions.size()) {
            document.fail(fmt::format("mesh {} has a shape key or skin for only {} of its {} vertices",
                                      excerpt(mesh_name), values->size(), part.positions.size()));
        }
        return values;
    };
    for (const GltfAttributes& target : primitive.targets) {
        part.targets.push_back(per_vertex(target, "POSITION", TINYGLTF_TYPE_VEC3));
    }
    for (int set = 0;; ++set) {
        const auto joints =
            per_vertex(primitive.attributes, fmt::format("JOINTS_{}", set), TINYGLTF_TYPE_VEC4);
        const auto weights =
            per_vertex(primitive.attributes, fmt::format("WEIGHTS_{}", set), TINYGLTF_TYPE_VEC4);
        if (!joints || !weights) {
            return;
        }
        part.bindings.push_back({*joints, *weights});
    }
}

void add_weighted(Position& sum, double weight, std::span<const double> value) {
    for (std::size_t axis = 0; axis < sum.size(); ++axis) {
        sum[axis] += weight * value[axis];
    }
}

}  // namespace

std::vector<GltfMorph> morphs_in(std::span<const double> weights) {
    std::vector<GltfMorph> morphs;
    for (std::size_t target = 0; target < weights.size(); ++target) {
        if (weights[target] != 0) {
            morphs.push_back({target, weights[target]});
        }
    }
    return morphs;
}

std::size_t GltfPart::triangles() const {
    const std::size_t corners = indices ? indices->size() : positions.size();
    return mode == TINYGLTF_MODE_TRIANGLES ? corners / 3 : std::max<std::size_t>(corners, 2) - 2;
}

std::size_t GltfPart::vertex(std::size_t triangle, std::size_t corner) const {
    std::size_t at = (mode == TINYGLTF_MODE_TRIANGLES ? 3 * triangle : triangle) + corner;
    if (mode == TINYGLTF_MODE_TRIANGLE_FAN && corner == 0) {
        at = 0;
    }
    return indices ? static_cast<std::size_t>((*indices)[at][0]) : at;
}

Position GltfPart::morphed(std::size_t vertex, std::span<const GltfMorph> morphs) const {
    const std::array<double, 4> stored = positions[vertex];
    Position position{stored[0], stored[1], stored[2]};
    for (const GltfMorph& morph : morphs) {
        if (morph.target >= targets.size()) {
            break;
        }
        if (const std::optional<GltfAccessor>& moves = targets[morph.target]) {
            add_weighted(position, morph.weight, (*moves)[vertex]);
        }
    }
    return position;
}

std::optional<Position> GltfPart::skinned(std::size_t vertex, const Position& position,
                                          std::span<const Transform> joints) const {
    Position sum{};
    double total = 0;
    for (const Binding& binding : bindings) {
        const std::array<double, 4> numbers = binding.joints[vertex];
        const std::array<double, 4> weights = binding.weights[vertex];
        for (std::size_t i = 0; i < weights.size(); ++i) {
            if (weights[i] == 0) {
                continue;
            }
            if (const bool exists = numbers[i] >= 0 && numbers[i] < static_cast<double>(joints.size());
                !exists) {
                return std::nullopt;
            }
            add_weighted(sum, weights[i], joints[static_cast<std::size_t>(numbers[i])](position));
            total += weights[i];
        }
    }
    // Rounded weights do not quite add up to 1, which would show far from the origin.
    return total == 0 ? position : Position{sum[0] / total, sum[1] / total, sum[2] / total};
}

GltfShape shape_of(const GltfDocument& document, const tinygltf::Mesh& mesh) {
    GltfShape shape{.morphs = morphs_in(mesh.weights)};
    for (const tinygltf::Primitive& primitive : mesh.primitives) {
        if (primitive.mode < TINYGLTF_MODE_TRIANGLES) {
            continue;
        }
        const auto positions = attribute_of(document, primitive.attributes, "POSITION", TINYGLTF_TYPE_VEC3);
        if (!positions) {
            continue;
        }
        GltfPart part{
            .positions = *positions,
            .indices = attribute_of(document, primitive.attributes, indices_attribute, TINYGLTF_TYPE_SCALAR),
            .mode = primitive.mode};
        if (part.mode > TINYGLTF_MODE_TRIANGLE_FAN || (part.indices && !part.indices->holds_indices())) {
            document.fail(fmt::format("mesh {} has an unknown mode or type of index", excerpt(mesh.name)));
        }
        if (primitive.material >= 0) {
            part.material = document.at(document.material_names, primitive.material, "material");
        }
        if (part.triangles() > 0) {
            add_deformers(document, primitive, mesh.name, part);
            shape.triangles += part.triangles();
            shape.bindings_max = std::max(shape.bindings_max, part.bindings.size());
            shape.parts.push_back(std::move(part));
        }
    }
    return shape;
}

}  // namespace kartstep::mesh
