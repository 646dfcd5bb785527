#include "import/placement.hpp"

#include <algorithm>

#include "track/floors.hpp"

namespace kartstep {
namespace {

/// Metres from the finish line back to pole position, and from each slot to the next.
constexpr Fixed pole_setback = 4_fx;
constexpr Fixed slot_spacing = 2.5_fx;
/// Slots stand this share of the road's width to either side.
constexpr Fixed slot_across = 0.35_fx;
/// Metres that a point may be sunk into its floor.
constexpr Fixed sinking_max = 1.5_fx;

/// The floor triangles whose bounding boxes, seen from above, hold one of the points.
std::vector<Facet> floors_around(const TrackData& mesh, std::span<const Point> points) {
    std::vector<Point> sorted{points.begin(), points.end()};
    std::ranges::sort(sorted);
    std::vector<Facet> facets;
    for (const auto& [corners, material] : mesh.triangles) {
        const Facet facet{{mesh.vertices[corners[0]], mesh.vertices[corners[1]], mesh.vertices[corners[2]]},
                          material};
        const auto& [a, b, c] = facet.corners;
        const auto x = std::minmax({a.x, b.x, c.x});
        const auto z = std::minmax({a.z, b.z, c.z});
        const bool near = std::any_of(std::ranges::lower_bound(sorted, x.first, {}, &Point::x),
                                      std::ranges::upper_bound(sorted, x.second, {}, &Point::x),
                                      [&](Point point) { return point.z >= z.first && point.z <= z.second; });
        if (near && abs(normalized(facet.area()).y) >= floor_normal_min) {
            facets.push_back(facet);
        }
    }
    return facets;
}

}  // namespace

LoopSpot nearest_on_loop(std::span<const DrivelineNode> loop, Point point, bool closed) {
    std::optional<LoopSpot> nearest;
    for (std::size_t node = 0; node + (closed || loop.size() == 1 ? 0 : 1) < loop.size(); ++node) {
        const Vec3 from = loop[node].centre.position();
        const Vec3 span = loop[(node + 1) % loop.size()].centre.position() - from;
        const Vec2 forward = normalized(flat(span));
        const Fixed reach = length(flat(span));
        const Fixed along = std::clamp(dot(flat(point.position() - from), forward), Fixed{}, reach);
        const Fixed share = reach == Fixed{} ? Fixed{} : along / reach;
        const Fixed distance = length(from + span * share - point.position());
        if (!nearest || distance < nearest->distance) {
            nearest = {node, share, forward, distance};
        }
    }
    return nearest.value_or(LoopSpot{});
}

DrivelineNode blend(const DrivelineNode& from, const DrivelineNode& to, Fixed share) {
    return {Point::nearest(lerp(from.centre.position(), to.centre.position(), share)),
            lerp(from.left, to.left, share), lerp(from.right, to.right, share),
            lerp(from.run_off, to.run_off, share)};
}

Fixed median_width(std::span<const DrivelineNode> nodes) {
    std::vector<Fixed> widths(nodes.size());
    std::ranges::transform(nodes, widths.begin(),
                           [](const DrivelineNode& node) { return node.left + node.right; });
    std::ranges::sort(widths);
    return widths[widths.size() / 2];
}

std::vector<GridSlot> grid_behind_line(std::span<const DrivelineNode> approach) {
    std::vector<GridSlot> grid;
    Fixed behind = pole_setback;  // Metres from `node` back to the next slot.
    for (std::size_t node = approach.size() - 1; node > 0 && grid.size() < karts_max; --node) {
        const DrivelineNode& ahead = approach[node];
        const Vec2 span = flat(ahead.centre.position() - approach[node - 1].centre.position());
        const Fixed reach = length(span);
        for (; behind < reach && grid.size() < karts_max; behind += slot_spacing) {
            const DrivelineNode row = blend(ahead, approach[node - 1], behind / reach);
            const Fixed across = (grid.size() % 2 == 0 ? -row.left : row.right) * slot_across;
            const Vec3 offset = at_height(right_of(normalized(span)) * across, {});
            grid.push_back({Point::nearest(row.centre.position() + offset), heading_of(span)});
        }
        behind -= reach;
    }
    return grid;
}

std::vector<std::optional<Point>> floors_under(const TrackData& mesh, std::span<const Point> points,
                                               Fixed depth) {
    std::vector<std::optional<Point>> grounds(points.size());
    // A mesh too crowded to index has no floors here; building the track says why.
    const std::optional<Floors> floors = Floors::build(floors_around(mesh, points));
    for (std::size_t i = 0; floors && i < points.size(); ++i) {
        const Vec3 point = points[i].position();
        const Column column = floors->probe(point + Vec3{{}, sinking_max, {}});
        if (column.has_floor() && column.floor >= point.y - depth) {
            grounds[i] = Point::nearest(at_height(flat(point), column.floor));
        }
    }
    return grounds;
}

}  // namespace kartstep
