#include "import/mesh/frame_survey.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "codec/error.hpp"
#include "codec/to_double.hpp"
#include "import/mesh/course.hpp"
#include "import/mesh/frame.hpp"
#include "import/mesh/ribbon.hpp"
#include "import/mesh_builder.hpp"
#include "import/placement.hpp"

namespace kartstep::mesh {

void FrameSurvey::begin_object(std::string_view name, const Transform* /*pose*/) {
    in_solid_ = !name.starts_with('@');
    in_driveline_ = !in_solid_ && role_named(name.substr(1)) == Role::driveline;
}

void FrameSurvey::add_triangle(const Face& face) {
    if (++triangles_ > triangles_max || driveline_.size() > strip_triangles_max) {
        throw InputError{"the mesh has too many triangles"};
    }
    if (in_driveline_) {
        driveline_.push_back(face);
    } else if (!in_solid_) {
        return;
    }
    const auto edge = [&](std::size_t corner, std::size_t axis) {
        return face[corner][axis % 3] - face[0][axis % 3];
    };
    for (std::size_t axis = 0; axis < 3; ++axis) {
        (in_driveline_ ? driveline_area_ : solid_area_)[axis] +=
            std::abs(edge(1, axis + 1) * edge(2, axis + 2) - edge(1, axis + 2) * edge(2, axis + 1));
        low_[axis] = std::min({low_[axis], face[0][axis], face[1][axis], face[2][axis]});
        high_[axis] = std::max({high_[axis], face[0][axis], face[1][axis], face[2][axis]});
    }
}

std::optional<bool> FrameSurvey::z_up() const {
    const auto& [x, y, z] = driveline_.empty() ? solid_area_ : driveline_area_;
    // Walls face two axes about equally, and the ground faces one.
    if (std::max(y, z) > 2 * std::max(x, std::min(y, z))) {
        return z > y;
    }
    return std::nullopt;
}

std::optional<double> FrameSurvey::road_width(bool z_up) const {
    if (driveline_.empty()) {
        return std::nullopt;
    }
    // Traced at a size that fixed point holds well, whatever the unit.
    double reach = 0;
    for (const Face& face : driveline_) {
        for (const auto& [x, y, z] : face) {
            reach = std::max({reach, std::abs(x), std::abs(y), std::abs(z)});
        }
    }
    const Frame frame{1000 / reach, z_up};
    const MeshBuilder builder{"the mesh"};
    std::vector<Corners> faces(driveline_.size());
    for (std::size_t i = 0; i < faces.size(); ++i) {
        std::ranges::transform(driveline_[i], faces[i].begin(), [&](const Position& corner) {
            return builder.point(frame.metres(corner), "@driveline");
        });
    }
    return to_double(median_width(trace_ribbon(std::move(faces), "@driveline").nodes)) / frame.scale;
}

double FrameSurvey::size() const {
    return std::max({high_[0] - low_[0], high_[1] - low_[1], high_[2] - low_[2], 0.0});
}

}  // namespace kartstep::mesh
