#include "import/stk/scene.hpp"

#include <algorithm>
#include <limits>

#include "base/paths.hpp"
#include "import/stk/materials.hpp"
#include "import/stk/spm.hpp"
#include "import/text_file.hpp"

namespace kartstep::stk {
namespace {

using Face = std::array<Position, 3>;

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
    return std::ranges::find(choices, text) != choices.end();
}

/// Whether it is there in a forward, networked race.
bool is_present(const Element& element) {
    return !is_one_of(element.text("if"),
                      {"false", "isReverse", "isTrackReverse", "isEasterEgg", "isNotNetworking"});
}

Transform placement_of(const Element& element, bool scaled = true) {
    // Despite its name, `hpr` lists the angles about X, Y and Z.
    const Position angles = element.vector("hpr", {});
    Transform transform = Transform::rotation(2, angles[2]) * Transform::rotation(1, angles[1]) *
                          Transform::rotation(0, angles[0]) *
                          Transform::scaling(scaled ? element.vector("scale", {1, 1, 1}) : Position{1, 1, 1});
    transform.origin = element.vector("xyz", {});
    return transform;
}

bool is_floor(const Face& face) {
    Position normal;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto edge = [&](std::size_t corner, std::size_t shift) {
            return face[corner][(axis + shift) % 3] - face[0][(axis + shift) % 3];
        };
        normal[axis] = edge(1, 1) * edge(2, 2) - edge(1, 2) * edge(2, 1);
    }
    return std::abs(normal[1]) * std::ldexp(1, Fixed::fraction_bits) >=
           std::hypot(normal[0], normal[1], normal[2]) * static_cast<double>(floor_normal_min.raw());
}

/// A box, sphere, cone or cylinder that fills the cube from -1 to 1, as rings around an axis.
std::vector<Face> solid_faces(std::string_view shape) {
    struct Ring {
        double height, radius;
    };
    const bool box =
        !shape.starts_with("sphere") && !shape.starts_with("cone") && !shape.starts_with("cylinder");
    const double wide = box ? std::numbers::sqrt2 : 1;
    const std::vector<Ring> rings =
        shape.starts_with("sphere") ? std::vector<Ring>{{-1, 0}, {-0.7, 0.7}, {0, 1}, {0.7, 0.7}, {1, 0}}
        : shape.starts_with("cone") ? std::vector<Ring>{{-1, 0}, {-1, 1}, {1, 0}}
                                    : std::vector<Ring>{{-1, 0}, {-1, wide}, {1, wide}, {1, 0}};
    const std::size_t axis = shape.ends_with('X') ? 0 : shape.ends_with('Z') ? 2 : 1;
    const int sides = box ? 4 : 8;
    const auto corner = [&](std::size_t ring, int side) {
        Position point{};
        point[axis] = rings[ring].height;
        point[(axis + 1) % 3] = rings[ring].radius;
        return Transform::rotation(axis, 45 + 360.0 * (side % sides) / sides)(point);
    };
    std::vector<Face> faces;
    for (std::size_t ring = 0; ring + 1 < rings.size(); ++ring) {
        for (int side = 0; side < sides; ++side) {
            faces.push_back({corner(ring, side), corner(ring, side + 1), corner(ring + 1, side + 1)});
            faces.push_back({corner(ring, side), corner(ring + 1, side + 1), corner(ring + 1, side)});
        }
    }
    return faces;
}

/// Maps the cube from -1 to 1 onto the model's bounding box.
Transform bounds_of(const Model& model) {
    Transform box;
    for (std::size_t axis = 0; axis < 3 && !model.parts.empty(); ++axis) {
        double low = std::numeric_limits<double>::infinity();
        double high = -low;
        for (const Model::Part& part : model.parts) {
            for (const Position& vertex : part.vertices) {
                low = std::min(low, vertex[axis]);
                high = std::max(high, vertex[axis]);
            }
        }
        box.axes[axis][axis] = (high - low) / 2;
        box.origin[axis] = (high + low) / 2;
    }
    return box;
}

std::vector<Path> material_folders(const Path& folder, const std::vector<Path>& data_folders) {
    std::vector<Path> folders{folder};
    for (const Path& data : data_folders) {
        folders.insert(folders.end(), {data / "textures" / "deprecated", data / "textures"});
    }
    return folders;
}

