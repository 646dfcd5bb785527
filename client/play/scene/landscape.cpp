#include "client/play/scene/landscape.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "client/play/scene/face_tree.hpp"

namespace kartstep::play::scene {
namespace {

constexpr float horizon_distance = 3000;
constexpr float land_margin = 520;  ///< Metres of hills beyond the track.
constexpr float land_clearance = 0.3F;

enum class Climate : std::uint8_t { green, desert, snow };

Climate climate_of(const TrackPlan& plan) {
    std::array<std::size_t, 4> counts{};
    for (const PlanTriangle& triangle : plan.triangles) {
        ++counts[static_cast<std::size_t>(plan.materials[triangle.material].surface)];
    }
    const auto [road, grass, sand, ice] = counts;
    if (ice > std::max(grass, sand)) {
        return Climate::snow;
    }
    return sand > grass ? Climate::desert : Climate::green;
}

Look ground_look(Climate climate) {
    constexpr std::array looks{Look{Pattern::grass, rgb(0x62993f)}, Look{Pattern::sand, rgb(0xdcb070)},
                               Look{Pattern::sand, rgb(0xe6eef7)}};
    return looks[static_cast<std::size_t>(climate)];
}

/// Metres by which the ground under an arena is lowered, so that a hole in its floor looks like one.
float pit_depth(const TrackPlan& plan) {
    return plan.loop.empty() ? 10 : 0;
}

Box bounds_of(const TrackPlan& plan) {
    Box box;
    for (const vec3 vertex : plan.vertices) {
        box.add(vertex);
    }
    return box;
}

/// The points that the land and its plants follow: the road's nodes, or a sample of an arena's floor.
std::vector<vec3> anchors_of(const TrackPlan& plan) {
    constexpr std::size_t arena_anchors = 300;
    std::vector<vec3> anchors(plan.loop.size());
    std::ranges::transform(plan.loop, anchors.begin(), &PlanNode::centre);
    for (std::size_t i = 0; plan.loop.empty() && i < arena_anchors; ++i) {
        const auto [a, b, c] = plan.corners(plan.triangles[i * plan.triangles.size() / arena_anchors]);
        anchors.emplace_back(a.x, std::min({a.y, b.y, c.y}), a.z);
    }
    return anchors;
}

/// Smooth, from 0 to 1, with features one unit apart.
float rolling(vec2 at) {
    const vec2 corner = floor(at);
    const vec2 share = smoothstep(vec2{0}, vec2{1}, at - corner);
    const auto value = [&](int x, int z) {
        return scatter(static_cast<std::uint32_t>((static_cast<int>(corner.x) + x) * 7919 +
                                                  static_cast<int>(corner.y) + z));
    };
    return std::lerp(std::lerp(value(0, 0), value(1, 0), share.x),
                     std::lerp(value(0, 1), value(1, 1), share.x), share.y);
}

/// In tiles, because one huge face loses the precision that depth and texture need.
void add_level_ground(Layers& layers, const Box& bounds, float height, Look look) {
    constexpr int tiles = 24;
    const vec2 low = flat(bounds.low) - horizon_distance;
    const vec2 tile = (flat(bounds.high) + horizon_distance - low) / float{tiles};
    const auto corner = [&](int x, int z) {
        const vec2 at = low + tile * vec2{x, z};
        return vec3{at.x, height, at.y};
    };
    for (int z = 0; z < tiles; ++z) {
        for (int x = 0; x < tiles; ++x) {
            layers[look.pattern].push_back(
                make_face({corner(x, z), corner(x + 1, z), corner(x + 1, z + 1)}, look.colour));
            layers[look.pattern].push_back(
                make_face({corner(x, z), corner(x + 1, z + 1), corner(x, z + 1)}, look.colour));
        }
    }
}

/// A height field that meets the track from below and rises to hills away from it. Its cells are small
/// over the track and grow beyond it.
class Land {
public:
    struct Post {
        vec3 position{};
        bool by_track = false;  ///< Some of the track is over a cell that this post is a corner of.
    };

