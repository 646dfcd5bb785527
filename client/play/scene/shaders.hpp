#pragma once

#include "client/play/scene/gpu.hpp"
#include "client/play/scene/looks.hpp"

namespace kartstep::play::scene {

inline constexpr vec3 sunward{0.4767F, 0.7571F, 0.4467F};

/// Metres from the eye within which each shadow map counts.
inline constexpr float track_shadow_reach = 120;
inline constexpr float kart_shadow_reach = 42;

/// The shaders' `Frame` block.
struct FrameUniforms {
    mat4 view_projection{1};
    mat4 sky_rays{1};  ///< From the screen to a direction.
    mat4 to_track_shadows{1};
    mat4 to_kart_shadows{1};
    vec3 eye{};
    float time = 0;  ///< Seconds. Every animation repeats within `time_period`.
};
inline constexpr float time_period = 1000;

/// A program for each pattern, since a software renderer pays for both sides of every branch.
[[nodiscard]] Program surface_program(Pattern pattern);
[[nodiscard]] Program depth_program();
/// For one face whose corners are on the screen.
[[nodiscard]] Program sky_program();

}  // namespace kartstep::play::scene
