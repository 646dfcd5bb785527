#include "client/play/scene/track_plan.hpp"

#include <cmath>
#include <stdexcept>

namespace kartstep::play::scene {
namespace {

vec3 point_at(const float* points, std::size_t index) {
    return {points[3 * index], points[3 * index + 1], points[3 * index + 2]};
}

SurfaceClass class_of(std::int32_t surface) {
    switch (surface) {
        case KARTSTEP_SURFACE_GRASS:
            return SurfaceClass::grass;
        case KARTSTEP_SURFACE_SAND:
            return SurfaceClass::sand;
        case KARTSTEP_SURFACE_ICE:
            return SurfaceClass::ice;
        default:
            return SurfaceClass::road;
    }
}

}  // namespace

TrackPlan read_plan(const kartstep_track* track) {
    kartstep_mesh mesh{.size = sizeof mesh};
    kartstep_path lap{.size = sizeof lap};
    kartstep_track_info info{.size = sizeof info};
    kartstep_pose slot{.size = sizeof slot};
    if (kartstep_track_get_mesh(track, &mesh) != KARTSTEP_OK ||
        kartstep_track_get_info(track, &info) != KARTSTEP_OK ||
        kartstep_track_get_grid_slot(track, 0, &slot) != KARTSTEP_OK ||
        kartstep_track_get_path(track, 0, &lap) < 0) {
        throw std::runtime_error{kartstep_last_error()};
    }

    TrackPlan plan{.closed = lap.closed != 0,
                   .start_node = info.start_node,
                   .finish_node = info.finish_node,
                   .first_slot = placement(point_at(slot.position, 0) - upward * KARTSTEP_RIDE_HEIGHT,
                                           {std::sin(slot.heading), 0, std::cos(slot.heading)})};
    kartstep_material material{.size = sizeof material};
    for (std::uint32_t i = 0; kartstep_track_get_material(track, i, &material) == KARTSTEP_OK; ++i) {
        plan.materials.push_back(
            {material.name, class_of(material.surface), material.zipper != 0, material.rescue != 0});
    }
    for (std::size_t i = 0; i < mesh.vertex_count; ++i) {
        plan.vertices.push_back(point_at(mesh.vertices, i));
    }
    for (std::size_t i = 0; i < mesh.triangle_count; ++i) {
        const std::uint32_t* corners = mesh.indices + 3 * i;
        plan.triangles.push_back(
            {{corners[0], corners[1], corners[2]}, mesh.materials[i], mesh.walls[i] != 0});
    }
    for (std::size_t i = 0; i < lap.node_count; ++i) {
        const vec3 centre = point_at(lap.centres, i);
        plan.loop.push_back({centre, distance(centre, point_at(lap.left_edges, i)),
                             distance(centre, point_at(lap.right_edges, i))});
    }
    return plan;
}

}  // namespace kartstep::play::scene
