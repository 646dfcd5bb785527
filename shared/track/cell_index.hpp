#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "track/track_data.hpp"

namespace kartstep {

using Corners = std::array<Point, 3>;

/// Finds the triangles above or below a point in constant time. The ground plan is cut into tiles, and
/// each tile into about as many cells as it has triangles, so dense scenery costs memory only where
/// it stands. A lookup may return extra triangles; no result may depend on them.
class CellIndex {
public:
    struct Options {
        Fixed reach;        ///< Metres: a lookup returns every triangle this close, seen from above.
        int cell_bits_min;  ///< The smallest cell is 2^this steps of a `Point` wide.
    };

    /// Empty if the triangles overlap so much that the index would exceed either of these.
    [[nodiscard]] static std::optional<CellIndex> build(std::span<const Corners> triangles, Options options);

    static constexpr std::size_t entries_max = std::size_t{1} << 26;
    static constexpr std::size_t cell_entries_max =
        20'000;  ///< Bounds the time that a lookup's caller takes.

    /// Indices of triangles, ascending.
    [[nodiscard]] std::span<const std::uint32_t> near(std::int32_t x, std::int32_t z) const {
        const auto across = static_cast<std::uint64_t>(x - origin_x_);
        const auto down = static_cast<std::uint64_t>(z - origin_z_);
        const std::uint64_t column = across >> tile_bits_;
        const std::uint64_t row = down >> tile_bits_;
        if (column >= columns_ || row >= rows_) {
            return {};
        }
        const Tile tile = tiles_[static_cast<std::size_t>(row * columns_ + column)];
        const int cell_bits = tile_bits_ - tile.level;
        const std::uint64_t mask = (std::uint64_t{1} << tile.level) - 1;
        const auto cell = static_cast<std::size_t>(
            tile.first_cell + (((down >> cell_bits) & mask) << tile.level) + ((across >> cell_bits) & mask));
        return {entries_.data() + cell_starts_[cell], entries_.data() + cell_starts_[cell + 1]};
    }

    /// The triangles of every lookup that returns more than `count`, ascending.
    [[nodiscard]] std::vector<std::uint32_t> in_crowds_over(std::size_t count) const;

private:
    struct Tile {
        std::uint32_t first_cell = 0;
        int level = 0;  ///< The tile has 2^level cells a side.
    };

    std::int64_t origin_x_ = 0;
    std::int64_t origin_z_ = 0;
    std::uint64_t columns_ = 0;
    std::uint64_t rows_ = 0;
    int tile_bits_ = 0;
    std::vector<Tile> tiles_;
    std::vector<std::uint32_t> cell_starts_;
    std::vector<std::uint32_t> entries_;
};

}  // namespace kartstep
