#include "import/mesh/scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <utility>

#include "base/paths.hpp"
#include "codec/error.hpp"
#include "import/mesh/layout.hpp"
#include "import/mesh/layout_file.hpp"
#include "import/mesh/no_course.hpp"
#include "import/mesh/ribbon.hpp"
#include "import/text_file.hpp"

namespace kartstep::mesh {
namespace {

constexpr std::size_t warnings_max = 100;

void stretch_box(std::optional<std::pair<Point, Point>>& box, Point corner) {
    const auto [low, high] = box.value_or(std::pair{corner, corner});
    box = {{std::min(low.x, corner.x), std::min(low.y, corner.y), std::min(low.z, corner.z)},
           {std::max(high.x, corner.x), std::max(high.y, corner.y), std::max(high.z, corner.z)}};
}

/// A unit vector with Y up, to six decimals. `fallback` if the axis was scaled to nothing.
Vec3 unit_axis(const Position& axis, bool z_up, Vec3 fallback) {
    const double size = std::sqrt(axis[0] * axis[0] + axis[1] * axis[1] + axis[2] * axis[2]);
    if (!std::isnormal(size)) {
        return fallback;
    }
    const Position unit = Frame{1, z_up}.metres({axis[0] / size, axis[1] / size, axis[2] / size});
    const auto part = [&](std::size_t i) {
        return Fixed::from_raw(std::llround(std::ldexp(unit[i], Fixed::fraction_bits)));
    };
    return {part(0), part(1), part(2)};
}

/// An object's front is its +Z, which is Blender's -Y.
void turn_as(const Transform& pose, bool z_up, Mark& mark) {
    const Vec3 back{{}, {}, -1_fx};
    const Vec3 front = z_up ? -unit_axis(pose.axes[1], true, back) : unit_axis(pose.axes[2], false, -back);
    const Vec3 top = unit_axis(pose.axes[z_up ? 2 : 1], z_up, {{}, 1_fx, {}});
    mark.heading = heading_of(flat(front));
    mark.pitch = atan2(front.y, length(flat(front)));
    const Vec2 ahead = direction(mark.heading);
    const Fixed upright = top.y * cos(mark.pitch) - dot(flat(top), ahead) * sin(mark.pitch);
    mark.roll = atan2(-dot(flat(top), right_of(ahead)), upright);
}

}  // namespace

Scene::Scene(const std::string& file, Settings settings, Decimal scale)
    : file_{file}, settings_{std::move(settings)}, frame_{to_double(scale), settings_.z_up}, builder_{file} {}

void Scene::begin_object(std::string_view name, const Transform* pose) {
    end_object();
    object_ = {.label = "object " + excerpt(name), .solid = !name.starts_with('@')};
    if (object_.solid) {
        return;
    }
    object_.role = role_named(name.substr(1));
    if (pose != nullptr) {
        object_.pose = *pose;
    }
    if (object_.role || lower_case(name.substr(0, 7)) == "@ignore") {
        return;
    }
    object_.marker_name = marker_name(name.substr(1));
    if (const std::optional<std::string> objection =
            objection_to_marker(object_.marker_name, settings_.markers)) {
        std::string message = fmt::format("{} is left out: {}", object_.label, *objection);
        if (first_objection_.empty()) {
            first_objection_ = message;
        }
        warn(std::move(message));
    } else {
        object_.role = Role::marker;
    }
}

void Scene::use_material(std::string_view name) {
    if (name.size() > name_bytes_max) {
        throw InputError{file_,
                         fmt::format("the name of material {} is longer than 128 bytes", excerpt(name))};
    }
    material_name_ = material_name(name);
    material_ = nullptr;
}

std::optional<std::uint16_t> Scene::current_material() {
    if (material_ == nullptr) {
        const auto [entry, is_new] = materials_.try_emplace(material_name_);
        if (materials_.size() > materials_max) {
            throw InputError{file_, fmt::format("has more than {} materials", materials_max)};
        }
        if (const std::optional<Material> material =
                is_new ? settings_.resolve(material_name_) : std::nullopt) {
            entry->second = builder_.material(*material);
        }
        material_ = &entry->second;
    }
    return *material_;
}

void Scene::add_triangle(const Face& face) {
    if (++triangles_ > triangles_max) {
        throw InputError{file_, "has more than 2,000,000 triangles"};
    }
    const Face metres{frame_.metres(face[0]), frame_.metres(face[1]), frame_.metres(face[2])};
    if (object_.role == Role::driveline || object_.role == Role::branch) {
        if (++strip_triangles_ > strip_triangles_max) {
            throw InputError{file_, "its @driveline and @branch objects have more than 250,000 triangles"};
        }
        std::ranges::transform(metres, object_.faces.emplace_back().begin(),
                               [&](const Position& corner) { return builder_.point(corner, object_.label); });
    } else if (object_.role) {
        for (const Position& corner : metres) {
            stretch_box(object_.bounds, builder_.point(corner, object_.label));
        }
    } else if (const std::optional<std::uint16_t> material =
                   object_.solid ? current_material() : std::nullopt) {
        builder_.add_triangle(metres, *material, object_.label);
    }
}

void Scene::warn(std::string message) {
    if (warnings_.size() <= warnings_max) {
        warnings_.push_back(
            file_ + ": " +
            (warnings_.size() < warnings_max ? std::move(message) : "more warnings are left out"));
    }
}

void Scene::end_object() {
    if (!object_.role) {
        return;
    }
    const Role role = *object_.role;
    std::string place = file_ + ": " + object_.label;
    if (role == Role::driveline) {
        // It may come in several objects.
        std::vector<Corners>& faces = driveline_faces_ ? *driveline_faces_ : driveline_faces_.emplace();
        faces.insert(faces.end(), object_.faces.begin(), object_.faces.end());
    } else if (role == Role::branch) {
        Ribbon ribbon = trace_ribbon(std::move(object_.faces), place);
        if (ribbon.closed) {
            throw InputError{place, "is a ring; a branch has two ends"};
        }
        course_.steeply_banked |= ribbon.steeply_banked;
        course_.add_branch({std::move(ribbon.nodes), std::move(place)});
    } else if (object_.bounds || object_.pose) {
        Mark mark{.role = role, .point = {}, .place = std::move(place), .name = object_.marker_name};
        if (object_.bounds) {
            mark.point = Point::nearest(
                lerp(object_.bounds->first.position(), object_.bounds->second.position(), 0.5_fx));
        } else if (object_.pose) {
            mark.point = builder_.point(frame_.metres(object_.pose->origin), object_.label);
        }
        turn_as(object_.pose.value_or(Transform{}), frame_.z_up, mark);
        course_.add_mark(std::move(mark));
    } else {
        warn(object_.label + " is left out: in an OBJ file it needs a face to have a position");
    }
}

void Scene::end_driveline() {
    if (!driveline_faces_) {
        return;
    }
    std::string place = file_ + ": @driveline";
    Ribbon ribbon = trace_ribbon(*std::move(driveline_faces_), place);
    course_.is_ring = ribbon.closed;
    course_.steeply_banked |= ribbon.steeply_banked;
    course_.driveline = {std::move(ribbon.nodes), std::move(place)};
}

std::string Scene::no_course_message() const {
    const std::string rows = path_text(to_path(file_).stem()) + ".track.csv";
    if (settings_.layout == Layout::arena) {
        return fmt::format(
            "{}: has no spawn points; name an object @spawn where each kart starts, or list them "
            "in {} with the kind spawn. A plot of the mesh shows their coordinates",
            file_, rows);
    }
    return fmt::format(
        "{}: has no driveline; name a strip of faces along the road @driveline, or list its points in {}. A "
        "plot of the mesh shows their coordinates. For an arena, {}put layout = \"arena\" in {}",
        file_, rows,
        course_.has(Role::spawn) || course_.has(Role::grid)
            ? ""
            : "name an object @spawn where each kart starts, and ",
        settings_file_of(file_));
}

ImportedTrack Scene::finish(const CsvTable* rows) && {
    end_object();
    end_driveline();
    if (rows != nullptr) {
        add_layout_rows(*rows, frame_, settings_, course_);
    }
    ImportedTrack track{std::move(builder_).finish(), std::move(warnings_)};
    for (const auto& [name, rule] : settings_.rules) {
        if (!rule.used) {
            track.warnings.push_back(
                fmt::format("{}: no solid object has the material {}", rule.place, excerpt(name)));
        }
    }
    track.data.name = settings_.name;
    track.data.gravity = settings_.gravity;
    const std::string also = first_objection_.empty() ? "" : ". Also: " + first_objection_;
    try {
        if (const std::optional<Layout> layout = layout_of(course_, settings_.layout)) {
            track.data.layout = *layout;
            lay_out(std::move(course_), settings_.run_off, file_, track);
            return track;
        }
    } catch (const InputError& error) {
        throw InputError{error.what() + also};
    }
    throw NoCourse{no_course_message() + also, {std::move(track), frame_}};
}

}  // namespace kartstep::mesh
