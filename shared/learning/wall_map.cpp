#include "learning/wall_map.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kartstep::learning {
namespace {

/// Metres that the ground at a wall's foot may be over or under a ray.
constexpr float height_tolerance = 3;
/// And this much more for each metre of range, for banks and crests, unless there are storeys to tell apart.
constexpr float height_spread = 0.4F;

/// Cells are this many metres wide, or as much wider as keeps to the next two limits.
constexpr float cell_size_min = 4;
constexpr float cells_max = 1 << 22;
constexpr float crossings_max = 1 << 22;  ///< Of lines from cell to cell.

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
    // With this border, no ray that can reach a wall leaves the grid.
    const float border = 2 * (range_max + 2 * cell_size_);
    corner_ = low - Flat{border, border};
    columns_ = static_cast<std::size_t>((extent.x + 2 * border) / cell_size_) + 1;
    rows_ = static_cast<std::size_t>((extent.z + 2 * border) / cell_size_) + 1;
}

inline void WallMap::Bundle::meet(const Ray& ray, Values& ranges) const {
    const auto bit = [](bool condition) { return static_cast<unsigned>(condition); };
    // Without branches, the loop becomes vector instructions.
    for (std::size_t lane = 0; lane < size; ++lane) {
        const float x = start_x[lane] - ray.origin.x;
        const float z = start_z[lane] - ray.origin.z;
        const float to_the_left = z * span_x[lane] - x * span_z[lane];
        // For a line that is parallel or unused, what follows is infinite or NaN and fails the tests.
        const float inverse = 1 / (ray.direction.z * span_x[lane] - ray.direction.x * span_z[lane]);
        const float range = to_the_left * inverse;
        const float share = (ray.direction.x * z - ray.direction.z * x) * inverse;
        const float miss = std::abs(ground[lane] - ray.ground - range * ray.slope);
        const unsigned hits = bit(range >= 0) & bit(range < ranges[lane]) &
                              bit(std::abs(share - 0.5F) <= 0.5F) & bit(to_the_left * side[lane] <= 0) &
                              bit(miss <= height_tolerance + range * spread[lane]);
        ranges[lane] = hits != 0 ? range : ranges[lane];
    }
}

float WallMap::range(const Ray& ray) const {
    if (lines_.empty()) {
        return range_max;
    }
    const float cells_per_metre = 1 / cell_size_;
    const Flat start = (ray.origin - corner_) * cells_per_metre;
    const float reach = range_max * cells_per_metre + 2;
    if (std::min({start.x, start.z, static_cast<float>(columns_) - start.x,
                  static_cast<float>(rows_) - start.z}) < reach) {
        return range_max;
    }

    // How the ray crosses the grid's lines along one axis. Ranges are whole steps, whose sums are quicker.
    const auto steps = [](float metres) { return static_cast<std::int64_t>(metres * 0x1p16F); };
    struct Crossings {
        std::int64_t next;  ///< The range at which it does so next.
        std::int64_t spacing;
        std::int64_t stride;
    };
    const auto crossings = [&](float at, float direction, std::size_t stride) {
        const float inside = at - static_cast<float>(static_cast<int>(at));
        const float spacing = cell_size_ / (std::abs(direction) + 1e-7F);
        const float sign = std::copysign(1.0F, direction);
        return Crossings{steps((0.5F + (0.5F - inside) * sign) * spacing), steps(spacing),
                         static_cast<std::int64_t>(stride) * static_cast<std::int64_t>(sign)};
    };
    Crossings x = crossings(start.x, ray.direction.x, 1);
    Crossings z = crossings(start.z, ray.direction.z, columns_);
    auto cell = first_bundles_.begin() + static_cast<std::ptrdiff_t>(start.x) +
                static_cast<std::ptrdiff_t>(start.z) * static_cast<std::ptrdiff_t>(columns_);

    const Ray own = ray;  // A copy cannot overlap `ranges`, which the compiler must know to vectorise.
    Bundle::Values ranges{range_max, range_max, range_max, range_max};
    float nearest = range_max;
    std::int64_t end = steps(nearest);
    while (true) {
        if (cell[0] != cell[1]) {
            for (std::uint32_t bundle = cell[0]; bundle < cell[1]; ++bundle) {
                bundles_[bundle].meet(own, ranges);
            }
            nearest = std::min(std::min(ranges[0], ranges[1]), std::min(ranges[2], ranges[3]));
            end = steps(nearest);
        }
        if (end <= std::min(x.next, z.next)) {
            return nearest;
        }
        // A mask instead of a branch, which would be guessed wrong half the time.
        const std::int64_t along_x = -static_cast<std::int64_t>(x.next < z.next);
        cell += (x.stride & along_x) | (z.stride & ~along_x);
        x.next += x.spacing & along_x;
        z.next += z.spacing & ~along_x;
    }
}

}  // namespace kartstep::learning
