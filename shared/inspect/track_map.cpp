#include "inspect/track_map.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <span>
#include <utility>
#include <vector>

#include "track/facet.hpp"

namespace kartstep {
namespace {

constexpr std::size_t zipper_paint = 4;
constexpr std::size_t rescue_paint = 5;
constexpr std::size_t wall_paint = 6;
static_assert(surface_names.size() == zipper_paint && paints[wall_paint].name == "wall");

constexpr int layers = 16;
constexpr double scenery_shade = 1.45;  ///< Paler than the highest road.
constexpr Fixed frame_margin = 5_fx;    ///< Metres beyond the run-off.
/// Metres above the road from which ground that no driveline uses is taken for a roof.
constexpr Fixed roof_height = 2_fx;
/// Metres above its highest spawn point or pickup from which an arena's mesh is taken for scenery.
constexpr Fixed arena_roof_height = 8_fx;
/// Metres that a map shows round an arena's spawn points and pickups, at least, if the mesh goes so far.
constexpr Fixed arena_margin = 60_fx;
/// Shows the edges of floors, which may be all that tells the road of a mesh with no course.
constexpr const char* edge_style = ";stroke:white;stroke-opacity:0.35";
constexpr double finest_step = 0.2;  ///< Pixels.

/// A point of the picture, in whole steps of some size.
using Dot = std::array<int, 2>;

/// Ordered as it is painted.
struct Shape {
    bool by_road = false;  ///< Scenery and rescue ground go under the road, however high they are.
    int layer = 0;
    std::size_t paint = 0;
    std::array<Dot, 3> corners{};

    friend auto operator<=>(const Shape&, const Shape&) = default;
};

std::size_t paint_of(const Facet& facet, const Material& material) {
    if (abs(normalized(facet.area()).y) < floor_normal_min) {
        return wall_paint;
    }
    if (material.rescue) {
        return rescue_paint;
    }
    return material.zipper ? zipper_paint : static_cast<std::size_t>(material.surface);
}

/// Gives equal shapes equal corners, and all the same winding, so that none cuts a hole in another.
/// False if nothing would show.
bool make_canonical(Shape& shape) {
    auto& [a, b, c] = shape.corners;
    std::ranges::sort(shape.corners);
    const int area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
    if (area < 0) {
        std::swap(b, c);
    } else if (area == 0) {
        b = c;
    }
    return area != 0 || (shape.paint == wall_paint && a != c);
}

/// Cuts a convex outline to the frame.
std::vector<Pixel> clipped(std::vector<Pixel> outline, const std::array<Pixel, 2>& frame) {
    for (const auto axis : {&Pixel::x, &Pixel::y}) {
        for (const std::size_t end : {0U, 1U}) {
            const auto inside = [&](Pixel point) {
                return (point.*axis - frame[end].*axis) * (end == 0 ? 1 : -1);
            };
            std::vector<Pixel> kept;
            for (std::size_t i = 0; i < outline.size(); ++i) {
                const Pixel from = outline[i];
                const Pixel to = outline[(i + 1) % outline.size()];
                if (inside(from) >= 0) {
                    kept.push_back(from);
                }
                if ((inside(from) >= 0) != (inside(to) >= 0)) {
                    const double share = inside(from) / (inside(from) - inside(to));
                    kept.push_back({std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)});
                }
            }
            outline = std::move(kept);
        }
    }
    return outline;
}

/// Tells the road from the scenery, by the driveline's height nearby.
class RoadFinder {
public:
    /// Takes everything for road.
    RoadFinder() = default;

    explicit RoadFinder(const Track& track) : segments_{track.driveline().segments()} {
        if (segments_.empty()) {
            roof_ =
                std::ranges::max(driven_points(track.data()), {}, &Point::y).position().y + arena_roof_height;
            return;
        }
        std::vector<Corners> lines;
        Fixed reach;
        for (const Segment& segment : segments_) {
            const Point end = Point::nearest(segment_end(segment));
            lines.push_back({Point::nearest(segment.start), end, end});
            reach = std::max({reach, segment.left + segment.run_off, segment.right + segment.run_off});
        }
        index_ = CellIndex::build(
            lines, {.reach = std::min(reach, 30_fx), .cell_bits_min = Point::fraction_bits + 3});
    }