    Land(const TrackPlan& plan, const Box& bounds, float relief)
        : xs_{lines(bounds.low.x, bounds.high.x)}, zs_{lines(bounds.low.z, bounds.high.z)} {
        const std::vector<vec3> anchors = anchors_of(plan);
        const std::size_t stride = anchors.size() / 150 + 1;
        for (const float z : zs_) {
            for (const float x : xs_) {
                float weights = 0;
                float height = 0;
                float nearest = land_margin;
                for (std::size_t i = 0; i < anchors.size(); i += stride) {
                    const float away = distance(flat(anchors[i]), vec2{x, z}) + 1;
                    const float weight = 1 / (away * away * away * away);
                    weights += weight;
                    height += weight * anchors[i].y;
                    nearest = std::min(nearest, away);
                }
                const vec2 at{x, z};
                const float ridges = 0.7F * rolling(at / 150.F) + 0.3F * rolling(at / 55.F);
                height = height / weights - 0.5F +
                         glm::smoothstep(22.F, 80.F, nearest) * 9 * rolling(at / 45.F) +
                         glm::smoothstep(90.F, 380.F, nearest) * relief * ridges * ridges;
                const bool rim = x == xs_.front() || x == xs_.back() || z == zs_.front() || z == zs_.back();
                posts_.push_back({{x, rim ? bounds.low.y - 3 - pit_depth(plan) : height, z}});
            }
        }
        for (const PlanTriangle& triangle : plan.triangles) {
            keep_under(plan.corners(triangle), land_clearance + pit_depth(plan));
        }
    }

    [[nodiscard]] std::size_t columns() const { return xs_.size() - 1; }
    [[nodiscard]] std::size_t rows() const { return zs_.size() - 1; }
    [[nodiscard]] const Post& post(std::size_t x, std::size_t z) const { return posts_[z * xs_.size() + x]; }

    /// The lowest corner of the cell that holds a point.
    [[nodiscard]] Post lowest_near(vec3 point) const {
        Post lowest{.position = vec3{point.x, std::numeric_limits<float>::max(), point.z}};
        for (std::size_t corner = 0; corner < 4; ++corner) {
            const Post& next = post(cell(xs_, point.x) + corner % 2, cell(zs_, point.z) + corner / 2);
            lowest.position.y = std::min(lowest.position.y, next.position.y);
            lowest.by_track = lowest.by_track || next.by_track;
        }
        return lowest;
    }

private:
    static std::vector<float> lines(float low, float high) {
        const float step = std::max(7.F, (high - low) / 160);
        const auto step_at = [&](float at) {
            return step + std::min(0.2F * std::max({low - at, at - high, 0.F}), 26.F);
        };
        std::vector<float> result{low - land_margin};
        while (result.back() < high + land_margin) {
            result.push_back(result.back() + step_at(result.back()));
        }
        return result;
    }

    static std::size_t cell(const std::vector<float>& lines, float at) {
        return static_cast<std::size_t>(std::upper_bound(lines.begin() + 1, lines.end() - 1, at) -
                                        lines.begin()) -
               1;
    }

    void keep_under(const std::array<vec3, 3>& corners, float clearance) {
        const vec3 low = min(corners[0], min(corners[1], corners[2]));
        const vec3 high = max(corners[0], max(corners[1], corners[2]));
        for (std::size_t z = cell(zs_, low.z); z <= cell(zs_, high.z) + 1; ++z) {
            for (std::size_t x = cell(xs_, low.x); x <= cell(xs_, high.x) + 1; ++x) {
                Post& corner = posts_[z * xs_.size() + x];
                corner.position.y = std::min(corner.position.y, low.y - clearance);
                corner.by_track = true;
            }
        }
    }

