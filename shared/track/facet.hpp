#pragma once

#include <algorithm>
#include <cstdint>

#include "track/cell_index.hpp"
#include "track/physics.hpp"
#include "track/track_data.hpp"
#include "track/work.hpp"

namespace kartstep {

/// Physics 1's, for what has no version: baking, importing and drawing. A race reads `Track::physics`.
inline constexpr Fixed floor_normal_min = TrackPhysics{}.floor_normal_min;

struct Box {
    Point low;
    Point high;

    [[nodiscard]] constexpr bool meets(const Box& other) const {
        return low.x <= other.high.x && other.low.x <= high.x && low.z <= other.high.z &&
               other.low.z <= high.z && low.y <= other.high.y && other.low.y <= high.y;
    }

    [[nodiscard]] constexpr Box joined(const Box& other) const {
        return {
            {std::min(low.x, other.low.x), std::min(low.y, other.low.y), std::min(low.z, other.low.z)},
            {std::max(high.x, other.high.x), std::max(high.y, other.high.y), std::max(high.z, other.high.z)}};
    }

    /// Of equals, the first.
    [[nodiscard]] constexpr std::int32_t Point::* longest_axis() const {
        return std::ranges::max({&Point::x, &Point::y, &Point::z}, {},
                                [&](auto axis) { return std::int64_t{high.*axis} - low.*axis; });
    }

    /// In square steps. Distances beyond 16 km along an axis count as that.
    [[nodiscard]] std::int64_t squared_distance(Point point) const {
        const auto part = [&](std::int32_t Point::* axis) {
            const std::int64_t at = point.*axis;
            const std::int64_t gap =
                std::clamp<std::int64_t>(std::max(low.*axis - at, at - high.*axis), 0, 1 << 30);
            return gap * gap;
        };
        return part(&Point::x) + part(&Point::y) + part(&Point::z);
    }
};

/// A triangle with its corners looked up.
struct Facet {
    Corners corners;
    std::uint16_t material = 0;

    [[nodiscard]] constexpr Box box() const {
        const auto& [a, b, c] = corners;
        return {{std::min({a.x, b.x, c.x}), std::min({a.y, b.y, c.y}), std::min({a.z, b.z, c.z})},
                {std::max({a.x, b.x, c.x}), std::max({a.y, b.y, c.y}), std::max({a.z, b.z, c.z})}};
    }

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
                                                           CellIndex::Options options, Work& work) {
    if (!work.spend_memory(facets.size(), sizeof(Corners))) {
        return std::nullopt;
    }
    std::vector<Corners> corners;
    corners.reserve(facets.size());
    for (const Facet& facet : facets) {
        corners.push_back(facet.corners);
    }
    std::optional<CellIndex> index = CellIndex::build(corners, options, work);
    work.free_memory(facets.size(), sizeof(Corners));
    return index;
}

}  // namespace kartstep