    /// Whether a point is on a road or its run-off, or stands on them.
    [[nodiscard]] bool holds(Vec3 point) const {
        if (!index_) {
            return point.y <= roof_;
        }
        return std::ranges::any_of(
            index_->near(Point::steps(point.x), Point::steps(point.z)), [&](std::uint32_t i) {
                const Segment& segment = segments_[i];
                const Vec2 offset = flat(point - segment.start);
                const Fixed along = std::clamp(dot(offset, segment.direction), Fixed{}, segment.length);
                const Fixed aside = length(offset - segment.direction * along);
                return aside < std::max(segment.left, segment.right) + segment.run_off &&
                       abs(point.y - segment.start.y - segment.slope * along) < roof_height + aside / 3;
            });
    }

private:
    std::span<const Segment> segments_;
    std::optional<CellIndex> index_;
    Fixed roof_ = world_extent;  ///< Where there is no driveline, all below this height is road.
};

/// The corners of the box round some points, seen from above.
std::pair<Vec2, Vec2> bounds_of(std::span<const Point> points, Fixed margin) {
    const auto [left, right] = std::ranges::minmax(points, {}, &Point::x);
    const auto [top, bottom] = std::ranges::minmax(points, {}, &Point::z);
    return {{left.position().x - margin, top.position().z - margin},
            {right.position().x + margin, bottom.position().z + margin}};
}

std::pair<Vec2, Vec2> arena_frame(const TrackData& data) {
    const std::vector<Point> points = driven_points(data);
    const auto [least_low, least_high] = bounds_of(points, frame_margin);
    const auto [most_low, most_high] = bounds_of(points, arena_margin);
    const auto [low, high] = bounds_of(data.vertices, frame_margin);
    return {{clamp(low.x, most_low.x, least_low.x), clamp(low.z, most_low.z, least_low.z)},
            {clamp(high.x, least_high.x, most_high.x), clamp(high.z, least_high.z, most_high.z)}};
}

std::pair<Vec2, Vec2> driveline_frame(const Driveline& driveline) {
    Vec2 low = flat(driveline.segments().front().start);
    Vec2 high = low;
    for (const Segment& segment : driveline.segments()) {
        const Fixed reach = std::max(segment.left, segment.right) + segment.run_off + frame_margin;
        for (const Vec3 end : {segment.start, segment_end(segment)}) {
            low = {std::min(low.x, end.x - reach), std::min(low.z, end.z - reach)};
            high = {std::max(high.x, end.x + reach), std::max(high.z, end.z + reach)};
        }
    }
    return {low, high};
}

/// The lowest and highest of where karts drive, or of a mesh that has no course.
std::pair<double, double> height_span(const TrackData& data) {
    const std::vector<Point> driven = driven_points(data);
    const auto [low, high] = std::ranges::minmax(driven.empty() ? data.vertices : driven, {}, &Point::y);
    return {to_double(low.position().y), to_double(high.position().y)};
}

/// `track` is null for a mesh with no course.
std::vector<Shape> finest_shapes(const TrackData& data, const Track* track, const TrackMap& map) {
    const auto [bottom, top] = height_span(data);
    // At least 8 m, or a flat track's smallest bump would take the whole range of shades.
    const double range = std::max(top - bottom, 8.0);
    const RoadFinder road = track != nullptr ? RoadFinder{*track} : RoadFinder{};
    const auto dot_at = [](Pixel pixel) {
        return Dot{static_cast<int>(std::lround(pixel.x / finest_step)),
                   static_cast<int>(std::lround(pixel.y / finest_step))};
    };

    std::vector<Shape> shapes;
    for (const auto& [corners, material] : data.triangles) {
        const Facet facet{{data.vertices[corners[0]], data.vertices[corners[1]], data.vertices[corners[2]]}};
        const auto corner = [&](std::size_t i) { return facet.corners[i].position(); };
        const std::vector<Pixel> outline =
            clipped({map.pixel(corner(0)), map.pixel(corner(1)), map.pixel(corner(2))}, map.frame());
        if (outline.empty()) {
            continue;
        }
        const Fixed foot = std::ranges::min(facet.corners, {}, &Point::y).position().y;
        const Vec3 middle = (corner(0) + corner(1) + corner(2)) / 3;
        const std::size_t paint = paint_of(facet, data.materials[material]);
        // A ground plane's middle may lie under the road, but its corners are far from it.
        const bool reaches_road =
            paint == wall_paint || road.holds(corner(0)) || road.holds(corner(1)) || road.holds(corner(2));
        // Without a driveline, only its surface tells a field from the road that lies on it.
        const bool is_field = track == nullptr && (paint == static_cast<std::size_t>(Surface::grass) ||
                                                   paint == static_cast<std::size_t>(Surface::sand));
        Shape shape{
            .by_road = paint != rescue_paint && !is_field && reaches_road &&
                       road.holds(paint == wall_paint ? at_height(flat(middle), foot) : middle),
            .layer = std::clamp(static_cast<int>((to_double(foot) - bottom) / range * layers), 0, layers - 1),
            .paint = paint};
        // One layer up, so that the floor beside a wall does not paint over it.
        shape.layer += paint == wall_paint ? 1 : 0;
        for (std::size_t i = 2; i < outline.size(); ++i) {
            shape.corners = {dot_at(outline[0]), dot_at(outline[i - 1]), dot_at(outline[i])};
            shapes.push_back(shape);
        }
    }
    return shapes;
}

/// Drops what is repeated or would not show, and sorts the rest.
void tidy(std::vector<Shape>& shapes) {
    std::vector<Shape> kept;
    for (Shape shape : shapes) {
        if (make_canonical(shape)) {
            kept.push_back(shape);
        }
    }
    std::ranges::sort(kept);
    kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
    shapes = std::move(kept);
}

/// Doubles the step. Shared corners move together, so no holes open.
void coarsen(std::vector<Shape>& shapes) {
    for (Shape& shape : shapes) {
        for (Dot& corner : shape.corners) {
            corner = {corner[0] / 2, corner[1] / 2};
        }
    }
}

bool is_painted_alike(const Shape& a, const Shape& b) {
    return a.by_road == b.by_road && a.layer == b.layer && a.paint == b.paint;
}

std::string style_of(const Shape& shape) {
    const bool wall = shape.paint == wall_paint;
    const double height = wall ? 0 : shape.layer / (layers - 1.0);
    // The outline hides the seams that antialiasing leaves between triangles.
    return fmt::format("fill:{0};stroke:{0};stroke-width:{1}",
                       paints[shape.paint].css_colour(shape.by_road ? height : scenery_shade + height / 4),
                       wall && shape.by_road ? 1.4 : 0.5);
}

}  // namespace

