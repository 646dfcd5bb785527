#include "track/floors.hpp"

#include <utility>

namespace kartstep {

std::optional<Floors> Floors::build(std::span<const Facet> facets) {
    std::optional<CellIndex> index =
        index_facets(facets, {.reach = {}, .cell_bits_min = Point::fraction_bits - 3});
    if (!index) {
        return std::nullopt;
    }
    Floors result;
    result.index_ = *std::move(index);
    result.floors_.reserve(facets.size());
    for (const Facet& facet : facets) {
        const Vec3 area = facet.area();
        auto [a, b, c] = facet.corners;
        if (area.y < Fixed{}) {
            std::swap(b, c);
        }
        const auto slope = [&](Fixed part) {
            return static_cast<std::int32_t>(multiply_divide(-part.raw(), 1 << 30, area.y.raw()));
        };
        result.floors_.push_back(
            {{a.x, b.x, c.x}, {a.z, b.z, c.z}, a.y, slope(area.x), slope(area.z), facet.material});
    }
    return result;
}

}  // namespace kartstep
