#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "codec/to_double.hpp"
#include "inspect/svg.hpp"
#include "track/track.hpp"

namespace kartstep {

/// How a kind of triangle is painted.
struct Paint {
    std::string_view name;
    std::array<int, 3> colour;  ///< Red, green and blue, at the lowest height.

    /// CSS. `height` is 0 at the bottom of the track and 1 at the top, which is lighter.
    [[nodiscard]] std::string css_colour(double height) const;
};

/// The surfaces in their own order, and then the rest.
inline constexpr std::array<Paint, 7> paints{{{"road", {96, 100, 108}},
                                              {"grass", {92, 158, 78}},
                                              {"sand", {216, 184, 112}},
                                              {"ice", {132, 208, 238}},
                                              {"zipper", {255, 112, 16}},
                                              {"rescue", {150, 84, 190}},
                                              {"wall", {24, 24, 32}}}};

[[nodiscard]] inline Vec3 segment_end(const Segment& segment) {
    return segment.start + at_height(segment.direction, segment.slope) * segment.length;
}

/// Points that karts are meant to reach: the driveline's, or an arena's spawn points and pickups.
[[nodiscard]] std::vector<Point> driven_points(const TrackData& data);

/// A track's mesh seen from above, with X to the right and Z down the page.
class TrackMap {
public:
    /// A mesh that needs more shapes than this is drawn more coarsely, which bounds the picture's size.
    static constexpr std::size_t shapes_max = 50'000;

    /// Fits the driveline, or the ground round an arena's spawn points, into a box, centred across it and
    /// against its top. `track` must outlive this.
    TrackMap(const Track& track, Pixel corner, double width, double height_max);

    /// Likewise fits all of a mesh that has no course.
    TrackMap(const TrackData& mesh, Pixel corner, double width, double height_max);

    [[nodiscard]] Pixel pixel(Vec3 position) const;
    [[nodiscard]] double pixels_per_metre() const { return scale_; }
    [[nodiscard]] double height() const { return height_; }
    /// The top left and bottom right corners. What lies beyond is cut off.
    [[nodiscard]] const std::array<Pixel, 2>& frame() const { return frame_; }

    /// Paints the scenery and then the road, each from the ground up, so that bridges cover what is under
    /// them and roofs do not. Says which paints it used.
    std::array<bool, paints.size()> draw(Svg& svg) const;

private:
    /// `low` and `high` are the corners of the ground to show.
    void fit(Vec2 low, Vec2 high, Pixel corner, double width, double height_max);

    const TrackData& data_;
    const Track* track_ = nullptr;  ///< Null for a mesh with no course.
    std::array<Pixel, 2> frame_;
    Pixel origin_;
    double scale_ = 0;
    double height_ = 0;
};

}  // namespace kartstep
