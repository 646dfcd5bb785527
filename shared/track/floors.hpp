#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "track/cell_index.hpp"
#include "track/facet.hpp"

namespace kartstep {

/// What lies straight below and above a point.
struct Column {
    /// Stands for a height where there is nothing, so that comparisons need no special case.
    static constexpr Fixed nothing = 1000000_fx;

    Fixed floor = -nothing;      ///< Height of the nearest floor at or below the point.
    Fixed ceiling = nothing;     ///< Height of the nearest one above it.
    std::uint16_t material = 0;  ///< The floor's. Of floors at the same height, the earliest triangle's.

    [[nodiscard]] constexpr bool has_floor() const { return floor != -nothing; }
};

/// The triangles that karts drive on. Tests are exact, so a mesh that shares its edges has no cracks.
class Floors {
public:
    [[nodiscard]] static std::optional<Floors> build(std::span<const Facet> facets);

    /// `point` must be within ±32 km.
    [[nodiscard]] Column probe(Vec3 point) const {
        const std::int32_t x = Point::steps(point.x);
        const std::int32_t z = Point::steps(point.z);
        Column column;
        for (const std::uint32_t candidate : index_.near(x, z)) {
            const Floor& floor = floors_[candidate];
            const std::int64_t ax = std::int64_t{floor.x[0]} - x;
            const std::int64_t az = std::int64_t{floor.z[0]} - z;
            const std::int64_t bx = std::int64_t{floor.x[1]} - x;
            const std::int64_t bz = std::int64_t{floor.z[1]} - z;
            const std::int64_t cx = std::int64_t{floor.x[2]} - x;
            const std::int64_t cz = std::int64_t{floor.z[2]} - z;
            if (((az * bx - ax * bz) | (bz * cx - bx * cz) | (cz * ax - cx * az)) < 0) {
                continue;
            }
            const Fixed height =
                Point::metres(floor.y) - Fixed::from_raw((ax * floor.slope_x + az * floor.slope_z) >> 14);
            if (height > point.y) {
                column.ceiling = std::min(column.ceiling, height);
            } else if (height > column.floor) {
                column.floor = height;
                column.material = floor.material;
            }
        }
        return column;
    }

private:
    struct Floor {
        std::array<std::int32_t, 3> x;  ///< Corners, anticlockwise from above.
        std::array<std::int32_t, 3> z;
        std::int32_t y;        ///< Of the first corner.
        std::int32_t slope_x;  ///< Rise per unit of X, with 30 fraction bits.
        std::int32_t slope_z;
        std::uint16_t material;
    };

    std::vector<Floor> floors_;
    CellIndex index_;
};

}  // namespace kartstep
