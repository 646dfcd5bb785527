#pragma once

#include <optional>

#include "track/track.hpp"
#include "track/work.hpp"

// Moving things other than karts through a track. Points are first brought within the world.

namespace kartstep {

inline constexpr Fixed sweep_length_max = 12_fx;
inline constexpr Fixed sweep_radius_min = 0.1_fx;
inline constexpr Fixed sweep_radius_max = 1.4_fx;
inline constexpr Fixed ray_length_max = 500_fx;

struct SphereMove {
    Vec3 position;                    ///< Where it ended.
    std::optional<Vec2> wall_normal;  ///< A level unit vector out of the wall that stopped it.
    bool on_floor = false;
    bool under_ceiling = false;
    bool lost = false;  ///< It is on rescuing ground, or has left the world.
};

/// Moves a sphere, which slides over floors and under ceilings, and stops before a wall. Its centre passes
/// through nothing. The travel and the radius are clamped to the limits above.
[[nodiscard]] SphereMove sweep_sphere(const Track& track, Vec3 from, Vec3 travel, Fixed radius, Work& work);

/// Where the straight way first meets a floor or a wall, to within a centimetre. It looks no further than
/// `ray_length_max`.
[[nodiscard]] std::optional<Vec3> cast_ray(const Track& track, Vec3 from, Vec3 to, Work& work);

}  // namespace kartstep
