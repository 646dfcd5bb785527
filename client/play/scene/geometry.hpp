#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

namespace kartstep::play::scene {

using glm::mat4;
using glm::vec2;
using glm::vec3;
using glm::vec4;

inline constexpr float turn = 6.2831853F;  ///< Radians.
inline constexpr vec3 upward{0, 1, 0};

/// A colour from 0xRRGGBB.
[[nodiscard]] constexpr vec4 rgb(std::uint32_t hex, float alpha = 1) {
    const auto channel = [hex](int shift) { return static_cast<float>((hex >> shift) & 0xff) / 255; };
    return {channel(16), channel(8), channel(0), alpha};
}

/// Seen from above.
[[nodiscard]] constexpr vec2 flat(vec3 v) {
    return {v.x, v.z};
}
[[nodiscard]] constexpr vec3 level(vec3 v) {
    return {v.x, 0, v.z};
}

/// `v` at length 1, or `otherwise` if it has next to no length.
[[nodiscard]] vec3 unit(vec3 v, vec3 otherwise);

/// Places a model, whose nose is +Z and whose left is +X.
[[nodiscard]] mat4 placement(vec3 origin, vec3 forward = {0, 0, 1}, vec3 up = upward, float scale = 1);

/// From 0 to 1, evenly spread, and always the same for a seed.
[[nodiscard]] float scatter(std::uint32_t seed);

struct Vertex {
    vec3 position{};
    std::array<std::int8_t, 4> normal{};
    std::array<std::uint8_t, 4> colour{};  ///< Each pattern has its own use for the fourth channel,
    vec3 coordinates{};                    ///< and for these.
};
using Face = std::array<Vertex, 3>;

[[nodiscard]] std::array<std::uint8_t, 4> pack_colour(vec4 colour);

/// Flat shaded.
[[nodiscard]] Face make_face(const std::array<vec3, 3>& corners, vec4 colour);

/// A slice of a `Shape::hull`, across Z.
struct Rib {
    float z = 0;
    float half_width = 0;
    float bottom = 0;
    float top = 0;
};

/// A slice of a `Shape::tube`.
struct Ring {
    vec3 centre{};
    float radius = 0;
};

/// Builds low-polygon models. Every call adds faces, moved by `transform`.
struct Shape {
    std::vector<Face> faces;
    mat4 transform{1};

    void triangle(vec3 a, vec3 b, vec3 c, vec4 colour);
    void quad(vec3 a, vec3 b, vec3 c, vec3 d, vec4 colour);
    void box(vec3 centre, vec3 half_size, vec4 colour);
    /// A closed body with bevelled edges, symmetric about `x`.
    void hull(std::initializer_list<Rib> ribs, vec4 colour, float x = 0);
    /// A closed round body through at least two rings.
    void tube(std::initializer_list<Ring> rings, int sides, vec4 colour);
    void rod(vec3 from, vec3 to, float radius, vec4 colour, int sides = 5);
    void ball(vec3 centre, float radius, vec4 colour, int sides = 10);
};

}  // namespace kartstep::play::scene