class SceneReader {
public:
    SceneReader(Files& files, const Path& folder, const std::vector<Path>& data_folders, MeshBuilder& mesh,
                Omissions& omissions)
        : files_{files},
          folder_{folder},
          data_folders_{data_folders},
          mesh_{mesh},
          omissions_{omissions},
          materials_{files, material_folders(folder, data_folders), omissions} {}

    /// `carrier` names the moving library that this scene is in, if any.
    void read(const Element& scene, const Transform& parent, const std::string& carrier) {
        if (std::ranges::find(open_scenes_, scene.file()) != open_scenes_.end() ||
            open_scenes_.size() > library_depth_max) {
            scene.fail("this library includes itself, or libraries are nested more than 16 deep");
        }
        open_scenes_.push_back(scene.file());
        for (const Element& element : counted(scene.children())) {
            if (is_present(element)) {
                read_element(element, parent, carrier);
            }
        }
        open_scenes_.pop_back();
    }

    std::vector<Item> items;

private:
    struct PartSurface {
        std::uint16_t wall = 0;
        std::uint16_t floor = 0;
        std::string zipper_name;  ///< Empty unless it is a zipper.
    };

    struct Solid {
        Model model;  ///< Without the parts that karts pass through.
        std::map<std::size_t, PartSurface> materials;
        Transform bounds;
    };

    std::vector<Element> counted(std::vector<Element> elements) {
        elements_ += elements.size();
        if (elements_ > elements_max) {
            elements.front().fail("the scene has more than 500,000 elements with its libraries");
        }
        return elements;
    }

    void read_element(const Element& element, const Transform& parent, const std::string& carrier) {
        const std::string_view name = element.name();
        if (name == "track") {
            add_model(element, parent);
            for (const Element& child : counted(element.children("static-object"))) {
                add_model(child, parent * placement_of(child));
            }
        } else if (name == "water") {
            add_model(element, parent * placement_of(element, false));
        } else if (name == "library") {
            read(find_library(element), parent * placement_of(element),
                 element.has_child("curve") ? element.text("name") : carrier);
        } else if (name == "object") {
            add_object(element, parent, carrier);
        } else if (is_one_of(name, {"item", "banana", "small-nitro", "big-nitro"}) && !element.flag("ctf")) {
            add_item(element, parent);
        } else if (name == "checks") {
            for (const Element& cannon : counted(element.children("cannon"))) {
                omissions_.add("cannons are left out, at", '(' + cannon.text("p1") + ')');
            }
        }
    }

    Element find_library(const Element& element) {
        const std::string name = element.text("name");
        for (std::size_t i = 0; i <= data_folders_.size(); ++i) {
            if (const auto scene = files_.find_xml((i == 0 ? folder_ : data_folders_[i - 1]) / "library" /
                                                   to_path(name) / "node.xml")) {
                return *scene;
            }
        }
        element.fail("the library " + excerpt(name) + " is neither in the track nor in SuperTuxKart's data");
    }

    void add_object(const Element& element, const Transform& parent, const std::string& carrier) {
        const std::string type = element.text("type");
        const std::string interaction = element.text("interaction");
        if (!is_one_of(type, {"animation", "movable"}) || is_one_of(interaction, {"ghost", "none"})) {
            return;
        }
        const std::string label =
            !carrier.empty() ? carrier : element.text(element.text("id").empty() ? "model" : "id");
        if (type == "movable" || element.has_child("curve") || !carrier.empty()) {
            omissions_.add("moving objects are left out", label);
            return;
        }
        if (is_one_of(interaction, {"explode", "flatten"})) {
            omissions_.add("these hazards are plain obstacles", label);
        }
        const Transform transform = parent * placement_of(element);
        Material plain = default_material(Surface::road);
        plain.rescue = interaction == "reset";
        plain.name = plain.rescue ? "hazard" : "solid";
        if (element.text("shape") == "exact") {
            add_model(element, transform, plain.rescue ? std::optional{mesh_.material(plain)} : std::nullopt);
            return;
        }
        const Transform fitted = transform * solid_of(element).bounds;
        const std::uint16_t material = mesh_.material(plain);
        for (const Face& face : solid_faces(element.text("shape"))) {
            mesh_.add_triangle({fitted(face[0]), fitted(face[1]), fitted(face[2])}, material, label);
        }
    }

