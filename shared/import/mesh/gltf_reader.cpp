#include "import/mesh/gltf_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "import/mesh/gltf_accessor.hpp"
#include "import/text_file.hpp"
#include "import/transform.hpp"

namespace kartstep::mesh {
namespace {

constexpr int node_depth_max = 256;

using Vector4 = std::array<double, 4>;

struct Pose {
    Vector4 translation{};
    Vector4 rotation{0, 0, 0, 1};
    Vector4 scale{1, 1, 1};

    [[nodiscard]] Transform transform() const {
        const auto [x, y, z, w] = rotation;
        // Dividing by the square of the length makes quarter turns exact, however they were rounded.
        const double s = 2 / (x * x + y * y + z * z + w * w);
        const auto axis = [&](std::size_t i, const Position& v) {
            return Position{v[0] * scale[i], v[1] * scale[i], v[2] * scale[i]};
        };
        return {{axis(0, {1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)}),
                 axis(1, {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)}),
                 axis(2, {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)})},
                {translation[0], translation[1], translation[2]}};
    }
};

Transform transform_of(const tinygltf::Node& node) {
    if (const std::vector<double>& m = node.matrix; !m.empty()) {
        return {{{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}}, {m[12], m[13], m[14]}};
    }
    Pose pose;
    std::ranges::copy(node.translation, pose.translation.begin());
    std::ranges::copy(node.rotation, pose.rotation.begin());
    std::ranges::copy(node.scale, pose.scale.begin());
    return pose.transform();
}

/// A primitive that has triangles.
struct Part {
    GltfAccessor positions;
    std::optional<GltfAccessor> indices;
    int mode = 0;
    std::string_view material;

    [[nodiscard]] std::size_t triangles() const {
        const std::size_t corners = indices ? indices->size() : positions.size();
        return mode == TINYGLTF_MODE_TRIANGLES ? corners / 3 : std::max<std::size_t>(corners, 2) - 2;
    }

    /// Winding is not kept: triangles are solid from both sides.
    [[nodiscard]] std::size_t vertex(std::size_t triangle, std::size_t corner) const {
        std::size_t at = (mode == TINYGLTF_MODE_TRIANGLES ? 3 * triangle : triangle) + corner;
        if (mode == TINYGLTF_MODE_TRIANGLE_FAN && corner == 0) {
            at = 0;
        }
        return indices ? static_cast<std::size_t>((*indices)[at][0]) : at;
    }
};

struct Shape {
    std::vector<Part> parts;
    std::uint64_t triangles = 0;
};

/// A node of the scene, with its copies if it has any.
struct Object {
    std::string_view name;
    Transform transform;
    const Shape* shape = nullptr;
    std::size_t copies = 1;
    std::vector<std::pair<Vector4 Pose::*, GltfAccessor>> poses;
};

class SceneReader {
public:
    SceneReader(const GltfDocument& document, SceneSink& sink)
        : document_{document}, model_{document.model}, sink_{sink}, visited_(model_.nodes.size()) {}

    /// Counts before it reads any triangle, so that too many instances are refused at once.
    void read() {
        if (model_.scenes.empty()) {
            document_.fail("has no scene");
        }
        for (const int root : document_.at(model_.scenes, model_.defaultScene, "scene").nodes) {
            visit(root, {}, 1);
        }
        for (const Object& object : objects_) {
            for (std::size_t copy = 0; copy < object.copies; ++copy) {
                Pose pose;
                for (const auto& [field, values] : object.poses) {
                    pose.*field = values[copy];
                }
                emit(object, object.transform * pose.transform());
            }
        }
    }

private:
    void visit(int index, const Transform& parent, int depth) {
        const tinygltf::Node& node = document_.at(model_.nodes, index, "node");
        if (visited_[static_cast<std::size_t>(index)]) {
            document_.fail(fmt::format("node {} is its own ancestor or has two parents", index));
        }
        visited_[static_cast<std::size_t>(index)] = true;
        if (depth > node_depth_max) {
            document_.fail(fmt::format("its nodes are nested more than {} deep", node_depth_max));
        }
        const Transform transform = parent * transform_of(node);
        add_object(node, transform);
        if (node.name.starts_with('@') && !node.children.empty()) {
            sink_.warn(fmt::format(
                "the children of {} do not take its role: each is solid unless its own name begins with @",
                excerpt(node.name)));
        }
        for (const int child : node.children) {
            visit(child, transform, depth + 1);
        }
    }

