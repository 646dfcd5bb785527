#include "track/walls.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "math/inlining.hpp"

namespace kartstep {
namespace {

/// Steps by which a search reaches further than it must: 2 mm, well over any rounding in `nearest_to`.
constexpr std::int32_t search_margin = 128;

}  // namespace

std::optional<Walls> Walls::build(std::span<const Facet> facets, Work& work) {
    std::optional<CellIndex> index =
        index_facets(facets, {.reach = reach, .cell_bits_min = Point::fraction_bits}, work);
    if (!index) {
        return std::nullopt;
    }
    Walls result;
    result.index_ = *std::move(index);
    const std::vector<std::uint32_t> crowded = result.index_.in_crowds_over(few_max);
    if (!BoxTree::spend_on_building(crowded.size(), work) ||
        !work.spend_memory(facets.size(), sizeof(Wall))) {
        return std::nullopt;
    }
    result.crowded_ = BoxTree{facets, crowded};
    result.walls_.reserve(facets.size());
    for (const Facet& facet : facets) {
        const Vec3 normal = normalized(facet.area());
        const auto packed = [](Fixed part) { return static_cast<std::int32_t>(part.raw() / 4); };
        result.walls_.push_back({facet,
                                 {packed(normal.x), packed(normal.y), packed(normal.z)},
                                 facet.box().low.y,
                                 facet.box().high.y});
    }
    if (!work.spend_memory(result.index_.cell_count(), sizeof(Slab))) {
        return std::nullopt;
    }
    result.slabs_.reserve(result.index_.cell_count());
    for (std::size_t cell = 0; cell < result.index_.cell_count(); ++cell) {
        if (!work.spend(plane_work * result.index_.cell(cell).size())) {
            return std::nullopt;
        }
        result.slabs_.push_back(result.slab_round(result.index_.cell(cell)));
    }
    return result;
}

Walls::Slab Walls::slab_round(Candidates candidates) const {
    if (candidates.empty()) {
        // Every way is beside it.
        return {.high = std::numeric_limits<std::int32_t>::min()};
    }
    const Vec2 normal = normalized(flat(walls_[candidates[candidates.size() / 2]].unit_normal()));
    Slab slab{static_cast<std::int16_t>(normal.x.raw() >> 18),
              static_cast<std::int16_t>(normal.z.raw() >> 18), std::numeric_limits<std::int32_t>::max(),
              std::numeric_limits<std::int32_t>::min()};
    for (const std::uint32_t candidate : candidates) {
        for (const Point corner : walls_[candidate].facet.corners) {
            const auto across = static_cast<std::int32_t>(slab.across(corner));
            slab.low = std::min(slab.low, across);
            slab.high = std::max(slab.high, across);
        }
    }
    return slab;
}

inline Vec3 Walls::Wall::unit_normal() const {
    return {Fixed::from_raw(normal[0]) * 4, Fixed::from_raw(normal[1]) * 4, Fixed::from_raw(normal[2]) * 4};
}

/// Signed distance from the wall's plane.
inline Fixed Walls::Wall::height_of(Vec3 point) const {
    return dot(point - facet.corners[0].position(), unit_normal());
}

/// A quick test of bounding boxes, which may say no although the sphere is clear.
bool Walls::Wall::is_clear_of(Point centre, std::int32_t radius) const {
    const auto apart = [&](std::int32_t Point::* axis) {
        const auto& [a, b, c] = facet.corners;
        return std::min({a.*axis, b.*axis, c.*axis}) - radius > centre.*axis ||
               std::max({a.*axis, b.*axis, c.*axis}) + radius < centre.*axis;
    };
    return apart(&Point::y) || apart(&Point::x) || apart(&Point::z);
}

// Works with halved and unit edges, because squares of edges kilometres long would not fit a `Fixed`.
KARTSTEP_FLATTEN Vec3 Walls::Wall::nearest_to(Vec3 point) const {
    const Vec3 up = unit_normal();
    Vec3 nearest = point - up * height_of(point);
    std::optional<Wide> nearest_square;
    for (std::size_t i = 0; i < 3; ++i) {
        const Vec3 from = facet.corners[i].position();
        const Vec3 edge = facet.corners[(i + 1) % 3].position() - from;
        const bool inside_this_edge = dot(cross(up, edge / 2), point - from) > Fixed{};
        if (inside_this_edge) {
            continue;
        }
        const Vec3 along = normalized(edge);
        const Vec3 on_edge = from + along * std::clamp(dot(point - from, along), Fixed{}, dot(edge, along));
        const Wide square = squared_length(point - on_edge);
        if (!nearest_square || square < *nearest_square) {
            nearest_square = square;
            nearest = on_edge;
        }
    }
    return nearest;
}

void Walls::search(Candidates candidates, Point centre, std::int64_t reach_steps, Work& work,
                   auto visit) const {
    if (candidates.size() > few_max) {
        crowded_.search(centre, reach_steps, work, visit);
    } else {
        std::ranges::for_each(candidates, visit);
    }
}

std::optional<WallTouch> Walls::deepest_touch(Candidates candidates, Vec3 centre, Fixed radius,
                                              Work& work) const {
    const Point centre_steps = Point::nearest(centre);
    const std::int32_t radius_steps = Point::steps(radius) + 2;
    std::int32_t reach_steps = radius_steps + search_margin;
    const Wall* deepest = nullptr;
    Vec3 deepest_offset;
    Wide deepest_square = squared_length({radius, {}, {}});
    search(candidates, centre_steps, reach_steps, work, [&](std::uint32_t candidate) {
        work.add(candidate_work);
        const Wall& wall = walls_[candidate];
        if (abs(wall.height_of(centre)) >= radius ||
            wall.is_clear_of(centre_steps, std::min(radius_steps, reach_steps))) {
            return reach_steps;
        }
        work.add(nearest_work);
        const Vec3 offset = centre - wall.nearest_to(centre);
        const Wide square = squared_length(offset);
        if (square < deepest_square || (square == deepest_square && deepest != nullptr && &wall < deepest)) {
            deepest = &wall;
            deepest_offset = offset;
            deepest_square = square;
            if (candidates.size() > few_max) {
                reach_steps = Point::steps(length(offset)) + search_margin;
            }
        }
        return reach_steps;
    });
    if (deepest == nullptr) {
        return std::nullopt;
    }
    return WallTouch{deepest_offset == Vec3{} ? deepest->unit_normal() : normalized(deepest_offset),
                     centre - deepest_offset, radius - length(deepest_offset), deepest->facet.material};
}

bool Walls::blocks(Candidates candidates, Vec3 from, Vec3 to, Work& work) const {
    constexpr Fixed tolerance = 0.001_fx;
    const auto is_crossed = [&](const Wall& wall) {
        const Fixed before = wall.height_of(from);
        const Fixed after = wall.height_of(to);
        if ((before < Fixed{}) == (after < Fixed{})) {
            return false;
        }
        work.add(crossing_work);
        const Vec3 crossing = lerp(from, to, before / (before - after));
        if (wall.is_clear_of(Point::nearest(crossing), Point::steps(tolerance))) {
            return false;
        }
        work.add(nearest_work);
        return length(crossing - wall.nearest_to(crossing)) <= tolerance;
    };
    // No shorter than the way, and cheaper to find than its length.
    const Fixed span = abs(to.x - from.x) + abs(to.y - from.y) + abs(to.z - from.z);
    const std::int32_t reach_steps = Point::steps(span / 2 + tolerance) + search_margin;
    bool blocked = false;
    search(candidates, Point::nearest(lerp(from, to, 0.5_fx)), reach_steps, work,
           [&](std::uint32_t candidate) {
               work.add(candidate_work);
               blocked = blocked || is_crossed(walls_[candidate]);
               return reach_steps;
           });
    return blocked;
}

}  // namespace kartstep
