#include "learning/wall_map.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "learning/wide_vectors.hpp"

namespace kartstep::learning {
namespace {

/// Metres that the ground at a wall's foot may be over or under a ray.
constexpr float height_tolerance = 3;
/// And this much more for each metre of range, for banks and crests, unless there are storeys to tell apart.
constexpr float height_spread = 0.4F;

/// A ray passes through no more cells than this.
constexpr std::size_t path_cells = 16;
/// So cells are this many metres wide, for a diagonal ray's sake, or as much wider as keeps to the next two
/// limits.
constexpr float cell_size_min = WallMap::range_max * 1.42F / (path_cells - 2);
constexpr float cells_max = 1 << 22;
constexpr float crossings_max = 1 << 22;  ///< Of lines from cell to cell.

constexpr WallMap::PerRay out_of_range = [] {
    WallMap::PerRay ranges{};
    ranges.fill(WallMap::range_max);
    return ranges;
}();

}  // namespace

void WallMap::each_cell(const WallLine& line, const auto& visit) const {
    // In cells. It covers rounding, in these sums and in a ray's.
    constexpr float margin = 0.01F;
    Flat from = (line.start - corner_) * (1 / cell_size_);
    Flat to = from + line.span * (1 / cell_size_);
    if (to.z < from.z) {
        std::swap(from, to);
    }
    const auto cell = [](float at) { return static_cast<std::size_t>(at); };
    const float x_per_z = (to.x - from.x) / std::max(to.z - from.z, 1e-9F);
    for (std::size_t row = cell(from.z - margin); row <= cell(to.z + margin); ++row) {
        const float low = static_cast<float>(row) - margin;
        const float high = low + 1 + 2 * margin;
        const float first = low <= from.z ? from.x : from.x + (std::min(low, to.z) - from.z) * x_per_z;
        const float last = high >= to.z ? to.x : from.x + (std::max(high, from.z) - from.z) * x_per_z;
        const std::size_t end = cell(std::max(first, last) + margin);
        for (std::size_t column = cell(std::min(first, last) - margin); column <= end; ++column) {
            visit(row * columns_ + column);
        }
    }
}

WallMap::WallMap(const Track& track) : lines_{wall_lines(track)} {
    if (lines_.empty()) {
        return;
    }
    lay_out_grid();
    std::vector<std::uint32_t> counts(columns_ * rows_);
    for (const WallLine& line : lines_) {
        each_cell(line, [&](std::size_t cell) { ++counts[cell]; });
    }
    first_bundles_.push_back(0);
    for (const std::uint32_t count : counts) {
        has_lines_.push_back(count != 0 ? 1 : 0);
        first_bundles_.push_back(first_bundles_.back() +
                                 static_cast<std::uint32_t>((count + Bundle::size - 1) / Bundle::size));
    }
    bundles_.resize(first_bundles_.back());
    for (const WallLine& line : lines_) {
        each_cell(line, [&](std::size_t cell) {
            const std::size_t index = --counts[cell];
            Bundle& bundle = bundles_[first_bundles_[cell] + index / Bundle::size];
            const std::size_t lane = index % Bundle::size;
            bundle.start_x[lane] = line.start.x;
            bundle.start_z[lane] = line.start.z;
            bundle.span_x[lane] = line.span.x;
            bundle.span_z[lane] = line.span.z;
            bundle.ground[lane] = line.ground;
            bundle.spread[lane] = line.has_storeys ? 0 : height_spread;
            bundle.side[lane] = line.side;
        });
    }
}

void WallMap::lay_out_grid() {
    Flat low = lines_[0].start;
    Flat high = low;
    double metres = 0;
    for (const WallLine& line : lines_) {
        metres += std::abs(line.span.x) + std::abs(line.span.z);
        for (const Flat end : {line.start, line.start + line.span}) {
            low = {std::min(low.x, end.x), std::min(low.z, end.z)};
            high = {std::max(high.x, end.x), std::max(high.z, end.z)};
        }
    }
    const Flat extent = high - low;
    cell_size_ = std::max({cell_size_min, std::sqrt(extent.x * extent.z / cells_max),
                           static_cast<float>(metres) / crossings_max});
    // With this border, the path of no ray that can reach a wall leaves the grid.
    const float border = range_max + (path_cells + 2) * cell_size_;
    corner_ = low - Flat{border, border};
    columns_ = static_cast<std::size_t>((extent.x + 2 * border) / cell_size_) + 1;
    rows_ = static_cast<std::size_t>((extent.z + 2 * border) / cell_size_) + 1;
}

inline void WallMap::Bundle::meet(const Fan& fan, std::size_t ray, Values& ranges) const {
    const auto bit = [](bool condition) { return static_cast<unsigned>(condition); };
    // Without branches, the loop becomes vector instructions.
    for (std::size_t lane = 0; lane < size; ++lane) {
        const float x = start_x[lane] - fan.origin.x;
        const float z = start_z[lane] - fan.origin.z;
        const float to_the_left = z * span_x[lane] - x * span_z[lane];
        // For a line that is parallel or unused, what follows is infinite or NaN and fails the tests.
        const float inverse = 1 / (fan.z[ray] * span_x[lane] - fan.x[ray] * span_z[lane]);
        const float range = to_the_left * inverse;
        const float share = (fan.x[ray] * z - fan.z[ray] * x) * inverse;
        const float miss = std::abs(ground[lane] - fan.ground - range * fan.slope[ray]);
        const unsigned hits = bit(range >= 0) & bit(range < ranges[lane]) &
                              bit(std::abs(share - 0.5F) <= 0.5F) & bit(to_the_left * side[lane] <= 0) &
                              bit(miss <= height_tolerance + range * spread[lane]);
        ranges[lane] = hits != 0 ? range : ranges[lane];
    }
}

inline float WallMap::range_in(std::size_t cell, const Fan& fan, std::size_t ray) const {
    Bundle::Values ranges = out_of_range;
    for (std::uint32_t bundle = first_bundles_[cell]; bundle < first_bundles_[cell + 1]; ++bundle) {
        bundles_[bundle].meet(fan, ray, ranges);
    }
    // Ranges are in the order of their bits, and compilers vectorise only the least of whole numbers.
    std::int32_t least = std::numeric_limits<std::int32_t>::max();
    for (const float range : ranges) {
        least = std::min(least, std::bit_cast<std::int32_t>(range));
    }
    return std::bit_cast<float>(least);
}

/// The cells that a fan's rays pass through. Each step of a path is to the next column or the next row, so
/// step n is where the ray has crossed n of the grid's lines, and no step needs the one before.
class WallMap::Paths {
public:
    /// `start` is the fan's origin, in cells.
    Paths(const WallMap& map, const Fan& fan, Flat start) {
        const auto column = static_cast<std::int32_t>(start.x);
        const auto row = static_cast<std::int32_t>(start.z);
        const auto columns = static_cast<std::int32_t>(map.columns_);
        const Flat inside = start - Flat{static_cast<float>(column), static_cast<float>(row)};
        const float cells_per_metre = 1 / map.cell_size_;
        PerRay x_share{};
        std::array<std::int32_t, ray_count> x_stride{};
        std::array<std::int32_t, ray_count> z_stride{};
        for (std::size_t ray = 0; ray < ray_count; ++ray) {
            from_x_[ray] = 0.5F + (inside.x - 0.5F) * std::copysign(1.0F, fan.x[ray]);
            from_z_[ray] = 0.5F + (inside.z - 0.5F) * std::copysign(1.0F, fan.z[ray]);
            pace_x_[ray] = std::abs(fan.x[ray]) * cells_per_metre;
            pace_z_[ray] = std::abs(fan.z[ray]) * cells_per_metre;
            x_share[ray] = pace_x_[ray] / (pace_x_[ray] + pace_z_[ray]);
            x_stride[ray] = fan.x[ray] < 0 ? -1 : 1;
            z_stride[ray] = fan.z[ray] < 0 ? -columns : columns;
        }
        for (std::int32_t step = 0; step < std::int32_t{path_cells}; ++step) {
            for (std::size_t ray = 0; ray < ray_count; ++ray) {
                // In that cell, the ray crosses the diagonal on which x + z is step + 1.
                const float further = static_cast<float>(step + 1) - (from_x_[ray] + from_z_[ray]);
                const auto x_steps = static_cast<std::int32_t>(from_x_[ray] + further * x_share[ray]);
                cells_[static_cast<std::size_t>(step)][ray] =
                    row * columns + column + step * z_stride[ray] + x_steps * (x_stride[ray] - z_stride[ray]);
            }
        }
        for (std::size_t ray = 0; ray < ray_count; ++ray) {
            std::uint32_t steps = 0;
#pragma GCC unroll 32
            for (std::size_t back = 1; back <= path_cells; ++back) {
                steps = 2 * steps + map.has_lines_[cell(ray, path_cells - back)];
            }
            untaken_[ray] = steps;
        }
    }

