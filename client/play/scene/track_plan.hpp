#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <kartstep.h>

#include "client/play/scene/looks.hpp"

namespace kartstep::play::scene {

struct PlanTriangle {
    std::array<std::uint32_t, 3> corners{};
    std::uint16_t material = 0;
    bool wall = false;
};

struct PlanNode {
    vec3 centre{};
    float left = 0;  ///< Metres of road, seen from above.
    float right = 0;
};

/// What the view needs of a track.
struct TrackPlan {
    std::vector<Material> materials;
    std::vector<vec3> vertices;
    std::vector<PlanTriangle> triangles;
    std::vector<PlanNode> loop;  ///< The main path. An arena has none.
    bool closed = true;
    std::size_t start_node = 0;
    std::size_t finish_node = 0;
    mat4 first_slot{1};  ///< On the ground under pole position, or an arena's first spawn point.

    [[nodiscard]] std::array<vec3, 3> corners(const PlanTriangle& triangle) const {
        return {vertices[triangle.corners[0]], vertices[triangle.corners[1]], vertices[triangle.corners[2]]};
    }
    /// The level direction of the race at a node.
    [[nodiscard]] vec3 heading(std::size_t node) const {
        const auto way = [&](std::size_t from) {
            return unit(level(loop[(from + 1) % loop.size()].centre - loop[from % loop.size()].centre),
                        {0, 0, 1});
        };
        if (!closed && (node == 0 || node + 1 == loop.size())) {
            return way(node == 0 ? 0 : node - 1);
        }
        return unit(way(node + loop.size() - 1) + way(node), way(node));
    }
};

[[nodiscard]] TrackPlan read_plan(const kartstep_track* track);

}  // namespace kartstep::play::scene
