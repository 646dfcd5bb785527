#include "import/mesh/scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "codec/error.hpp"
#include "import/mesh/layout_file.hpp"
#include "import/mesh/no_course.hpp"
#include "import/mesh/ribbon.hpp"
#include "import/text_file.hpp"
#include "track/position_text.hpp"

namespace kartstep::mesh {
namespace {

constexpr std::size_t warnings_max = 100;

/// The middle of the bounding box.
Point middle_of(const std::vector<Corners>& faces) {
    Point low = faces.front().front();
    Point high = low;
    for (const Corners& corners : faces) {
        for (const Point corner : corners) {
            low = {std::min(low.x, corner.x), std::min(low.y, corner.y), std::min(low.z, corner.z)};
            high = {std::max(high.x, corner.x), std::max(high.y, corner.y), std::max(high.z, corner.z)};
        }
    }
    return Point::nearest(lerp(low.position(), high.position(), 0.5_fx));
}

}  // namespace

Scene::Scene(const std::string& file, Settings settings, Decimal scale)
    : file_{file}, settings_{std::move(settings)}, frame_{to_double(scale), settings_.z_up}, builder_{file} {}

void Scene::begin_object(std::string_view name, const Position* origin) {
    end_object();
    object_ = {.label = "object " + excerpt(name), .solid = !name.starts_with('@')};
    if (object_.solid) {
        return;
    }
    object_.role = role_named(name.substr(1));
    if (origin != nullptr) {
        object_.origin = *origin;
    }
    if (!object_.role && !lower_case(name.substr(0, 7)).starts_with("@ignore")) {
        warn(fmt::format("{} is left out: after @ comes ignore, {}", object_.label, role_list));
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
    if (object_.role) {
        if (++marker_triangles_ > marker_triangles_max) {
            throw InputError{file_, "its @ objects have more than 250,000 triangles"};
        }
        std::ranges::transform(metres, object_.faces.emplace_back().begin(),
                               [&](const Position& corner) { return builder_.point(corner, object_.label); });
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
        layout_.steeply_banked |= ribbon.steeply_banked;
        layout_.add_branch({std::move(ribbon.nodes), std::move(place)});
    } else if (!object_.faces.empty()) {
        layout_.add_marker({role, middle_of(object_.faces), std::move(place)});
    } else if (object_.origin) {
        layout_.add_marker(
            {role, builder_.point(frame_.metres(*object_.origin), object_.label), std::move(place)});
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
    const Vec3 end = ribbon.nodes.back().centre.position();
    // A small gap, such as a seam that was never merged, is closed with a straight line.
    if (!ribbon.closed && length(end - ribbon.nodes.front().centre.position()) > 20_fx) {
        throw InputError{place, "must go all the way round, but ends near " + position_text(end)};
    }
    layout_.steeply_banked |= ribbon.steeply_banked;
    layout_.driveline = {std::move(ribbon.nodes), std::move(place)};
}

ImportedTrack Scene::finish(const CsvTable* rows) && {
    end_object();
    end_driveline();
    if (rows != nullptr) {
        add_layout_rows(*rows, frame_, layout_);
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
    if (!layout_.driveline) {
        throw NoCourse{
            fmt::format("{}: has no driveline; name a strip of faces round the lap @driveline, or list its "
                        "points in {}.track.csv. A plot of the mesh shows their coordinates",
                        file_, std::filesystem::path{file_}.stem().string()),
            {std::move(track), frame_}};
    }
    lay_out(std::move(layout_), settings_.run_off, file_, track);
    return track;
}

}  // namespace kartstep::mesh