    void add_model(const Element& element, const Transform& transform,
                   std::optional<std::uint16_t> material = {}) {
        const Solid& solid = solid_of(element);
        const std::string label =
            "the model " + excerpt(element.text(element.flag("lod_instance") ? "lod_group" : "model"));
        for (const Model::Part& part : solid.model.parts) {
            const PartSurface& surface = solid.materials.at(part.material);
            for (const auto& [a, b, c] : part.triangles) {
                const Face face{transform(part.vertices[a]), transform(part.vertices[b]),
                                transform(part.vertices[c])};
                const bool floor = is_floor(face);
                if (!floor && !surface.zipper_name.empty()) {
                    omissions_.add("zippers work only on the ground, not on the steep faces of",
                                   surface.zipper_name);
                }
                mesh_.add_triangle(face, material.value_or(floor ? surface.floor : surface.wall), label);
            }
        }
    }

    void add_item(const Element& element, const Transform& parent) {
        // A gift box holds either item, so they take turns.
        const PickupKind kind = element.name() == "banana"                           ? PickupKind::banana
                                : element.name() == "item" && ++gift_boxes_ % 2 == 0 ? PickupKind::oil
                                                                                     : PickupKind::boost;
        const Position position{element.number("x", 0), element.number("y", 0), element.number("z", 0)};
        items.push_back({mesh_.point(parent(element.vector("xyz", position)), "an item"), kind,
                         element.flag("drop", true)});
    }

    /// With levels of detail, the finest.
    std::string model_name(const Element& element) {
        if (!element.flag("lod_instance")) {
            return element.text("model");
        }
        const auto [groups, added] = lod_models_.try_emplace(element.file());
        for (const Element& lod : added ? element.root().children("lod") : std::vector<Element>{}) {
            for (const Element& group : lod.children("group")) {
                for (const Element& level : group.children()) {
                    groups->second.try_emplace(group.text("name"), level.text("model"));
                }
            }
        }
        const auto model = groups->second.find(element.text("lod_group"));
        if (model == groups->second.end()) {
            element.fail("there is no level-of-detail group " + excerpt(element.text("lod_group")));
        }
        return model->second;
    }

    const Solid& solid_of(const Element& element) {
        const std::string name = model_name(element);
        const Path path = (element.file().parent_path() / to_path(name)).lexically_normal();
        const auto [entry, added] = solids_.try_emplace(path);
        Solid& solid = entry->second;
        if (!added) {
            return solid;
        }
        std::optional<Bytes> bytes = files_.read(path);
        for (auto data = data_folders_.begin(); !bytes && data != data_folders_.end(); ++data) {
            bytes = files_.read(*data / "models" / to_path(name));
        }
        if (!bytes) {
            element.fail("the model " + excerpt(name) + " is missing");
        }
        solid.model = parse_spm(*bytes, path_text(path));
        solid.bounds = bounds_of(solid.model);
        std::erase_if(solid.model.parts, [&](const Model::Part& part) {
            if (!solid.materials.contains(part.material)) {
                if (const auto found =
                        materials_.find(path.parent_path(), solid.model.materials[part.material])) {
                    solid.materials[part.material] = {mesh_.material(found->wall),
                                                      mesh_.material(found->floor),
                                                      found->floor.zipper ? found->floor.name : ""};
                }
            }
            return !solid.materials.contains(part.material);
        });
        return solid;
    }

    Files& files_;
    const Path& folder_;
    const std::vector<Path>& data_folders_;
    MeshBuilder& mesh_;
    Omissions& omissions_;
    Materials materials_;
    std::map<Path, Solid> solids_;
    std::map<Path, std::map<std::string, std::string>> lod_models_;
    std::vector<Path> open_scenes_;
    std::size_t elements_ = 0;
    std::size_t gift_boxes_ = 0;
};

}  // namespace

std::vector<Item> read_scene(Files& files, const Path& folder, const std::vector<Path>& data_folders,
                             const Transform& to_world, MeshBuilder& mesh, Omissions& omissions) {
    SceneReader reader{files, folder, data_folders, mesh, omissions};
    reader.read(files.xml(folder / "scene.xml"), to_world, {});
    return std::move(reader.items);
}

}  // namespace kartstep::stk
