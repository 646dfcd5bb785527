#pragma once

#include <cstdint>

#include "track/cell_index.hpp"
#include "track/track_data.hpp"

namespace kartstep {

/// A surface is a floor if the upward part of its unit normal is at least this: cos 50°.
inline constexpr Fixed floor_normal_min = 0.6427876_fx;

/// A triangle with its corners looked up.
struct Facet {
    Corners corners;
    std::uint16_t material = 0;

    /// Exactly twice the area, in square steps, along the normal. Zero if the corners are in line.
    [[nodiscard]] constexpr Vec3 area() const {
        const auto edge = [&](std::size_t to, std::int32_t Point::* axis) {
            return std::int64_t{corners[to].*axis} - corners[0].*axis;
        };
        const auto part = [&](std::int32_t Point::* first, std::int32_t Point::* second) {
            return Fixed::from_raw(edge(1, first) * edge(2, second) - edge(1, second) * edge(2, first));
        };
        return {part(&Point::y, &Point::z), part(&Point::z, &Point::x), part(&Point::x, &Point::y)};
    }
};

/// Indexes facets by their corners.
[[nodiscard]] inline std::optional<CellIndex> index_facets(std::span<const Facet> facets,
                                                           CellIndex::Options options) {
    std::vector<Corners> corners;
    corners.reserve(facets.size());
    for (const Facet& facet : facets) {
        corners.push_back(facet.corners);
    }
    return CellIndex::build(corners, options);
}

}  // namespace kartstep
