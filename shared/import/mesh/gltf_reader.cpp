#include "import/mesh/gltf_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <span>

#include "import/mesh/course.hpp"
#include "import/mesh/gltf_shape.hpp"
#include "import/text_file.hpp"
#include "import/transform.hpp"

namespace kartstep::mesh {
namespace {

constexpr int node_depth_max = 256;
/// Triangles times the shape keys and sets of joints that move them, which bounds the time.
constexpr std::uint64_t deformations_max = 16'000'000;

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

/// Whether they differ by no more than binary32 loses in a chain of bones.
bool nearly_equal(const Transform& a, const Transform& b) {
    const auto within = [](const Position& u, const Position& v, double limit) {
        return std::ranges::equal(u, v, [&](double x, double y) { return std::abs(x - y) <= limit; });
    };
    return within(a.origin, b.origin, 1e-3) &&
           std::ranges::equal(a.axes, b.axes,
                              [&](const Position& u, const Position& v) { return within(u, v, 1e-5); });
}

/// A skin in its pose.
struct Skeleton {
    std::vector<Transform> joints;  ///< Each from the mesh's coordinates to the scene's.
    bool animated = false;
};

/// A node of the scene, with its copies if it has any.
struct Object {
    const tinygltf::Node* node = nullptr;
    std::string_view name;  ///< That of its `@` ancestor, if it is a part of one.
    Transform transform;
    bool animated = false;
    const GltfShape* shape = nullptr;
    std::vector<GltfMorph> own_morphs;
    std::span<const Transform> joints;  ///< Empty unless a skin moves it.
    std::size_t copies = 1;
    std::vector<std::pair<Vector4 Pose::*, GltfAccessor>> poses;
    bool is_part = false;
    std::vector<const Object*> parts;  ///< The descendants that have triangles and take its role.

    [[nodiscard]] bool has_triangles() const { return shape != nullptr && shape->triangles > 0; }
    [[nodiscard]] std::span<const GltfMorph> morphs() const {
        return node->weights.empty() ? shape->morphs : own_morphs;
    }
};

class SceneReader {
public:
    SceneReader(const GltfDocument& document, SceneSink& sink)
        : document_{document}, model_{document.model}, sink_{sink}, objects_(model_.nodes.size()) {}

    /// Counts before it reads any triangle, so that too many instances are refused at once.
    void read() {
        if (model_.scenes.empty()) {
            document_.fail("has no scene");
        }
        for (const int root : document_.at(model_.scenes, model_.defaultScene, "scene").nodes) {
            visit(root, {}, nullptr, 1);
        }
        for (Object* const object : order_) {
            if (object->has_triangles() && object->node->skin >= 0) {
                apply_skin(*object);
            }
            warn_of_animation(*object);
        }
        for (const Object* const object : order_) {
            if (!object->is_part) {
                warn_of_joined_parts(*object);
                emit_with_parts(*object);
            }
        }
    }

private:
    /// `owner` is the nearest ancestor with an `@` name, if there is one.
    void visit(int index, const Object& parent, Object* owner, int depth) {
        const tinygltf::Node& node = document_.at(model_.nodes, index, "node");
        Object& object = objects_[static_cast<std::size_t>(index)];
        if (object.node != nullptr) {
            document_.fail(fmt::format("node {} is its own ancestor or has two parents", index));
        }
        if (depth > node_depth_max) {
            document_.fail(fmt::format("its nodes are nested more than {} deep", node_depth_max));
        }
        order_.push_back(&object);
        object.node = &node;
        object.name = node.name;
        object.transform = parent.transform * transform_of(node);
        object.animated = parent.animated || document_.animated_nodes.contains(index);
        if (node.mesh >= 0) {
            add_shape(node, object);
        }
        if (object.name.starts_with('@')) {
            owner = &object;
        } else if (owner != nullptr) {
            object.name = owner->name;
            object.is_part = true;
            if (object.has_triangles()) {
                owner->parts.push_back(&object);
            }
        } else if (object.name.empty()) {
            object.name = parent.name;
        }
        for (const int child : node.children) {
            visit(child, object, owner, depth + 1);
        }
    }

    void add_shape(const tinygltf::Node& node, Object& object) {
        const tinygltf::Mesh& mesh = document_.at(model_.meshes, node.mesh, "mesh");
        if (object.name.empty()) {
            object.name = mesh.name;
        }
        const auto [shape, is_new] = shapes_.try_emplace(node.mesh);
        if (is_new) {
            shape->second = shape_of(document_, mesh);
        }
        object.shape = &shape->second;
        object.own_morphs = morphs_in(node.weights);
        if (object.has_triangles()) {
            find_copies(node, object);
        }
        const std::uint64_t triangles =
            std::min<std::uint64_t>(object.shape->triangles, triangles_max + 1) * object.copies;
        triangles_ += triangles;
        if (triangles_ > triangles_max) {
            document_.fail("has more than 2,000,000 triangles, counting every instance");
        }
        count_deformations(triangles * (object.morphs().size() + object.shape->bindings_max));
    }

    void count_deformations(std::uint64_t count) {
        deformations_ += count;
        if (deformations_ > deformations_max) {
            document_.fail(
                "its shape keys and armatures move triangles more than 16,000,000 times; apply them before "
                "exporting");
        }
    }

