#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "track/track_data.hpp"
#include "track/work.hpp"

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

    /// Empty if the triangles overlap so much that the index would exceed either limit below, or if `work`
    /// passes its own.
    [[nodiscard]] static std::optional<CellIndex> build(std::span<const Corners> triangles, Options options,
                                                        Work& work);
    [[nodiscard]] static std::optional<CellIndex> build(std::span<const Corners> triangles, Options options) {
        Work uncounted;
        return build(triangles, options, uncounted);
    }

    static constexpr std::size_t entries_max = std::size_t{1} << 26;
    static constexpr std::size_t cell_entries_max =
        20'000;  ///< Bounds the time that a lookup's caller takes.

    /// Indices of triangles, ascending.
    [[nodiscard]] std::span<const std::uint32_t> near(std::int32_t x, std::int32_t z) const {
        return cell(cell_at(x, z));
    }

    [[nodiscard]] std::size_t cell_at(std::int32_t x, std::int32_t z) const {
        const std::uint32_t across = static_cast<std::uint32_t>(x) - origin_x_;
        const std::uint32_t down = static_cast<std::uint32_t>(z) - origin_z_;
        const std::uint32_t column = across >> tile_bits_;
        const std::uint32_t row = down >> tile_bits_;
        return column < columns_ && row < rows_ ? tiles_[row * columns_ + column].cell_of(across, down) : 0;
    }
    [[nodiscard]] std::span<const std::uint32_t> cell(std::size_t index) const {
        return {entries_.data() + cell_starts_[index], entries_.data() + cell_starts_[index + 1]};
    }
    [[nodiscard]] std::size_t cell_count() const { return cell_starts_.size() - 1; }

    /// The triangles of every lookup that returns more than `count`, ascending.
    [[nodiscard]] std::vector<std::uint32_t> in_crowds_over(std::size_t count) const;

private:
    struct Tile {
        /// Wraps, and is less the cells that `cell_of` counts up to the tile's corner.
        std::uint32_t first_cell = 0;
        std::uint16_t cell_bits = 0;
        std::uint16_t cells_across = 0;

        /// Takes steps from the index's origin.
        [[nodiscard]] std::uint32_t cell_of(std::uint32_t across, std::uint32_t down) const {
            return first_cell + (down >> cell_bits) * cells_across + (across >> cell_bits);
        }
    };

    std::uint32_t origin_x_ = 0;  ///< Wraps, so that a point before it seems far beyond the last tile.
    std::uint32_t origin_z_ = 0;
    std::uint32_t columns_ = 0;
    std::uint32_t rows_ = 0;
    int tile_bits_ = 0;
    std::vector<Tile> tiles_;
    std::vector<std::uint32_t> cell_starts_{0, 0};  ///< Cell 0 is empty, and every empty tile shares it.
    std::vector<std::uint32_t> entries_;
};

}  // namespace kartstep
