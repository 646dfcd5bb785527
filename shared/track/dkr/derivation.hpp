#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <vector>

#include "track/dkr/terrain.hpp"

namespace kartstep {
class Track;
}

namespace kartstep::dkr {

[[nodiscard]] constexpr Ground ground_of(const Material& material) {
    constexpr std::array<Ground, surface_names.size()> grounds{Ground::road, Ground::grass, Ground::sand,
                                                               Ground::snow};
    return material.zipper ? Ground::zipper : grounds[static_cast<std::size_t>(material.surface)];
}

/// A baked track as the game's triangles: the floors facing up, the walls facing both ways unless they
/// are kerbs, and the undersides of floors that have room beneath. Corners are rounded to whole units, and
/// what that collapses is left out. It stops short once `work` is over its limit.
[[nodiscard]] std::vector<TerrainTriangle> derive_triangles(const Track& track, Work& work);

/// A track's terrain, which is derived when a race first needs it. Any number of threads may ask.
class LazyTerrain {
public:
    LazyTerrain() = default;
    LazyTerrain(const LazyTerrain&) = delete;
    LazyTerrain& operator=(const LazyTerrain&) = delete;
    ~LazyTerrain() { delete derived_.load(); }

    /// Adds what deriving it takes to `work`, whether or not that was done before. Null if that passes the
    /// limit.
    [[nodiscard]] const Terrain* get(const Track& track, Work& work);

private:
    struct Derived {
        Terrain terrain;
        std::uint64_t work = 0;
    };

    std::atomic<const Derived*> derived_ = nullptr;
};

}  // namespace kartstep::dkr