    void apply_skin(Object& object) {
        const auto [entry, is_new] = skeletons_.try_emplace(object.node->skin);
        if (is_new) {
            entry->second = skeleton_of(document_.at(document_.skins, object.node->skin, "skin"));
        }
        const Skeleton& skeleton = entry->second;
        count_deformations(skeleton.joints.size());
        object.animated = object.animated || skeleton.animated;
        // Bones at rest would add only their rounding.
        if (!std::ranges::all_of(skeleton.joints, [&](const Transform& joint) {
                return nearly_equal(joint, object.transform);
            })) {
            object.joints = skeleton.joints;
        }
    }

    [[nodiscard]] Skeleton skeleton_of(const GltfSkin& skin) const {
        std::optional<GltfAccessor> matrices;
        if (skin.inverse_bind_matrices) {
            matrices.emplace(document_, *skin.inverse_bind_matrices, TINYGLTF_TYPE_MAT4);
            if (matrices->size() < skin.joints.size()) {
                document_.fail("a skin has more joints than inverseBindMatrices");
            }
        }
        Skeleton skeleton;
        for (std::size_t i = 0; i < skin.joints.size(); ++i) {
            const Object& joint = document_.at(objects_, skin.joints[i], "node");
            if (joint.node == nullptr) {
                document_.fail(fmt::format("node {} is a joint, but is not in the scene", skin.joints[i]));
            }
            Transform unbind;
            for (std::size_t column = 0; matrices && column < 4; ++column) {
                const Vector4 values = matrices->column(i, column);
                Position& part = column < 3 ? unbind.axes[column] : unbind.origin;
                part = {values[0], values[1], values[2]};
            }
            skeleton.joints.push_back(joint.transform * unbind);
            skeleton.animated = skeleton.animated || joint.animated;
        }
        return skeleton;
    }

    void warn_of_animation(const Object& object) {
        const bool matters = object.has_triangles() || (object.name.starts_with('@') && !object.is_part);
        if (object.animated && matters && lower_case(object.name.substr(0, 7)) != "@ignore" &&
            warned_of_.insert(excerpt(object.name)).second) {
            sink_.warn(fmt::format("the animation of {} is left out, so it stands still",
                                   object.name.empty() ? "an object without a name" : excerpt(object.name)));
        }
    }

    /// They may be the pieces of one banana, or several bananas that were gathered under one name.
    void warn_of_joined_parts(const Object& object) {
        const auto named =
            std::ranges::count_if(object.parts, [](const Object* part) { return !part->node->name.empty(); });
        const std::optional<Role> role = named > 1 ? role_named(object.name.substr(1)) : std::nullopt;
        if (role && role != Role::driveline && role != Role::start && role != Role::finish &&
            role != Role::ahead) {
            sink_.warn(
                fmt::format("{} and its {} children count as one; to keep them apart, begin the name of "
                            "each child with @ instead",
                            excerpt(object.name), named));
        }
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

    /// An object and its parts are one to the sink, but every instance is an object of its own.
    void emit_with_parts(const Object& object) {
        std::vector<const Object*> members = object.parts;
        if (object.has_triangles()) {
            members.push_back(&object);
        }
        const auto instanced = std::ranges::stable_partition(
            members, [](const Object* member) { return member->poses.empty(); });
        if (members.empty() || instanced.size() < members.size()) {
            sink_.begin_object(object.name, &object.transform);
        }
        for (const Object* const member : members) {
            for (std::size_t copy = 0; copy < member->copies; ++copy) {
                Pose pose;
                for (const auto& [field, values] : member->poses) {
                    pose.*field = values[copy];
                }
                const Transform transform = member->transform * pose.transform();
                if (!member->poses.empty()) {
                    sink_.begin_object(object.name, &transform);
                }
                emit_triangles(*member, transform);
            }
        }
    }

    void emit_triangles(const Object& object, const Transform& transform) {
        for (const GltfPart& part : object.shape->parts) {
            sink_.use_material(part.material);
            for (std::size_t triangle = 0; triangle < part.triangles(); ++triangle) {
                Face face{};
                for (std::size_t corner = 0; corner < face.size(); ++corner) {
                    face[corner] = place(object, transform, part, part.vertex(triangle, corner));
                }
                sink_.add_triangle(face);
            }
        }
    }

    [[nodiscard]] Position place(const Object& object, const Transform& transform, const GltfPart& part,
                                 std::size_t vertex) const {
        if (vertex >= part.positions.size()) {
            document_.fail(fmt::format("a triangle of {} names vertex {}, but there are {}",
                                       excerpt(object.name), vertex, part.positions.size()));
        }
        const Position local = part.morphed(vertex, object.morphs());
        if (object.joints.empty() || part.bindings.empty()) {
            return transform(local);
        }
        // Joints take the place of the node's own transform.
        const std::optional<Position> posed = part.skinned(vertex, local, object.joints);
        if (!posed) {
            document_.fail(
                fmt::format("a vertex of {} names a joint that its skin lacks", excerpt(object.name)));
        }
        return *posed;
    }

    const GltfDocument& document_;
    const tinygltf::Model& model_;
    SceneSink& sink_;
    std::vector<Object> objects_;  ///< By node; without a `node` if it is not in the scene.
    std::vector<Object*> order_;   ///< Those in the scene, parents first.
    std::map<int, GltfShape> shapes_;
    std::map<int, Skeleton> skeletons_;
    std::set<std::string> warned_of_;
    std::uint64_t triangles_ = 0;
    std::uint64_t deformations_ = 0;
};

}  // namespace

void read_gltf(ByteView bytes, const std::filesystem::path& path, SceneSink& sink) {
    const GltfDocument document = parse_gltf(bytes, path);
    SceneReader{document, sink}.read();
}

}  // namespace kartstep::mesh
