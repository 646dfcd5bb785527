#include "tools/track_map.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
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
constexpr double finest_step = 0.2;  ///< Pixels.

/// A point of the picture, in whole steps of some size.
using Dot = std::array<int, 2>;

/// Ordered as it is painted.
struct Shape {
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

std::vector<Shape> finest_shapes(const TrackData& data, const TrackMap& map) {
    const auto [low, high] =
        std::ranges::minmax(data.loop, {}, [](const DrivelineNode& node) { return node.centre.y; });
    const double bottom = to_double(low.centre.position().y);
    // At least 8 m, or a flat track's smallest bump would take the whole range of shades.
    const double range = std::max(to_double(high.centre.position().y) - bottom, 8.0);

    std::vector<Shape> shapes;
    for (const auto& [corners, material] : data.triangles) {
        const Facet facet{{data.vertices[corners[0]], data.vertices[corners[1]], data.vertices[corners[2]]}};
        const double foot = to_double(std::ranges::min(facet.corners, {}, &Point::y).position().y);
        Shape shape{.layer = std::clamp(static_cast<int>((foot - bottom) / range * layers), 0, layers - 1),
                    .paint = paint_of(facet, data.materials[material])};
        // One layer up, so that the floor beside a wall does not paint over it.
        shape.layer += shape.paint == wall_paint ? 1 : 0;
        std::ranges::transform(facet.corners, shape.corners.begin(), [&](Point corner) {
            const Pixel pixel = map.pixel(corner.position());
            return Dot{static_cast<int>(std::lround(pixel.x / finest_step)),
                       static_cast<int>(std::lround(pixel.y / finest_step))};
        });
        shapes.push_back(shape);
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

std::string style_of(const Shape& shape) {
    if (shape.paint == wall_paint) {
        return fmt::format("fill:{0};stroke:{0};stroke-width:1.4", paints[wall_paint].css_colour(0));
    }
    // The outline hides the seams that antialiasing leaves between triangles.
    return fmt::format("fill:{0};stroke:{0};stroke-width:0.5",
                       paints[shape.paint].css_colour(shape.layer / (layers - 1.0)));
}

}  // namespace

std::string Paint::css_colour(double height) const {
    const auto lit = [&](int part) { return part + std::lround((255 - part) * height * 0.45); };
    return fmt::format("#{:02x}{:02x}{:02x}", lit(colour[0]), lit(colour[1]), lit(colour[2]));
}

TrackMap::TrackMap(const TrackData& data, Pixel corner, double width, double height_max) : data_{data} {
    Vec2 low = flat(data.loop.front().centre.position());
    Vec2 high = low;
    const auto include = [&](Point point) {
        const Vec3 position = point.position();
        low = {std::min(low.x, position.x), std::min(low.z, position.z)};
        high = {std::max(high.x, position.x), std::max(high.z, position.z)};
    };
    std::ranges::for_each(data.vertices, include);
    std::ranges::for_each(data.loop, include, &DrivelineNode::centre);
    const double across = std::max(to_double(high.x - low.x), 1.0);
    const double down = std::max(to_double(high.z - low.z), 1.0);
    scale_ = std::min(width / across, height_max / down);
    height_ = down * scale_;
    origin_ = {corner.x + (width - across * scale_) / 2 - to_double(low.x) * scale_,
               corner.y - to_double(low.z) * scale_};
}

Pixel TrackMap::pixel(Vec3 position) const {
    return {origin_.x + to_double(position.x) * scale_, origin_.y + to_double(position.z) * scale_};
}

std::array<bool, paints.size()> TrackMap::draw(Svg& svg) const {
    std::vector<Shape> shapes = finest_shapes(data_, *this);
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
        if (i + 1 == shapes.size() || shapes[i + 1].layer != shape.layer ||
            shapes[i + 1].paint != shape.paint) {
            svg.path(std::exchange(steps, {}), style_of(shape));
            used[shape.paint] = true;
        }
    }
    return used;
}

}  // namespace kartstep
