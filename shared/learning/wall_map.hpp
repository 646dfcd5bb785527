#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "learning/wall_lines.hpp"

namespace kartstep::learning {

/// A track's walls in a grid, for range finders. The track's own index answers only within a kart's reach,
/// and exactly, which for rays would cost many times a whole step.
class WallMap {
public:
    static constexpr float range_max = 50;  ///< Metres.

    static constexpr std::size_t ray_count = 8;
    using PerRay = std::array<float, ray_count>;

    /// Rays from one point.
    struct Fan {
        Flat origin;
        float ground = 0;  ///< The height at which they set out.
        PerRay x{};        ///< With `z`, a unit vector.
        PerRay z{};
        PerRay slope{};
    };

    explicit WallMap(const Track& track);

    /// Metres, seen from above, to the first wall that stands about level with each ray; at most `range_max`.
    [[nodiscard]] PerRay ranges(const Fan& fan) const;

    [[nodiscard]] std::span<const WallLine> lines() const { return lines_; }

private:
    /// Lines laid out so that vector instructions meet them together. Unused ones have no length.
    struct alignas(32) Bundle {
        static constexpr std::size_t size = 8;
        using Values = std::array<float, size>;

        Values start_x{};
        Values start_z{};
        Values span_x{};
        Values span_z{};
        Values ground{};
        Values spread{};  ///< Metres of height by which a ray may miss the ground, for each of range.
        Values side{};

        /// Shortens each of `ranges` to where the ray meets that line.
        void meet(const Fan& fan, std::size_t ray, Values& ranges) const;
    };

    class Paths;

    /// To the nearest of a cell's lines; at most `range_max`.
    [[nodiscard]] float range_in(std::size_t cell, const Fan& fan, std::size_t ray) const;

    void lay_out_grid();
    /// Calls `visit(cell)` for each cell that the line touches.
    void each_cell(const WallLine& line, const auto& visit) const;

    std::vector<WallLine> lines_;
    Flat corner_;          ///< The grid's lowest.
    float cell_size_ = 0;  ///< Metres.
    std::size_t columns_ = 0;
    std::size_t rows_ = 0;
    std::vector<std::uint32_t> first_bundles_;  ///< Of each cell, row by row, and then the end of the last.
    std::vector<std::uint8_t> has_lines_;       ///< Of each cell, again, so that more fit the cache.
    std::vector<Bundle> bundles_;
};

}  // namespace kartstep::learning
