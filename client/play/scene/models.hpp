#pragma once

#include <vector>

#include "client/play/scene/geometry.hpp"
#include "client/play/scene/scene.hpp"

// Karts stand on y = 0, with their noses toward +Z. All are drawn with `Pattern::paint`.

namespace kartstep::play::scene {

// A livery takes the colour of its kart or its kind.
inline constexpr vec4 livery = rgb(0xffffff, 0);
inline constexpr vec4 dark_livery = rgb(0x999999, 0);
inline constexpr vec4 rubber = rgb(0x25262b);
inline constexpr vec4 carbon = rgb(0x3a3d46);
inline constexpr vec4 steel = rgb(0xb8bec8);
inline constexpr vec4 ivory = rgb(0xf4f2ea);
inline constexpr vec4 visor = rgb(0x16263f);

/// A part that turns about its own X axis as the kart moves.
struct Limb {
    vec3 pivot{};
    float scale = 1;  ///< A wheel's radius.
    bool steers = false;
    float swing = 0;  ///< Radians to and fro, for an arm or a leg. A wheel has 0, and rolls.
};

struct KartModel {
    std::vector<Face> body;
    std::vector<Face> limb;  ///< One shape serves for all of them.
    std::vector<Limb> limbs;
    std::vector<Face> propeller;  ///< Round the origin. It spins about Z, at `hub`.
    vec3 hub{};
    std::vector<vec3> exhausts;
    float lean = 0;  ///< Radians that the body leans into a full turn.
};

[[nodiscard]] KartModel kart_model(KartShape shape);

/// The edges of a box round any kart, with a point at the front.
[[nodiscard]] std::vector<Face> outline_model();

}  // namespace kartstep::play::scene
