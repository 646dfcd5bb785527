#include "client/play/scene/world.hpp"

#include <algorithm>
#include <cmath>

#include "client/play/scene/landscape.hpp"

namespace kartstep::play::scene {
namespace {

constexpr float chequer_size = 0.8F;

/// A sprint's start has plain stripes instead.
vec4 chequer(int column, int row, bool is_finish) {
    if (!is_finish) {
        return row == 1 ? rgb(0xf4f4f4) : rgb(0x22a84a);
    }
    return (column + row) % 2 == 0 ? rgb(0xf4f4f4) : rgb(0x1c1d22);
}

mat4 frame_at(const TrackPlan& plan, std::size_t node) {
    return placement(plan.loop[node].centre, plan.heading(node));
}

/// From x = -`right` to `left`, high enough for the camera to pass under.
void add_gantry(Shape& shape, float left, float right, bool is_finish) {
    constexpr float clearance = 6;
    constexpr int rows = 3;
    constexpr float top = clearance + rows * 0.6F;
    const float middle = (left - right) / 2;
    const float half = (left + right) / 2;
    for (const float x : {left, -right}) {
        shape.box({x, top / 2 - 1.5F, 0}, {0.3F, top / 2 + 2, 0.35F}, rgb(0xd8342c));
    }
    for (const float y : {clearance - 0.12F, top + 0.12F}) {
        shape.box({middle, y, 0}, {half, 0.12F, 0.3F}, rgb(0xd8342c));
    }
    const int columns = std::max(2, static_cast<int>(half / 0.3F));
    const float width = 2 * half / static_cast<float>(columns);
    for (int column = 0; column < columns; ++column) {
        for (int row = 0; row < rows; ++row) {
            const float x = width * static_cast<float>(column) - right;
            const float y = clearance + 0.6F * static_cast<float>(row);
            shape.quad({x, y, 0}, {x + width, y, 0}, {x + width, y + 0.6F, 0}, {x, y + 0.6F, 0},
                       chequer(column, row, is_finish));
        }
    }
}

}  // namespace

World::World(const TrackPlan& plan, Layers& layers)
    : start_{plan.loop.empty() ? plan.first_slot : frame_at(plan, plan.start_node)} {
    const bool ribbon = is_ribbon(plan);
    layers = track_faces(plan, ribbon);
    if (ribbon || (plan.loop.empty() && has_baked_materials(plan))) {
        add_landscape(layers, plan);
    }
    add_plain(layers, plan);
    for (std::size_t i = 0; i < world_patterns.size(); ++i) {
        trees_.emplace_back(layers[static_cast<Pattern>(i)]);
    }

    if (plan.loop.empty()) {
        return;
    }
    // The lines are fitted to the rest by casting rays.
    std::vector<Face>& plain = layers[Pattern::plain];
    Shape shape;
    add_line(shape, plan, plan.finish_node, ribbon);
    if (!plan.closed) {
        add_line(shape, plan, plan.start_node, ribbon);
    }
    plain.insert(plain.end(), shape.faces.begin(), shape.faces.end());
    trees_[static_cast<std::size_t>(Pattern::plain)] = FaceTree{plain};
}

void World::add_line(Shape& shape, const TrackPlan& plan, std::size_t index, bool ribbon) const {
    const PlanNode& node = plan.loop[index];
    const mat4 frame = frame_at(plan, index);
    const bool is_finish = index == plan.finish_node;
    const int columns = std::max(2, static_cast<int>((node.left + node.right) / chequer_size));
    const auto corner = [&](int column, int row) {
        const float x =
            std::lerp(-node.right, node.left, static_cast<float>(column) / static_cast<float>(columns));
        const vec3 at = frame * vec4{x, 0, chequer_size * static_cast<float>(row), 1};
        // A banked road's edges are above and below its centre.
        const float reach = 1.5F + 0.7F * std::abs(x);
        const std::optional<Hit> hit = cast(at + upward * std::min(reach, 3.F), at - upward * reach);
        return hit ? std::optional{hit->point + upward * 0.02F} : std::nullopt;
    };
    for (int column = 0; column < columns; ++column) {
        for (int row = 0; row < 3; ++row) {
            const auto a = corner(column, row);
            const auto b = corner(column + 1, row);
            const auto c = corner(column + 1, row + 1);
            const auto d = corner(column, row + 1);
            if (a && b && c && d && std::abs(a->y - c->y) + std::abs(b->y - d->y) < 2 * chequer_size) {
                shape.quad(*a, *b, *c, *d, chequer(column, row, is_finish));
            }
        }
    }

    // Karts would drive through the legs, so those stand behind the walls where there are any.
    const auto leg = [&](float side, float width) {
        const float reach = width + (ribbon ? 15.F : 4.F);
        const auto wall = cast(frame * vec4{0, 1, 0, 1}, frame * vec4{side * reach, 1, 0, 1});
        return std::max(wall ? wall->share * reach : width + 1, width) + 0.35F;
    };
    const float left = leg(1, node.left);
    const float right = leg(-1, node.right);
    shape.transform = frame;
    add_gantry(shape, left, right, is_finish);
    shape.transform = mat4{1};
}

std::optional<Hit> World::look(vec3 from, vec3 to) const {
    std::optional<Hit> nearest;
    for (const Pattern pattern : world_patterns) {
        if (pattern != Pattern::fence) {
            tree(pattern).cast(from, to, nearest);
        }
    }
    return nearest;
}

std::optional<Hit> World::cast(vec3 from, vec3 to) const {
    std::optional<Hit> nearest = look(from, to);
    tree(Pattern::fence).cast(from, to, nearest);
    return nearest;
}

std::optional<World::Ground> World::ground_below(vec3 point, float depth) const {
    std::optional<Hit> nearest;
    std::optional<Ground> ground;
    for (const Pattern pattern : world_patterns) {
        tree(pattern).cast(point, point - upward * depth, nearest);
        if (nearest && (!ground || nearest->point.y > ground->point.y)) {
            ground = {nearest->point, nearest->normal, pattern};
        }
    }
    return ground;
}

}  // namespace kartstep::play::scene
