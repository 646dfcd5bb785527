#include "client/play/scene/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace kartstep::play::scene {
namespace {

using Outline = std::vector<vec3>;

/// Joins convex outlines with the same number of corners, and closes both ends.
void skin(Shape& shape, const std::vector<Outline>& outlines, vec4 colour) {
    const std::size_t corners = outlines.front().size();
    for (std::size_t i = 1; i < outlines.size(); ++i) {
        for (std::size_t corner = 0; corner < corners; ++corner) {
            const std::size_t next = (corner + 1) % corners;
            shape.quad(outlines[i - 1][corner], outlines[i - 1][next], outlines[i][next], outlines[i][corner],
                       colour);
        }
    }
    for (const Outline* end : {&outlines.front(), &outlines.back()}) {
        for (std::size_t corner = 2; corner < corners; ++corner) {
            shape.triangle(end->front(), (*end)[corner - 1], (*end)[corner], colour);
        }
    }
}

}  // namespace

vec3 unit(vec3 v, vec3 otherwise) {
    const float size = length(v);
    return size > 1e-6F ? v / size : otherwise;
}

mat4 placement(vec3 origin, vec3 forward, vec3 up, float scale) {
    const vec3 nose = unit(forward, {0, 0, 1});
    const vec3 left = unit(cross(up, nose), {1, 0, 0});
    return {vec4{left * scale, 0}, vec4{cross(nose, left) * scale, 0}, vec4{nose * scale, 0},
            vec4{origin, 1}};
}

float scatter(std::uint32_t seed) {
    for (int round = 0; round < 3; ++round) {
        seed = (seed ^ (seed >> 15)) * 0x9e3779b1U + 0x7f4a7c15U;
    }
    return static_cast<float>(seed >> 8) / (1 << 24);
}

std::array<std::uint8_t, 4> pack_colour(vec4 colour) {
    const auto byte = [](float share) {
        return static_cast<std::uint8_t>(std::clamp(share, 0.F, 1.F) * 255);
    };
    return {byte(colour.r), byte(colour.g), byte(colour.b), byte(colour.a)};
}

Face make_face(const std::array<vec3, 3>& corners, vec4 colour) {
    const vec3 normal = 127.F * unit(cross(corners[1] - corners[0], corners[2] - corners[0]), upward);
    const Vertex common{.normal = {static_cast<std::int8_t>(normal.x), static_cast<std::int8_t>(normal.y),
                                   static_cast<std::int8_t>(normal.z), 0},
                        .colour = pack_colour(colour)};
    Face face{common, common, common};
    for (std::size_t i = 0; i < face.size(); ++i) {
        face[i].position = corners[i];
    }
    return face;
}

void Shape::triangle(vec3 a, vec3 b, vec3 c, vec4 colour) {
    if (a != b && b != c && a != c) {
        faces.push_back(
            make_face({transform * vec4{a, 1}, transform * vec4{b, 1}, transform * vec4{c, 1}}, colour));
    }
}

void Shape::quad(vec3 a, vec3 b, vec3 c, vec3 d, vec4 colour) {
    triangle(a, b, c, colour);
    triangle(a, c, d, colour);
}

void Shape::box(vec3 centre, vec3 half_size, vec4 colour) {
    std::vector<Outline> ends;
    for (const float z : {-1.F, 1.F}) {
        ends.push_back({centre + half_size * vec3{-1, -1, z}, centre + half_size * vec3{1, -1, z},
                        centre + half_size * vec3{1, 1, z}, centre + half_size * vec3{-1, 1, z}});
    }
    skin(*this, ends, colour);
}

void Shape::hull(std::initializer_list<Rib> ribs, vec4 colour, float x) {
    std::vector<Outline> outlines;
    for (const auto& [z, half, bottom, top] : ribs) {
        const float bevel = std::min(half * 0.5F, (top - bottom) * 0.35F);
        outlines.push_back({{x - half + bevel, bottom, z},
                            {x + half - bevel, bottom, z},
                            {x + half, bottom + bevel, z},
                            {x + half, top - bevel, z},
                            {x + half - bevel, top, z},
                            {x - half + bevel, top, z},
                            {x - half, top - bevel, z},
                            {x - half, bottom + bevel, z}});
    }
    skin(*this, outlines, colour);
}

void Shape::tube(std::initializer_list<Ring> rings, int sides, vec4 colour) {
    const vec3 axis = unit((rings.end() - 1)->centre - rings.begin()->centre, upward);
    const vec3 across = unit(cross(axis, vec3{0, 0, 1}), {1, 0, 0});
    const vec3 over = cross(axis, across);
    std::vector<Outline> outlines;
    for (const Ring& ring : rings) {
        Outline& outline = outlines.emplace_back();
        for (int side = 0; side < sides; ++side) {
            const float angle = turn * (static_cast<float>(side) + 0.5F) / static_cast<float>(sides);
            outline.push_back(ring.centre +
                              ring.radius * (across * std::cos(angle) + over * std::sin(angle)));
        }
    }
    skin(*this, outlines, colour);
}

void Shape::rod(vec3 from, vec3 to, float radius, vec4 colour, int sides) {
    tube({{from, radius}, {to, radius}}, sides, colour);
}

void Shape::ball(vec3 centre, float radius, vec4 colour, int sides) {
    const auto ring = [&](float height) {
        return Ring{centre + upward * height * radius, radius * std::sqrt(1 - height * height)};
    };
    tube({ring(-0.92F), ring(-0.45F), ring(0.1F), ring(0.6F), ring(0.9F), ring(1)}, sides, colour);
}

}  // namespace kartstep::play::scene