std::vector<Point> driven_points(const TrackData& data) {
    std::vector<Point> points;
    std::ranges::transform(data.loop, std::back_inserter(points), &DrivelineNode::centre);
    if (data.layout == Layout::arena) {
        std::ranges::transform(data.grid, std::back_inserter(points), &GridSlot::ground);
        std::ranges::transform(data.pickups, std::back_inserter(points), &Pickup::ground);
    }
    return points;
}

std::string Paint::css_colour(double height) const {
    const auto lit = [&](int part) { return part + std::lround((255 - part) * height * 0.45); };
    return fmt::format("#{:02x}{:02x}{:02x}", lit(colour[0]), lit(colour[1]), lit(colour[2]));
}

TrackMap::TrackMap(const Track& track, Pixel corner, double width, double height_max)
    : data_{track.data()}, track_{&track} {
    const auto [low, high] =
        data_.layout == Layout::arena ? arena_frame(data_) : driveline_frame(track.driveline());
    fit(low, high, corner, width, height_max);
}

TrackMap::TrackMap(const TrackData& mesh, Pixel corner, double width, double height_max) : data_{mesh} {
    const auto [low, high] = bounds_of(mesh.vertices, frame_margin);
    fit(low, high, corner, width, height_max);
}

void TrackMap::fit(Vec2 low, Vec2 high, Pixel corner, double width, double height_max) {
    const double across = std::max(to_double(high.x - low.x), 1.0);
    const double down = std::max(to_double(high.z - low.z), 1.0);
    scale_ = std::min(width / across, height_max / down);
    height_ = down * scale_;
    origin_ = {corner.x + (width - across * scale_) / 2 - to_double(low.x) * scale_,
               corner.y - to_double(low.z) * scale_};
    frame_ = {pixel(at_height(low, {})), pixel(at_height(high, {}))};
}

Pixel TrackMap::pixel(Vec3 position) const {
    return {origin_.x + to_double(position.x) * scale_, origin_.y + to_double(position.z) * scale_};
}

std::array<bool, paints.size()> TrackMap::draw(Svg& svg) const {
    std::vector<Shape> shapes = finest_shapes(data_, track_, *this);
    double step = finest_step;
    for (tidy(shapes); shapes.size() > shapes_max; tidy(shapes)) {
        coarsen(shapes);
        step *= 2;
    }
    std::array<bool, paints.size()> used{};
    std::string steps;
    for (std::size_t i = 0; i < shapes.size(); ++i) {
        const Shape& shape = shapes[i];
        const auto& [a, b, c] = shape.corners;
        steps +=
            fmt::format("M{:g} {:g}l{:g} {:g} {:g} {:g}z", a[0] * step, a[1] * step, (b[0] - a[0]) * step,
                        (b[1] - a[1]) * step, (c[0] - b[0]) * step, (c[1] - b[1]) * step);
        if (i + 1 == shapes.size() || !is_painted_alike(shapes[i + 1], shape)) {
            svg.path(std::exchange(steps, {}),
                     style_of(shape) + (track_ == nullptr && shape.paint != wall_paint ? edge_style : ""));
            used[shape.paint] = true;
        }
    }
    return used;
}

}  // namespace kartstep
