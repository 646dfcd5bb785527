#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "track/track.hpp"

// What must hold for any baked road with walls on both sides and no gaps. Each says what is wrong, or
// nothing.

namespace kartstep::test {

inline Facet facet_of(const TrackData& data, const Triangle& triangle) {
    return {{data.vertices[triangle.corners[0]], data.vertices[triangle.corners[1]],
             data.vertices[triangle.corners[2]]}};
}

/// Floor and walls must be one trough, wound one way, whose only open edges are the tops of the walls.
inline std::string find_leak(const TrackData& data) {
    std::set<std::pair<std::uint32_t, std::uint32_t>> edges;
    std::set<std::uint32_t> on_floor;
    for (const Triangle& triangle : data.triangles) {
        if (data.materials[triangle.material].name != "wall") {
            on_floor.insert(triangle.corners.begin(), triangle.corners.end());
            if (facet_of(data, triangle).area().y <= Fixed{}) {
                return "the floor is folded over at vertex " + std::to_string(triangle.corners[0]);
            }
        }
        for (std::size_t i = 0; i < 3; ++i) {
            if (!edges.emplace(triangle.corners[i], triangle.corners[(i + 1) % 3]).second) {
                return "two triangles overlap at vertex " + std::to_string(triangle.corners[i]);
            }
        }
    }
    for (const auto& [from, to] : edges) {
        if (!edges.contains({to, from}) && (on_floor.contains(from) || on_floor.contains(to))) {
            return "an edge is open at vertex " + std::to_string(from);
        }
    }
    return {};
}

/// From edge to edge, the road must have one floor, headroom and no wall. The backs of ramps do not count.
inline std::string find_obstacle(const Track& track) {
    const TrackData& data = track.data();
    for (std::size_t i = 0; i < data.loop.size(); ++i) {
        const Segment& segment = track.driveline().segments()[i];
        for (const Fixed rightward : {0.7_fx - data.loop[i].left, Fixed{}, data.loop[i].right - 0.7_fx}) {
            const Vec3 probe =
                segment.start + at_height(right_of(segment.gate) * rightward + segment.gate * 0.01_fx,
                                          0.5_fx + abs(rightward) * 0.4_fx);
            const Column column = track.floors().probe(probe);
            const Vec3 kart = at_height(flat(probe), column.floor + 0.75_fx);
            const auto touch = track.walls().deepest_touch(track.walls().near(probe), kart, 0.4_fx);
            const Fixed below = track.floors().probe(at_height(flat(probe), column.floor - 0.01_fx)).floor;
            const bool by_ramp = segment.slope < -0.15_fx;
            if (!by_ramp && (!column.has_floor() || column.ceiling - column.floor < 2.5_fx ||
                             column.floor - below < 2.5_fx ||
                             (touch && data.materials[touch->material].name == "wall"))) {
                return "node " + std::to_string(i) + " is obstructed " + to_string(rightward) +
                       " m to the right";
            }
        }
    }
    return {};
}

}  // namespace kartstep::test
