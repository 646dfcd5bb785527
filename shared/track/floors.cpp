#include "track/floors.hpp"

#include <algorithm>
#include <utility>

#include "math/inlining.hpp"

namespace kartstep {
namespace {

// These bound the time that finding open floors takes. One that is passed over is only slower to probe.
constexpr std::int64_t open_area_min = std::int64_t{1} << 30;  ///< Doubled, in square steps: 1/8 m².
constexpr std::size_t open_cell_floors_max = 128;
constexpr std::size_t open_comparisons_max = 20'000'000;

// Units of work.
constexpr std::uint64_t search_work = 20;
constexpr std::uint64_t candidate_work = 5;  ///< To try a floor in a search, or to compare two boxes.
constexpr std::uint64_t edges_work = 30;     ///< To compare the edges of two floors.
constexpr std::uint64_t cutting_work = 500;  ///< For `may_all_be_positive`.

/// The values at one point of some functions that are linear over the ground plan.
using Measures = std::array<Fixed, 5>;

/// False if no point of a triangle has all its measures at 0 or above. Cuts away where each is negative.
bool may_all_be_positive(const std::array<Measures, 3>& triangle) {
    std::vector<Measures> polygon(triangle.begin(), triangle.end());
    std::vector<Measures> kept;
    for (std::size_t cut = 0; cut < Measures{}.size() && !polygon.empty(); ++cut) {
        // Each cut may move a measure by 2^-31 of its largest size, and a step.
        const Fixed size = std::max({abs(triangle[0][cut]), abs(triangle[1][cut]), abs(triangle[2][cut])});
        const Fixed slack = size / (1 << 24) + Fixed::from_raw(16);
        kept.clear();
        const Measures* from = &polygon.back();
        for (const Measures& to : polygon) {
            const Fixed before = (*from)[cut] + slack;
            const Fixed after = to[cut] + slack;
            if ((before < Fixed{}) != (after < Fixed{})) {
                const Fixed share = before / (before - after);
                std::ranges::transform(*from, to, kept.emplace_back().begin(),
                                       [&](Fixed a, Fixed b) { return lerp(a, b, share); });
            }
            if (after >= Fixed{}) {
                kept.push_back(to);
            }
            from = &to;
        }
        std::swap(polygon, kept);
    }
    return !polygon.empty();
}

}  // namespace

std::optional<Floors> Floors::build(std::span<const Facet> facets, Work& work) {
    std::optional<CellIndex> index =
        index_facets(facets, {.reach = {}, .cell_bits_min = Point::fraction_bits - 3}, work);
    if (!index || !work.spend_memory(facets.size(), sizeof(Floor) + sizeof(Box))) {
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
        result.floors_.push_back({.area = magnitude(area.y.raw()),
                                  .corner = a,
                                  .edge_x = {b.x - a.x, c.x - a.x},
                                  .edge_z = {b.z - a.z, c.z - a.z},
                                  .slope_x = slope(area.x),
                                  .slope_z = slope(area.z),
                                  .material = facet.material,
                                  .open = abs(area.y).raw() >= open_area_min});
    }
    result.find_open_floors(facets, work);
    result.link_open_floors(work);
    if (work.is_over_limit()) {
        return std::nullopt;
    }
    return result;
}

Column Floors::probe(Vec3 point, Work& work) const {
    return search(Point::steps(point.x), point.y, Point::steps(point.z), nullptr, work);
}

// Step by step, so that the misses of each step overlap.
void Floors::fetch(const std::array<Point, 6>& places) const {
    std::array<std::span<const std::uint32_t>, 6> cells;
    std::ranges::transform(places, cells.begin(), [&](Point place) { return index_.near(place.x, place.z); });
    for (const std::span<const std::uint32_t> cell : cells) {
        prefetch(cell.data());
    }
    for (const std::span<const std::uint32_t> cell : cells) {
        for (const std::uint32_t candidate : cell) {
            prefetch(&floors_[candidate]);
        }
    }
}

Column Floors::search(std::int32_t x, Fixed y, std::int32_t z, const Floor** open, Work& work) const {
    Column column;
    const std::span<const std::uint32_t> candidates = index_.near(x, z);
    work.add(search_work + candidates.size() * candidate_work);
    for (const std::uint32_t candidate : candidates) {
        const Floor& floor = floors_[candidate];
        const auto [first, second, third] = floor.shares(x, z);
        if ((first | second | third) < 0) {
            continue;
        }
        const Fixed height = floor.height_at(x, z);
        if (height > y) {
            column.ceiling = min(column.ceiling, height);
        } else if (height > column.floor) {
            column.floor = height;
            column.material = floor.material;
            if (open != nullptr && floor.open && is_just_above(y, height) &&
                all_positive(first, second, third)) {
                *open = &floor;
                if (floor.overlaps == none) {
                    break;
                }
            }
        }
    }
    return column;
}

bool Floors::is_overlapped(const Floor& floor, std::int32_t x, std::int32_t z) const {
    const Overlaps& overlaps = overlaps_[floor.overlaps];
    return std::ranges::any_of(std::span{overlaps.floors}.first(overlaps.count), [&](std::uint32_t other) {
        const auto [first, second, third] = floors_[other].shares(x, z);
        return (first | second | third) >= 0;
    });
}

/// Each is X and Z.
std::array<std::array<std::int64_t, 2>, 3> Floors::Floor::corners() const {
    return {{{corner.x, corner.z},
             {corner.x + edge_x[0], corner.z + edge_z[0]},
             {corner.x + edge_x[1], corner.z + edge_z[1]}}};
}

/// Whether all of `other` is on or outside one of the edges, seen from above.
bool Floors::Floor::has_outside(const Floor& other) const {
    unsigned edges = 0b111;
    for (const auto [x, z] : other.corners()) {
        const auto [first, second, third] = shares(x, z);
        edges &= (first <= 0 ? 1U : 0U) | (second <= 0 ? 2U : 0U) | (third <= 0 ? 4U : 0U);
    }
    return edges != 0;
}

/// Whether this floor is beside `other`, under it, or high over it. In a close case it says no.
bool Floors::Floor::is_clear_of(const Floor& other, Work& work) const {
    work.add(edges_work);
    if (other.has_outside(*this) || has_outside(other)) {
        return true;
    }
    work.add(cutting_work);
    constexpr Fixed rounding = 0.0001_fx;
    std::array<Measures, 3> triangle;
    std::ranges::transform(other.corners(), triangle.begin(), [&](const auto& point) {
        const auto [x, z] = point;
        const auto [first, second, third] = shares(x, z);
        const Fixed gap = height_at(x, z) - other.height_at(x, z);
        return Measures{gap + rounding, hover_max + Cursor::ceiling_reach + rounding - gap,
                        Fixed::from_raw(first / 4), Fixed::from_raw(second / 4), Fixed::from_raw(third / 4)};
    });
    return !may_all_be_positive(triangle);
}

bool Floors::add_overlap(Floor& floor, std::uint32_t other) {
    if (floor.overlaps == none) {
        floor.overlaps = static_cast<std::uint32_t>(overlaps_.size());
        overlaps_.emplace_back();
    }
    auto& [listed, count] = overlaps_[floor.overlaps];
    const auto end = listed.begin() + count;
    if (std::find(listed.begin(), end, other) != end) {
        return true;
    }
    if (end == listed.end()) {
        return false;
    }
    listed[count++] = other;
    return true;
}

void Floors::find_open_floors(std::span<const Facet> facets, Work& work) {
    std::vector<Box> boxes(facets.size());
    std::ranges::transform(facets, boxes.begin(), &Facet::box);
    const auto is_apart = [](const Box& box, const Box& other) {
        constexpr std::int32_t rounding = Point::steps(0.001_fx);
        return other.high.y < box.low.y - rounding ||
               other.low.y > box.high.y + Point::steps(hover_max + Cursor::ceiling_reach) + rounding ||
               other.high.x <= box.low.x || other.low.x >= box.high.x || other.high.z <= box.low.z ||
               other.low.z >= box.high.z;
    };
    std::uint64_t comparisons = 0;
    for (std::size_t cell = 0; cell < index_.cell_count() && !work.is_over_limit(); ++cell) {
        const std::span<const std::uint32_t> in_cell = index_.cell(cell);
        const std::size_t lists_before = overlaps_.size();
        for (const std::uint32_t index : in_cell) {
            Floor& floor = floors_[index];
            if (!floor.open) {
                continue;
            }
            comparisons += in_cell.size();
            floor.open = in_cell.size() <= open_cell_floors_max && comparisons <= open_comparisons_max &&
                         std::ranges::all_of(in_cell, [&](std::uint32_t other) {
                             work.add(candidate_work);
                             return other == index || is_apart(boxes[index], boxes[other]) ||
                                    floors_[other].is_clear_of(floor, work) || add_overlap(floor, other);
                         });
        }
        // A list that grows is there twice while it moves.
        work.add_memory(overlaps_.size() - lists_before, 2 * sizeof(Overlaps));
    }
    work.free_memory(overlaps_.size(), sizeof(Overlaps));
    work.free_memory(boxes.size(), sizeof(Box));
}

void Floors::link_open_floors(Work& work) {
    for (Floor& floor : floors_) {
        if (work.is_over_limit()) {
            return;
        }
        const auto corners = floor.corners();
        for (std::size_t edge = 0; floor.open && edge < corners.size(); ++edge) {
            // A little outside the middle of the edge, away from the third corner.
            const auto outside = [&](std::size_t axis) {
                const std::int64_t middle =
                    (corners[(3 - edge) % 3][axis] + corners[(4 - edge) % 3][axis]) / 2;
                return static_cast<std::int32_t>(middle + (middle - corners[2 - edge][axis]) / 256);
            };
            const Floor* found = nullptr;
            static_cast<void>(search(outside(0), floor.height_at(outside(0), outside(1)) + hover_max / 2,
                                     outside(1), &found, work));
            if (found != nullptr) {
                floor.neighbours[edge] = static_cast<std::uint32_t>(found - floors_.data());
            }
        }
    }
}

}  // namespace kartstep
