#include "client/play/scene/track_faces.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "client/play/scene/face_tree.hpp"

namespace kartstep::play::scene {
namespace {

constexpr float barrier_height = 1.1F;  ///< A ribbon's walls are fence above this,
constexpr float barrier_depth = 1.2F;   ///< and reach this far below the road, into the landscape.

struct RoadPlace {
    float along = 0;
    float across = 0;  ///< Positive to the right.
    float left = 0;    ///< The road's widths there.
    float right = 0;
    float curvature = 0;  ///< Radians a metre.
};

/// Measures points against the driveline. Consecutive triangles mostly lie together, so each search
/// starts where the last one ended.
class RoadRuler {
public:
    explicit RoadRuler(const TrackPlan& plan) : loop_{plan.loop}, closed_{plan.closed} {
        for (std::size_t i = 0; i < loop_.size(); ++i) {
            headings_.push_back(plan.heading(i));
            distances_.push_back(distances_.back() + distance(loop_[i].centre, loop_[next(i)].centre));
        }
    }

    /// Starts the next search from the nearest node of all.
    void seek(vec3 point) {
        const auto nearest = std::ranges::min_element(
            loop_, {}, [&](const PlanNode& node) { return dot(node.centre - point, node.centre - point); });
        node_ = static_cast<std::size_t>(nearest - loop_.begin());
        node_ -= !closed_ && node_ + 1 == loop_.size() ? 1U : 0U;
    }

    [[nodiscard]] std::array<RoadPlace, 3> measure(const std::array<vec3, 3>& corners) {
        std::array places{measure(corners[0]), measure(corners[1]), measure(corners[2])};
        if (!closed_) {
            return places;
        }
        // A triangle on the finish line must not span the whole lap.
        const float lap = distances_.back();
        for (RoadPlace& place : places) {
            place.along -= lap * std::round((place.along - places[0].along) / lap);
        }
        return places;
    }

private:
    [[nodiscard]] std::size_t next(std::size_t i) const { return (i + 1) % loop_.size(); }

    RoadPlace measure(vec3 point) {
        if (loop_.empty()) {
            return {.along = point.z, .across = point.x};
        }
        constexpr int steps_max = 64;
        const auto past = [&](std::size_t i) { return dot(point - loop_[i].centre, headings_[i]); };
        for (int step = 0; step < steps_max && (closed_ || node_ > 0) && past(node_) < 0; ++step) {
            node_ = (node_ + loop_.size() - 1) % loop_.size();
        }
        for (int step = 0; step < steps_max && (closed_ || node_ + 2 < loop_.size()) && past(next(node_)) > 0;
             ++step) {
            node_ = next(node_);
        }
        const std::size_t to = next(node_);
        const float share = std::clamp(past(node_) / std::max(past(node_) - past(to), 1e-4F), 0.F, 1.F);
        const vec3 heading = unit(mix(headings_[node_], headings_[to], share), headings_[to]);
        const float span = distances_[node_ + 1] - distances_[node_];
        return {
            .along = distances_[node_] + span * share,
            .across = dot(point - mix(loop_[node_].centre, loop_[to].centre, share), cross(heading, upward)),
            .left = std::lerp(loop_[node_].left, loop_[to].left, share),
            .right = std::lerp(loop_[node_].right, loop_[to].right, share),
            .curvature = distance(headings_[node_], headings_[to]) / std::max(span, 0.01F)};
    }