    std::vector<float> xs_;
    std::vector<float> zs_;
    std::vector<Post> posts_;
};

void add_hills(Layers& layers, const Land& land, Climate climate) {
    constexpr std::array crags{rgb(0x557f45), rgb(0xbf7f4e), rgb(0x8794a8)};
    const Look look = ground_look(climate);
    const auto add = [&](const std::array<vec3, 3>& corners) {
        const float tilt =
            1 - std::abs(unit(cross(corners[1] - corners[0], corners[2] - corners[0]), upward).y);
        const vec4 colour =
            mix(look.colour, crags[static_cast<std::size_t>(climate)], glm::smoothstep(0.08F, 0.35F, tilt));
        layers[look.pattern].push_back(make_face(corners, colour));
    };
    for (std::size_t z = 0; z < land.rows(); ++z) {
        for (std::size_t x = 0; x < land.columns(); ++x) {
            add({land.post(x, z).position, land.post(x + 1, z).position, land.post(x + 1, z + 1).position});
            add({land.post(x, z).position, land.post(x + 1, z + 1).position, land.post(x, z + 1).position});
        }
    }
}

void add_plant(Shape& shape, Climate climate, float kind, float shade) {
    const auto at = [](float height) { return upward * height; };
    if (climate == Climate::desert && kind < 0.55F) {
        shape.tube({{at(-1), 2.2F}, {{0.2F, 1.2F, 0}, 1.9F}, {{0.5F, 2.2F, 0.3F}, 0.9F}}, 5,
                   mix(rgb(0xb9764a), rgb(0xd09a66), shade));
    } else if (climate == Climate::desert) {
        const vec4 green = mix(rgb(0x4c8a4a), rgb(0x6b9c4c), shade);
        shape.tube({{at(-1), 0.42F}, {at(4.6F), 0.42F}, {at(5), 0.15F}}, 5, green);
        shape.tube({{{0, 1.8F, 0}, 0.28F}, {{1.1F, 2.3F, 0}, 0.3F}, {{1.2F, 3.9F, 0}, 0.22F}}, 4, green);
        shape.tube({{{0, 1.3F, 0}, 0.28F}, {{-1.1F, 1.8F, 0}, 0.3F}, {{-1.2F, 3.1F, 0}, 0.22F}}, 4, green);
    } else if (climate == Climate::snow || kind < 0.5F) {
        const vec4 needles = mix(rgb(0x27633f), rgb(0x3d7d45), shade);
        shape.rod(at(-1), at(2), 0.3F, rgb(0x6b4a2e), 3);
        shape.tube({{at(1.6F), 2.5F}, {at(4.6F), 1}, {at(4.5F), 1.8F}, {at(7), 0.6F}}, 6, needles);
        shape.tube({{at(6.8F), 1.15F}, {at(9.6F), 0}}, 6, climate == Climate::snow ? rgb(0xeef4fa) : needles);
    } else {
        shape.rod(at(-1), at(3), 0.35F, rgb(0x6b4a2e), 3);
        shape.tube({{at(2.4F), 1.3F}, {at(3.9F), 2.8F}, {at(5.9F), 2.4F}, {at(7.2F), 0.9F}}, 6,
                   mix(rgb(0x3f8a35), rgb(0x8ab53f), shade));
    }
}

void add_plants(Shape& shape, const Land& land, const TrackPlan& plan, Climate climate) {
    const std::vector<vec3> anchors = anchors_of(plan);
    const std::uint32_t tries =
        std::min(static_cast<std::uint32_t>(anchors.size()) * (climate == Climate::desert ? 1U : 2U), 6000U);
    for (std::uint32_t plant = 0; plant < tries; ++plant) {
        const auto dice = [&](std::uint32_t which) { return scatter(plant * 8 + which); };
        const vec3 origin = anchors[plant * anchors.size() / tries];
        const vec3 way{std::sin(turn * dice(0)), 0, std::cos(turn * dice(0))};
        const Land::Post foot = land.lowest_near(origin + way * (22 + 110 * dice(1) * dice(1)));
        if (!foot.by_track && rolling(flat(foot.position) / 40.F) > 0.3F) {
            shape.transform = placement(foot.position, way, upward, 0.8F + 0.7F * dice(2));
            add_plant(shape, climate, dice(3), dice(4));
        }
    }
}

/// Under the road wherever it is well above the land, unless another stretch passes below.
void add_piers(Shape& shape, const Land& land, const TrackPlan& plan, Layers& layers) {
    std::vector<Face> floors;
    for (const Pattern pattern :
         {Pattern::road, Pattern::zipper, Pattern::ice, Pattern::grass, Pattern::sand}) {
        floors.insert(floors.end(), layers[pattern].begin(), layers[pattern].end());
    }
    const FaceTree tree{floors};
    const auto floor_between = [&](vec3 from, vec3 to) {
        std::optional<Hit> hit;
        tree.cast(from, to, hit);
        return hit;
    };
    for (std::size_t i = 0; i < plan.loop.size(); i += 4) {
        const PlanNode& node = plan.loop[i];
        for (const float across : {-node.left * 0.7F, node.right * 0.7F}) {
            const vec3 at = node.centre + cross(plan.heading(i), upward) * across;
            const std::optional<Hit> deck = floor_between(at + upward * 2.5F, at - upward * 2.5F);
            const vec3 foot = land.lowest_near(at).position;
            if (deck && deck->point.y > foot.y + 2.5F && !floor_between(deck->point - upward, foot)) {
                shape.rod(foot, deck->point - upward * 0.4F, 0.6F, rgb(0xb9b6ae), 6);
            }
        }
    }
}

}  // namespace

void add_landscape(Layers& layers, const TrackPlan& plan) {
    constexpr std::array<float, 3> reliefs{130, 110, 260};
    const Climate climate = climate_of(plan);
    const Box bounds = bounds_of(plan);
    const Land land{plan, bounds, reliefs[static_cast<std::size_t>(climate)]};

    Shape props;
    add_piers(props, land, plan, layers);
    add_plants(props, land, plan, climate);
    layers[Pattern::plain].insert(layers[Pattern::plain].end(), props.faces.begin(), props.faces.end());
    add_hills(layers, land, climate);
}

void add_plain(Layers& layers, const TrackPlan& plan) {
    const Box bounds = bounds_of(plan);
    const Look look =
        layers[Pattern::water].empty() ? ground_look(climate_of(plan)) : Look{Pattern::water, rgb(0x2478ad)};
    add_level_ground(layers, bounds, bounds.low.y - 1 - pit_depth(plan), look);
}

}  // namespace kartstep::play::scene
