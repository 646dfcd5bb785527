#include "track/track_data.hpp"

#include <algorithm>
#include <span>

#include "track/counts.hpp"

namespace kartstep {
namespace {

using Verdict = std::optional<Problem>;

Problem problem_with(std::string_view what, std::size_t index, std::string_view cause) {
    return {std::string{what} + ' ' + std::to_string(index) + ' ' + std::string{cause}};
}

constexpr std::string_view outside_world = "is more than 16 km from the origin along an axis";

bool in_world(Point point) {
    const Vec3 position = point.position();
    return std::max({abs(position.x), abs(position.y), abs(position.z)}) <= world_extent;
}

Verdict validate_counts(const TrackData& data) {
    std::size_t nodes = data.loop.size();
    for (const Branch& branch : data.branches) {
        nodes += branch.nodes.size();
    }
    const std::size_t nodes_min = data.layout == Layout::arena ? 0 : 3;
    return first_miscount("the track",
                          {
                              {"bytes in its name", data.name.size(), 0, name_bytes_max},
                              {"materials", data.materials.size(), 1, materials_max},
                              {"vertices", data.vertices.size(), 3, vertices_max},
                              {"triangles", data.triangles.size(), 1, triangles_max},
                              {"nodes in its main loop", data.loop.size(), nodes_min, driveline_nodes_max},
                              {"driveline nodes", nodes, nodes_min, driveline_nodes_max},
                              {"branches", data.branches.size(), 0, branches_max},
                              {"grid slots", data.grid.size(), 1, karts_max},
                              {"pickups", data.pickups.size(), 0, pickups_max},
                              {"checkpoints", data.checkpoints.size(), 0, checkpoints_max},
                              {"markers", data.markers.size(), 0, markers_max},
                          });
}

bool is_valid_friction(Decimal friction) {
    if (friction.digits < 0 || friction.exponent < -Decimal::exponent_max ||
        friction.exponent > Decimal::exponent_max) {
        return false;
    }
    const std::optional<Fixed> value = to_fixed(friction);
    return value && *value <= 10000000_fx;
}

Verdict validate_materials(const TrackData& data) {
    for (std::size_t i = 0; i < data.materials.size(); ++i) {
        const Material& material = data.materials[i];
        if (material.name.size() > name_bytes_max) {
            return problem_with("material", i, "has a name of more than 128 bytes");
        }
        if (static_cast<std::size_t>(material.surface) >= surface_names.size()) {
            return problem_with("material", i, "has an unknown surface");
        }
        if (!is_valid_friction(material.friction)) {
            return problem_with("material", i, "has a friction outside 0 to 10000000");
        }
        if (material.speed_factor < 0.05_fx || material.speed_factor > 2_fx) {
            return problem_with("material", i, "has a speed factor outside 0.05 to 2");
        }
    }
    return std::nullopt;
}

Verdict validate_mesh(const TrackData& data) {
    for (std::size_t i = 0; i < data.vertices.size(); ++i) {
        if (!in_world(data.vertices[i])) {
            return problem_with("vertex", i, outside_world);
        }
    }
    for (std::size_t i = 0; i < data.triangles.size(); ++i) {
        const Triangle& triangle = data.triangles[i];
        if (std::ranges::max(triangle.corners) >= data.vertices.size()) {
            return problem_with("triangle", i, "names a vertex that does not exist");
        }
        if (triangle.material >= data.materials.size()) {
            return problem_with("triangle", i, "names a material that does not exist");
        }
    }
    return std::nullopt;
}

/// Checks `nodes` as the way onward from `previous`.
Verdict validate_path(std::string_view what, Point previous, std::span<const DrivelineNode> nodes,
                      Fixed length_min) {
    Fixed total;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const Point point = nodes[i].centre;
        if (!in_world(point)) {
            return problem_with(what, i, outside_world);
        }
        const Fixed spacing = length(flat(point.position() - previous.position()));
        if (spacing < node_spacing_min) {
            return problem_with(what, i, "is within 5 cm of the node before it, seen from above");
        }
        total += length(point.position() - previous.position());
        if (total > lap_length_max) {
            return problem_with(what, i, "is more than 200 km along the driveline");
        }
        previous = point;
        const auto [least, most] = std::minmax({nodes[i].left, nodes[i].right, nodes[i].run_off});
        if (least < Fixed{} || most > node_width_max) {
            return problem_with(what, i, "has a width outside 0 to 500 m");
        }
    }
    if (total < length_min) {
        return Problem{"the lap is " + std::to_string(total.floor()) + " m long; it must be at least 30 m"};
    }
    return std::nullopt;
}

Verdict validate_layout(const TrackData& data) {
    if (static_cast<std::size_t>(data.layout) >= layout_names.size()) {
        return Problem{"the track is of an unknown kind"};
    }
    if (data.layout == Layout::arena &&
        !(data.loop.empty() && data.branches.empty() && data.checkpoints.empty())) {
        return Problem{"an arena has no driveline and no checkpoints"};
    }
    if (data.layout != Layout::sprint && (data.start_node != 0 || data.finish_node != 0)) {
        return Problem{"only a sprint has a start and a finish of its own"};
    }
    if (data.layout == Layout::sprint &&
        (data.start_node >= data.finish_node || data.finish_node >= data.loop.size() - 1)) {
        return Problem{"a sprint's finish must come after its start, and before the last node of its road"};
    }
    return std::nullopt;
}

Verdict validate_main_path(const TrackData& data) {
    const std::span<const DrivelineNode> loop = data.loop;
    if (data.layout == Layout::circuit) {
        return validate_path("driveline node", loop.back().centre, loop, lap_length_min);
    }
    // Its first node has none before it, so one is made up a metre away.
    Point before = loop.front().centre;
    before.x += (before.x < 0 ? 1 : -1) * Point::steps(1_fx);
    if (Verdict verdict = validate_path("driveline node", before, loop, {})) {
        return verdict;
    }
    return validate_path("driveline node", loop[data.start_node].centre,
                         loop.subspan(data.start_node + 1, data.finish_node - data.start_node),
                         lap_length_min);
}

Verdict validate_driveline(const TrackData& data) {
    const std::span<const DrivelineNode> loop = data.loop;
    if (Verdict verdict = loop.empty() ? std::nullopt : validate_main_path(data)) {
        return verdict;
    }
    const std::size_t finish = data.layout == Layout::sprint ? data.finish_node : loop.size();
    for (std::size_t i = 0; i < data.branches.size(); ++i) {
        const Branch& branch = data.branches[i];
        if (branch.from < data.start_node || branch.from >= branch.to || branch.to > finish ||
            branch.nodes.empty()) {
            return problem_with("branch", i,
                                "must lead through a node of its own to a later node of the lap");
        }
        std::vector<DrivelineNode> nodes = branch.nodes;
        nodes.push_back(loop[branch.to % loop.size()]);
        if (Verdict verdict =
                validate_path("branch " + std::to_string(i) + " node", loop[branch.from].centre, nodes, {})) {
            return verdict;
        }
    }
    return std::nullopt;
}

Verdict validate_furniture(const TrackData& data) {
    for (std::size_t i = 0; i < data.grid.size(); ++i) {
        if (!in_world(data.grid[i].ground)) {
            return problem_with("grid slot", i, outside_world);
        }
    }
    for (std::size_t i = 0; i < data.pickups.size(); ++i) {
        if (!in_world(data.pickups[i].ground)) {
            return problem_with("pickup", i, outside_world);
        }
        if (static_cast<std::size_t>(data.pickups[i].kind) >= pickup_names.size()) {
            return problem_with("pickup", i, "is of an unknown kind");
        }
    }
    for (std::size_t i = 0; i < data.checkpoints.size(); ++i) {
        if (!in_world(data.checkpoints[i])) {
            return problem_with("checkpoint", i, outside_world);
        }
    }
    for (std::size_t i = 0; i < data.markers.size(); ++i) {
        if (!in_world(data.markers[i].position)) {
            return problem_with("marker", i, outside_world);
        }
        if (data.markers[i].name.empty() || data.markers[i].name.size() > name_bytes_max) {
            return problem_with("marker", i, "must have a name of 1 to 128 bytes");
        }
    }
    if (data.gravity && (*data.gravity < 1_fx || *data.gravity > 200_fx)) {
        return Problem{"gravity is outside 1 to 200 m/s²"};
    }
    return std::nullopt;
}

}  // namespace

Material default_material(Surface surface) {
    // With the default friction-slip of 10^7 these give grips of 2, 1.5, 1 and 0.3.
    constexpr std::array<Decimal, surface_names.size()> frictions{{{2, -7}, {15, -8}, {1, -7}, {3, -8}}};
    const auto index = static_cast<std::size_t>(surface);
    return {.name = std::string{surface_names[index]}, .surface = surface, .friction = frictions[index]};
}

std::optional<Problem> validate(const TrackData& data) {
    for (const auto part : {validate_counts, validate_materials, validate_mesh, validate_layout,
                            validate_driveline, validate_furniture}) {
        if (Verdict verdict = part(data)) {
            return verdict;
        }
    }
    return std::nullopt;
}

}  // namespace kartstep