    const std::vector<PlanNode>& loop_;
    bool closed_;
    std::vector<vec3> headings_;
    std::vector<float> distances_{0};  ///< To each node, and then round the lap.
    std::size_t node_ = 0;
};

/// The baker makes each stretch of wall from two triangles. The one with both feet stands for the pair;
/// the other has only one, and is skipped.
void add_fenced_wall(Layers& layers, const std::array<vec3, 3>& corners,
                     const std::array<RoadPlace, 3>& places) {
    if (flat(corners[1]) != flat(corners[2])) {
        return;
    }
    const float height = corners[2].y - corners[1].y;
    const auto add_band = [&](Pattern pattern, float bottom, float top) {
        const auto add = [&](std::array<std::size_t, 3> feet, std::array<float, 3> heights) {
            std::array<vec3, 3> points{};
            for (std::size_t i = 0; i < 3; ++i) {
                points[i] = corners[feet[i]] + upward * heights[i];
            }
            Face& face = layers[pattern].emplace_back(make_face(points, vec4{1}));
            for (std::size_t i = 0; i < 3; ++i) {
                face[i].coordinates = {places[feet[i]].along, heights[i], height - heights[i]};
            }
        };
        add({0, 1, 1}, {bottom, bottom, top});
        add({0, 1, 0}, {bottom, top, top});
    };
    add_band(Pattern::barrier, -barrier_depth, std::min(height, barrier_height));
    if (height > barrier_height) {
        add_band(Pattern::fence, barrier_height, height);
    }
}

/// Whether a triangle stands across an end of a sprint's road.
bool is_end_wall(const TrackPlan& plan, const std::array<vec3, 3>& corners) {
    const auto stands_at = [&](std::size_t node) {
        return std::ranges::all_of(corners, [&](vec3 corner) {
            const vec3 offset = corner - plan.loop[node].centre;
            return std::abs(dot(offset, plan.heading(node))) < 0.1F;
        });
    };
    return !plan.closed && (stands_at(0) || stands_at(plan.loop.size() - 1));
}

/// Measures each zipper's faces from the middle of its own pad, so that its arrows are centred.
void centre_zippers(std::vector<Face>& faces) {
    const auto box_of = [](const Face& face) {
        Box box;
        for (const Vertex& vertex : face) {
            box.add(vertex.coordinates);
        }
        return box;
    };
    for (auto first = faces.begin(); first != faces.end();) {
        Box pad = box_of(*first);
        const auto last = std::find_if(first + 1, faces.end(), [&](const Face& face) {
            const Box box = box_of(face);
            const vec3 gap = max(box.low - pad.high, pad.low - box.high);
            if (std::max(gap.x, gap.y) > 0.5F) {
                return true;
            }
            pad.add(box.low);
            pad.add(box.high);
            return false;
        });
        for (; first != last; ++first) {
            for (Vertex& vertex : *first) {
                vertex.coordinates.y -= (pad.low.y + pad.high.y) / 2;
            }
        }
    }
}

/// Lines each hole in an arena's floor with warning stripes, since the land below looks like more floor.
void mark_holes(Layers& layers, const TrackPlan& plan) {
    constexpr float lip_width = 0.8F;
    constexpr float shaft_depth = 10;
    std::vector<Face> faces;
    faces.reserve(plan.triangles.size());
    for (const PlanTriangle& triangle : plan.triangles) {
        faces.push_back(make_face(plan.corners(triangle), vec4{1}));
    }
    const FaceTree tree{faces};
    Shape marks;
    for (const PlanTriangle& triangle : plan.triangles) {
        const std::array<vec3, 3> corners = plan.corners(triangle);
        for (std::size_t edge = 0; edge < corners.size() && !triangle.wall; ++edge) {
            const vec3 from = corners[edge];
            const vec3 to = corners[(edge + 1) % 3];
            const vec3 along = unit(to - from, {1, 0, 0});
            const vec3 to_apex = corners[(edge + 2) % 3] - from;
            const vec3 inward = unit(to_apex - along * dot(to_apex, along), {0, 0, 1});
            const vec3 above = (from + to) / 2.F + upward * 0.5F;
            const vec3 beyond = above - inward * 0.3F;
            std::optional<Hit> wall_or_floor;
            tree.cast(above + inward * 0.3F, beyond, wall_or_floor);
            tree.cast(beyond, beyond - upward * shaft_depth, wall_or_floor);
            if (!wall_or_floor) {
                const vec3 lift = upward * 0.04F;
                const vec3 lip = inward * lip_width + lift;
                marks.quad(from + lift, to + lift, to + lip, from + lip, vec4{1});
                marks.quad(from + lift, to + lift, to - upward * shaft_depth, from - upward * shaft_depth,
                           vec4{1});
            }
        }
    }
    layers[Pattern::hazard].insert(layers[Pattern::hazard].end(), marks.faces.begin(), marks.faces.end());
}

/// Fences an arena that has no scenery of its own, and paints what stands in it, which would be lost against
/// the floor. Returns the triangles that are left.
std::vector<PlanTriangle> dress_arena(Layers& layers, const TrackPlan& plan) {
    constexpr float rim_height_min = 6;
    std::vector<PlanTriangle> floors;
    std::vector<bool> on_obstacle(plan.vertices.size());
    for (const PlanTriangle& triangle : plan.triangles) {
        if (!triangle.wall) {
            floors.push_back(triangle);
            continue;
        }
        std::array<vec3, 3> corners = plan.corners(triangle);
        std::ranges::sort(corners, {}, [](vec3 corner) { return corner.y; });
        const float lower = corners[1].y - corners[0].y;
        const float upper = corners[2].y - corners[1].y;
        // The rim is upright rectangles, and the half with both feet stands for each.
        const bool upright = flat(corners[0]) == flat(corners[1]) || flat(corners[0]) == flat(corners[2]) ||
                             flat(corners[1]) == flat(corners[2]);
        if (!upright || std::max(lower, upper) < rim_height_min || std::min(lower, upper) > 0.01F) {
            layers[Pattern::plain].push_back(make_face(corners, rgb(0xd8342c)));
            for (const std::uint32_t corner : triangle.corners) {
                on_obstacle[corner] = true;
            }
        } else if (upper > lower) {
            if (flat(corners[0]) == flat(corners[2])) {
                std::swap(corners[0], corners[1]);
            }
            add_fenced_wall(layers, corners, {RoadPlace{}, RoadPlace{.along = 8}, RoadPlace{}});
        }
    }
    std::erase_if(floors, [&](const PlanTriangle& triangle) {
        const bool is_top = !plan.materials[triangle.material].rescue &&
                            std::ranges::all_of(triangle.corners, [&](std::uint32_t corner) -> bool {
                                return on_obstacle[corner];
                            });
        if (is_top) {
            layers[Pattern::rough].push_back(make_face(plan.corners(triangle), rgb(0xf0b830)));
        }
        return is_top;
    });
    mark_holes(layers, plan);
    return floors;
}

}  // namespace

bool has_baked_materials(const TrackPlan& plan) {
    const auto baked = [](const Material& material) {
        constexpr std::array<std::string_view, 5> names{"road", "grass", "sand", "ice", "wall"};
        return material.zipper || std::ranges::find(names, material.name) != names.end();
    };
    return std::ranges::all_of(plan.materials, baked);
}

bool is_ribbon(const TrackPlan& plan) {
    if (plan.loop.empty() || !has_baked_materials(plan) || plan.triangles.size() < 2 * plan.loop.size()) {
        return false;
    }
    // A modelled track may use the same names, but its vertices do not sit abreast of the driveline's nodes.
    const auto abreast = [&](std::size_t node, vec3 vertex) {
        return std::abs(dot(vertex - plan.loop[node].centre, plan.heading(node))) <
               0.05F + 0.15F * distance(vertex, plan.loop[node].centre);
    };
    std::size_t node = 0;
    for (const vec3 vertex : plan.vertices) {
        if (node + 1 < plan.loop.size() && abreast(node + 1, vertex)) {
            ++node;
        }
    }
    const auto upright_if_wall = [&](const PlanTriangle& triangle) {
        const auto [a, b, top] = plan.corners(triangle);
        return plan.materials[triangle.material].name != "wall" || flat(top) == flat(a) ||
               flat(top) == flat(b) || is_end_wall(plan, {a, b, top});
    };
    return node + 1 == plan.loop.size() && std::ranges::all_of(plan.triangles, upright_if_wall);
}

Layers track_faces(const TrackPlan& plan, bool ribbon) {
    std::vector<std::optional<MaterialLooks>> looks;
    looks.reserve(plan.materials.size());
    for (const Material& material : plan.materials) {
        looks.push_back(looks_of(material));
    }

    Layers layers;
    RoadRuler ruler{plan};
    std::optional<vec3> last_sought;
    const bool bare_arena = plan.loop.empty() && has_baked_materials(plan);
    const std::vector<PlanTriangle> triangles = bare_arena ? dress_arena(layers, plan) : plan.triangles;
    for (const PlanTriangle& triangle : triangles) {
        const std::optional<MaterialLooks>& both = looks[triangle.material];
        if (!both) {
            continue;
        }
        const std::array<vec3, 3> corners = plan.corners(triangle);
        const std::string& name = plan.materials[triangle.material].name;
        Look look = triangle.wall ? both->wall : both->floor;
        if (ribbon ? triangle.wall && is_end_wall(plan, corners) : look.pattern != Pattern::zipper) {
            layers[look.pattern].push_back(make_face(corners, look.colour));
            continue;
        }
        if (!ribbon && (!last_sought || distance(*last_sought, corners[0]) > 8)) {
            ruler.seek(corners[0]);
            last_sought = corners[0];
        }

        const std::array<RoadPlace, 3> places = ruler.measure(corners);
        if (ribbon && name == "wall") {
            add_fenced_wall(layers, corners, places);
            continue;
        }
        if (ribbon && name == "road") {
            look.pattern = Pattern::road;
        }
        Face& face = layers[look.pattern].emplace_back(make_face(corners, look.colour));
        for (std::size_t i = 0; i < face.size(); ++i) {
            const RoadPlace& place = places[i];
            if (look.pattern == Pattern::road) {
                constexpr float kerb_radius_max = 150;
                face[i].coordinates = {place.along, place.left + place.across, place.right - place.across};
                face[i].colour = pack_colour({vec3{look.colour}, place.curvature * kerb_radius_max / 2});
            } else {
                face[i].coordinates = {place.along, place.across, 0};
            }
        }
    }
    centre_zippers(layers[Pattern::zipper]);
    return layers;
}

}  // namespace kartstep::play::scene