    /// Ends each path at that range. Returns a bit for each ray that has a cell with lines left.
    [[nodiscard]] unsigned shorten(const PerRay& ranges) {
        unsigned rays = 0;
        for (std::size_t ray = 0; ray < ray_count; ++ray) {
            const int last = static_cast<int>(from_x_[ray] + ranges[ray] * pace_x_[ray]) +
                             static_cast<int>(from_z_[ray] + ranges[ray] * pace_z_[ray]);
            untaken_[ray] &= (2U << last) - 1;
            rays |= untaken_[ray] != 0 ? 1U << ray : 0;
        }
        return rays;
    }

    /// The next of those cells.
    [[nodiscard]] std::size_t take(std::size_t ray) {
        const std::uint32_t steps = untaken_[ray];
        untaken_[ray] = steps & (steps - 1);
        return cell(ray, static_cast<std::size_t>(std::countr_zero(steps)));
    }

private:
    [[nodiscard]] std::size_t cell(std::size_t ray, std::size_t step) const {
        return static_cast<std::uint32_t>(cells_[step][ray]);
    }

    // In cells from the start's own, along axes that are mirrored so that the ray goes up both.
    PerRay from_x_;
    PerRay from_z_;
    PerRay pace_x_;  ///< For each metre of range.
    PerRay pace_z_;
    std::array<std::array<std::int32_t, ray_count>, path_cells> cells_;
    std::array<std::uint32_t, ray_count> untaken_;  ///< A bit for each step whose cell has lines.
};

KARTSTEP_WIDE_VECTORS WallMap::PerRay WallMap::ranges(const Fan& fan) const {
    if (lines_.empty()) {
        return out_of_range;
    }
    const Flat start = (fan.origin - corner_) * (1 / cell_size_);
    if (std::min({start.x, start.z, static_cast<float>(columns_) - start.x,
                  static_cast<float>(rows_) - start.z}) < path_cells + 1) {
        return out_of_range;
    }
    Paths paths{*this, fan, start};
    PerRay nearest = out_of_range;
    // The rays take turns, so that the processor can work on one while another's sums are under way.
    while (unsigned rays = paths.shorten(nearest)) {
        for (; rays != 0; rays &= rays - 1) {
            const auto ray = static_cast<std::size_t>(std::countr_zero(rays));
            nearest[ray] = std::min(nearest[ray], range_in(paths.take(ray), fan, ray));
        }
    }
    return nearest;
}

}  // namespace kartstep::learning