    void add_object(const tinygltf::Node& node, const Transform& transform) {
        Object& object = objects_.emplace_back(Object{.name = node.name, .transform = transform});
        if (node.mesh < 0) {
            return;
        }
        const tinygltf::Mesh& mesh = document_.at(model_.meshes, node.mesh, "mesh");
        if (object.name.empty()) {
            object.name = mesh.name;
        }
        const auto [shape, is_new] = shapes_.try_emplace(node.mesh);
        if (is_new) {
            shape->second = shape_of(mesh);
        }
        object.shape = &shape->second;
        if (node.skin >= 0 || is_morphed(node.weights) || (is_new && is_morphed(mesh.weights))) {
            sink_.warn(fmt::format("the armature or shape keys of {} are ignored", excerpt(object.name)));
        }
        if (object.shape->triangles > 0) {
            find_copies(node, object);
        }
        triangles_ += std::min<std::uint64_t>(object.shape->triangles, triangles_max + 1) * object.copies;
        if (triangles_ > triangles_max) {
            document_.fail("has more than 2,000,000 triangles, counting every instance");
        }
    }

    static bool is_morphed(const std::vector<double>& weights) {
        return std::ranges::any_of(weights, [](double weight) { return weight != 0; });
    }

    [[nodiscard]] Shape shape_of(const tinygltf::Mesh& mesh) const {
        Shape shape;
        for (const tinygltf::Primitive& primitive : mesh.primitives) {
            const auto positions = primitive.attributes.find("POSITION");
            if (primitive.mode < TINYGLTF_MODE_TRIANGLES || positions == primitive.attributes.end()) {
                continue;
            }
            Part part{.positions = {document_, positions->second, TINYGLTF_TYPE_VEC3},
                      .mode = primitive.mode};
            if (primitive.indices >= 0) {
                part.indices.emplace(document_, primitive.indices, TINYGLTF_TYPE_SCALAR);
            }
            if (part.mode > TINYGLTF_MODE_TRIANGLE_FAN || (part.indices && !part.indices->holds_indices())) {
                document_.fail(
                    fmt::format("mesh {} has an unknown mode or type of index", excerpt(mesh.name)));
            }
            if (primitive.material >= 0) {
                part.material = document_.at(document_.material_names, primitive.material, "material");
            }
            if (part.triangles() > 0) {
                shape.triangles += part.triangles();
                shape.parts.push_back(part);
            }
        }
        return shape;
    }

    void find_copies(const tinygltf::Node& node, Object& object) const {
        const auto extension = node.extensions.find(gpu_instancing);
        if (extension == node.extensions.end() || !extension->second.Has("attributes")) {
            return;
        }
        const tinygltf::Value& attributes = extension->second.Get("attributes");
        const auto find = [&](const char* key, Vector4 Pose::* field, int type) {
            if (!attributes.Has(key)) {
                return;
            }
            const tinygltf::Value& index = attributes.Get(key);
            const GltfAccessor values{document_, index.IsInt() ? index.GetNumberAsInt() : -1, type};
            if (!object.poses.empty() && values.size() != object.copies) {
                document_.fail(
                    fmt::format("the instance lists of {} differ in length", excerpt(object.name)));
            }
            object.copies = values.size();
            object.poses.emplace_back(field, values);
        };
        find("TRANSLATION", &Pose::translation, TINYGLTF_TYPE_VEC3);
        find("ROTATION", &Pose::rotation, TINYGLTF_TYPE_VEC4);
        find("SCALE", &Pose::scale, TINYGLTF_TYPE_VEC3);
    }

    void emit(const Object& object, const Transform& transform) {
        sink_.begin_object(object.name, &transform.origin);
        if (object.shape == nullptr) {
            return;
        }
        for (const Part& part : object.shape->parts) {
            sink_.use_material(part.material);
            for (std::size_t triangle = 0; triangle < part.triangles(); ++triangle) {
                Face face{};
                for (std::size_t corner = 0; corner < face.size(); ++corner) {
                    const std::size_t vertex = part.vertex(triangle, corner);
                    if (vertex >= part.positions.size()) {
                        document_.fail(fmt::format("a triangle of {} names vertex {}, but there are {}",
                                                   excerpt(object.name), vertex, part.positions.size()));
                    }
                    const Vector4 local = part.positions[vertex];
                    face[corner] = transform({local[0], local[1], local[2]});
                }
                sink_.add_triangle(face);
            }
        }
    }

    const GltfDocument& document_;
    const tinygltf::Model& model_;
    SceneSink& sink_;
    std::vector<bool> visited_;
    std::map<int, Shape> shapes_;
    std::vector<Object> objects_;
    std::uint64_t triangles_ = 0;
};

}  // namespace

void read_gltf(ByteView bytes, const std::filesystem::path& path, SceneSink& sink) {
    const GltfDocument document = parse_gltf(bytes, path);
    SceneReader{document, sink}.read();
}

}  // namespace kartstep::mesh
