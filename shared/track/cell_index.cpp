#include "track/cell_index.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace kartstep {
namespace {

constexpr int tile_bits_min = Point::fraction_bits + 4;  // 16 m
constexpr std::int64_t tiles_across_max = 512;
/// A tile whose triangles would each land in more cells than this gets coarser cells.
constexpr std::size_t entries_per_triangle_max = 24;

// Units of work.
constexpr std::uint64_t row_work = 30;   ///< To find a triangle's cells in one row.
constexpr std::uint64_t entry_work = 4;  ///< To put a triangle in a cell, or to clear a cell.

constexpr std::uint64_t entry_bytes = sizeof(std::uint32_t);
/// A list that grows is there twice while it moves.
constexpr std::uint64_t growth = 2;

struct Interval {
    std::int64_t low = std::numeric_limits<std::int32_t>::max();
    std::int64_t high = std::numeric_limits<std::int32_t>::min();

    void include(std::int64_t value) {
        low = std::min(low, value);
        high = std::max(high, value);
    }
};

/// Square cells of 2^bits steps, in rows along X.
struct Raster {
    std::int64_t x;
    std::int64_t z;
    std::int64_t columns;
    std::int64_t rows;
    int bits;
    std::int64_t reach;

    [[nodiscard]] std::size_t cells() const { return static_cast<std::size_t>(columns * rows); }
};

/// The X range of the part of a triangle whose Z lies in `strip`, to within a step.
Interval extent_in_strip(const Corners& corners, Interval strip) {
    Interval extent;
    for (std::size_t i = 0; i < 3; ++i) {
        const Point from = corners[i];
        const Point to = corners[(i + 1) % 3];
        if (from.z >= strip.low && from.z <= strip.high) {
            extent.include(from.x);
        }
        for (const std::int64_t z : {strip.low, strip.high}) {
            if ((from.z < z) != (to.z < z)) {
                extent.include(from.x +
                               (std::int64_t{to.x} - from.x) * (z - from.z) / (std::int64_t{to.z} - from.z));
            }
        }
    }
    return extent;
}

/// Calls `visit(first, end)` with each run of cells that the triangle comes within reach of.
void for_each_run(const Corners& corners, const Raster& raster, Work& work, auto visit) {
    const auto [z_low, z_high] = std::minmax({corners[0].z, corners[1].z, corners[2].z});
    const std::int64_t first_row =
        std::max<std::int64_t>((z_low - raster.reach - raster.z) >> raster.bits, 0);
    const std::int64_t last_row =
        std::min((z_high + raster.reach - raster.z) >> raster.bits, raster.rows - 1);
    for (std::int64_t row = first_row; row <= last_row; ++row) {
        work.add(row_work);
        const std::int64_t top = raster.z + (row << raster.bits);
        const Interval extent = extent_in_strip(
            corners, {top - raster.reach, top + (std::int64_t{1} << raster.bits) + raster.reach});
        const std::int64_t first =
            std::max<std::int64_t>((extent.low - raster.reach - raster.x) >> raster.bits, 0);
        const std::int64_t last =
            std::min((extent.high + raster.reach - raster.x) >> raster.bits, raster.columns - 1);
        if (first <= last) {
            visit(static_cast<std::size_t>(row * raster.columns + first),
                  static_cast<std::size_t>(row * raster.columns + last + 1));
        }
    }
}

/// Triangles sorted into a raster's cells: cell i holds `entries[starts[i]]` up to `entries[starts[i + 1]]`.
class Buckets {
public:
    std::vector<std::uint32_t> starts;
    std::vector<std::uint32_t> entries;

    /// False, and quickly so, if that takes more than `budget` entries, or passes the limit of `work`.
    bool fill(std::span<const Corners> triangles, std::span<const std::uint32_t> chosen, const Raster& raster,
              std::size_t budget, Work& work) {
        placed_.clear();
        if (!work.spend(raster.cells() * entry_work) || !make_room(raster.cells(), work)) {
            return false;
        }
        starts.assign(raster.cells() + 2, 0);
        std::size_t total = 0;
        for (const std::uint32_t triangle : chosen) {
            for_each_run(triangles[triangle], raster, work, [&](std::size_t first, std::size_t end) {
                placed_.push_back(
                    {triangle, static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(end)});
                total += end - first;
                work.add((end - first) * entry_work);
                for (std::size_t cell = first; cell < end; ++cell) {
                    ++starts[cell + 2];
                }
            });
            if (total > budget ||
                !make_room(raster.cells() + total + growth * run_entries * placed_.size(), work)) {
                return false;
            }
        }
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        entries.resize(total);
        for (const Run& run : placed_) {
            for (std::size_t cell = run.first; cell < run.end; ++cell) {
                entries[starts[cell + 1]++] = run.triangle;
            }
        }
        starts.pop_back();
        return true;
    }

    /// The memory that `fill` has spent, in entries.
    [[nodiscard]] std::uint64_t room() const { return room_; }

private:
    struct Run {
        std::uint32_t triangle, first, end;
    };
    static constexpr std::uint64_t run_entries = sizeof(Run) / entry_bytes;

    /// Each fill uses the memory of the last, so only the largest counts.
    bool make_room(std::uint64_t entry_count, Work& work) {
        const std::uint64_t more = entry_count - std::min(entry_count, room_);
        room_ += more;
        return work.spend_memory(more, entry_bytes);
    }

