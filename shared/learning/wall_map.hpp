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

    struct Ray {
        Flat origin;
        Flat direction;    ///< Unit vector.
        float ground = 0;  ///< The height at which it sets out.
        float slope = 0;
    };

    explicit WallMap(const Track& track);

    /// Metres, seen from above, to the first wall that stands about level with the ray; at most `range_max`.
    [[nodiscard]] float range(const Ray& ray) const;

    [[nodiscard]] std::span<const WallLine> lines() const { return lines_; }

private:
    /// Lines laid out so that vector instructions meet them together. Unused ones have no length.
    struct Bundle {
        static constexpr std::size_t size = 4;
        using Values = std::array<float, size>;

        Values start_x{};
        Values start_z{};
        Values span_x{};
        Values span_z{};
        Values ground{};
        Values spread{};  ///< Metres of height by which a ray may miss the ground, for each of range.
        Values side{};

        /// Shortens each of `ranges` to where the ray meets that line.
        void meet(const Ray& ray, Values& ranges) const;
    };

    void lay_out_grid();
    /// Calls `visit(cell)` for each cell that the line touches.
    void each_cell(const WallLine& line, const auto& visit) const;

    std::vector<WallLine> lines_;
    Flat corner_;          ///< The grid's lowest.
    float cell_size_ = 0;  ///< Metres.
    std::size_t columns_ = 0;
    std::size_t rows_ = 0;
    std::vector<std::uint32_t> first_bundles_;  ///< Of each cell, row by row, and then the end of the last.
    std::vector<Bundle> bundles_;
};

}  // namespace kartstep::learning
