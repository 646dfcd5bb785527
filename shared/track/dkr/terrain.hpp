#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "math/soft_float.hpp"
#include "track/dkr/wide_tree.hpp"
#include "track/facet.hpp"
#include "track/work.hpp"

// Diddy Kong Racing's collision of wheels with triangles, bit for bit. Lengths are in the game's units.

namespace kartstep::dkr {

/// Our scale: the game defines no metre.
inline constexpr int units_per_metre = 24;

/// In order of rank: a wheel that meets two keeps the later.
enum class Ground : std::uint8_t { road, grass, sand, zipper, stone, snow };
inline constexpr std::array<std::string_view, 6> ground_names{"road",   "grass", "sand",
                                                              "zipper", "stone", "snow"};

/// Solid from the side on which its corners run anticlockwise.
struct TerrainTriangle {
    Facet facet;  ///< Its corners are in whole units, not in the steps of a track's `Point`.
    Ground ground = Ground::road;
};

/// What a wheel stands on.
struct Footing {
    Ground ground = Ground::road;
    std::uint16_t material = 0;  ///< The track's.
};

struct Collision {
    std::array<std::optional<Footing>, 4> footings;
    std::optional<Float3> wall_normal;  ///< Of the last wall that any wheel met.
};

class Terrain {
public:
    /// Units from the origin along each axis within which corners must lie. Every baked track does.
    static constexpr std::int32_t extent = 1 << 19;
    static_assert((world_extent * units_per_metre).floor() < extent);

    /// A triangle is discarded for a tick if its box is further than this, plus the largest radius, from the
    /// box round the wheels' moves.
    static constexpr std::int32_t discard_margin = 20;

    Terrain() = default;

    /// Triangles must pass `has_plane`, and their order matters. Empty if `work` passes its limit.
    [[nodiscard]] static std::optional<Terrain> build(std::span<const TerrainTriangle> triangles, Work& work);

    /// False if the corners are in line, exactly or as the game's arithmetic sees them.
    [[nodiscard]] static bool has_plane(const Corners& corners);

    /// Moves each of the `targets` out of what a sphere meets on the way there from its origin.
    [[nodiscard]] Collision collide(const std::array<Float3, 4>& origins, std::array<Float3, 4>& targets,
                                    const std::array<Float32, 4>& radii, Work& work) const;

    [[nodiscard]] std::size_t size() const { return facets_.size(); }
    [[nodiscard]] TerrainTriangle triangle(std::size_t index) const {
        return {facets_[index], grounds_[index]};
    }
    void set_ground(std::size_t index, Ground ground) { grounds_[index] = ground; }

private:
    class Collider;
    class Sieve;

    /// A unit normal and an offset, as bit patterns, which take half the memory.
    struct Plane {
        std::array<std::uint32_t, 4> bits{};

        [[nodiscard]] static Plane of(const Float3& normal, Float32 offset);
        /// Empty if the points are in line.
        [[nodiscard]] static std::optional<Plane> through(const Float3& first, const Float3& second,
                                                          const Float3& third);

        [[nodiscard]] Float3 normal() const {
            return {float32_from_bits(bits[0]), float32_from_bits(bits[1]), float32_from_bits(bits[2])};
        }
        [[nodiscard]] Float32 offset() const { return float32_from_bits(bits[3]); }
        [[nodiscard]] Float32 height(const Float3& point) const { return dot(point, normal()) + offset(); }
    };

    /// A plane in fixed point, which settles most questions without any of the game's roundings.
    struct RoughPlane {
        static constexpr int normal_bits = 30;
        static constexpr int length_bits = 8;

        std::array<std::int32_t, 3> normal{};
        std::int32_t offset = 0;
    };

    /// A triangle's own plane, and then the fence on each edge.
    template <class AnyPlane>
    using Planes = std::array<AnyPlane, 4>;

    void make_fences();

    std::vector<Facet> facets_;
    std::vector<Ground> grounds_;
    std::vector<Planes<Plane>> planes_;
    std::vector<Planes<RoughPlane>> rough_planes_;
    WideTree tree_;
};

}  // namespace kartstep::dkr