    std::vector<Run> placed_;
    std::uint64_t room_ = 0;  ///< In entries.
};

Raster tile_raster(std::span<const Corners> triangles, Fixed reach_metres) {
    Interval x;
    Interval z;
    for (const Corners& corners : triangles) {
        for (const Point corner : corners) {
            x.include(corner.x);
            z.include(corner.z);
        }
    }
    // Two more steps cover the rounding of lookups and of `extent_in_strip`.
    const std::int64_t reach = Point::steps(reach_metres) + 2;
    const std::int64_t width = x.high - x.low + 2 * reach;
    const std::int64_t depth = z.high - z.low + 2 * reach;
    int bits = tile_bits_min;
    while (std::max(width, depth) >> bits >= tiles_across_max) {
        ++bits;
    }
    return {x.low - reach, z.low - reach, (width >> bits) + 1, (depth >> bits) + 1, bits, reach};
}

}  // namespace

std::optional<CellIndex> CellIndex::build(std::span<const Corners> triangles, Options options, Work& work) {
    CellIndex index;
    if (triangles.empty()) {
        return index;
    }
    const Raster plan = tile_raster(triangles, options.reach);
    if (!work.spend_memory(triangles.size(), entry_bytes) || !work.spend_memory(plan.cells(), sizeof(Tile))) {
        return std::nullopt;
    }
    std::vector<std::uint32_t> all(triangles.size());
    std::iota(all.begin(), all.end(), 0U);
    Buckets tiles;
    if (!tiles.fill(triangles, all, plan, entries_max / 4, work)) {
        return std::nullopt;
    }

    index.origin_x_ = static_cast<std::uint32_t>(plan.x);
    index.origin_z_ = static_cast<std::uint32_t>(plan.z);
    index.columns_ = static_cast<std::uint32_t>(plan.columns);
    index.rows_ = static_cast<std::uint32_t>(plan.rows);
    index.tile_bits_ = plan.bits;
    index.tiles_.resize(plan.cells());

    Buckets cells;
    for (std::size_t tile = 0; tile < plan.cells(); ++tile) {
        const std::span<const std::uint32_t> inside{tiles.entries.data() + tiles.starts[tile],
                                                    tiles.entries.data() + tiles.starts[tile + 1]};
        const std::int64_t across = static_cast<std::int64_t>(tile) % plan.columns << plan.bits;
        const std::int64_t down = static_cast<std::int64_t>(tile) / plan.columns << plan.bits;
        const auto place_tile = [&](std::size_t first_cell, int level) {
            Tile& placed = index.tiles_[tile];
            placed = {0, static_cast<std::uint16_t>(plan.bits - level),
                      static_cast<std::uint16_t>(1 << level)};
            placed.first_cell =
                static_cast<std::uint32_t>(first_cell) -
                placed.cell_of(static_cast<std::uint32_t>(across), static_cast<std::uint32_t>(down));
        };
        if (inside.empty()) {
            place_tile(0, 0);
            continue;
        }
        int level =
            std::min(bit_length(4 * (inside.size() - 1)) / 2, std::max(plan.bits - options.cell_bits_min, 0));
        while (!cells.fill(triangles, inside,
                           {plan.x + across, plan.z + down, std::int64_t{1} << level,
                            std::int64_t{1} << level, plan.bits - level, plan.reach},
                           inside.size() * entries_per_triangle_max, work)) {
            if (work.is_over_limit()) {
                return std::nullopt;
            }
            --level;
        }
        const auto crowded = [](std::uint32_t start, std::uint32_t end) {
            return end - start > cell_entries_max;
        };
        if (index.entries_.size() + cells.entries.size() > entries_max ||
            std::ranges::adjacent_find(cells.starts, crowded) != cells.starts.end() ||
            !work.spend_memory(cells.starts.size() - 1 + cells.entries.size(), growth * entry_bytes)) {
            return std::nullopt;
        }
        place_tile(index.cell_starts_.size() - 1, level);
        const auto offset = static_cast<std::uint32_t>(index.entries_.size());
        for (const std::uint32_t end : std::span{cells.starts}.subspan(1)) {
            index.cell_starts_.push_back(offset + end);
        }
        index.entries_.insert(index.entries_.end(), cells.entries.begin(), cells.entries.end());
    }
    const std::uint64_t kept = index.cell_starts_.size() - 2 + index.entries_.size();
    work.free_memory(all.size() + tiles.room() + cells.room() + (growth - 1) * kept, entry_bytes);
    return index;
}

std::vector<std::uint32_t> CellIndex::in_crowds_over(std::size_t count) const {
    std::vector<bool> crowded;
    for (std::size_t i = 0; i < cell_count(); ++i) {
        const std::span<const std::uint32_t> crowd = cell(i);
        if (crowd.size() > count) {
            crowded.resize(std::max(crowded.size(), std::size_t{crowd.back()} + 1));
            for (const std::uint32_t triangle : crowd) {
                crowded[triangle] = true;
            }
        }
    }
    std::vector<std::uint32_t> triangles;
    for (std::uint32_t triangle = 0; triangle < crowded.size(); ++triangle) {
        if (crowded[triangle]) {
            triangles.push_back(triangle);
        }
    }
    return triangles;
}

}  // namespace kartstep
