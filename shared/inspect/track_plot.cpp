#include "inspect/track_plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "inspect/svg.hpp"
#include "inspect/track_map.hpp"

namespace kartstep {
namespace {

// The page, in pixels.
constexpr double page_width = 1200;
constexpr double margin = 56;
constexpr double content_width = page_width - 2 * margin;
constexpr double map_top = 76;
constexpr double map_height_max = 860;
constexpr double profile_height = 90;

constexpr std::string_view driveline_style = "stroke:white;stroke-width:1;stroke-dasharray:5 5";
constexpr std::string_view finish_style = "stroke:#e01030;stroke-width:3";
constexpr std::string_view start_style = "stroke:#00a848;stroke-width:3";
constexpr std::string_view checkpoint_style = "stroke:#f0a000;stroke-width:3";
constexpr std::string_view marker_style = "fill:#d020c0;stroke:white;stroke-width:0.8";
constexpr std::string_view map_text_style = "text-anchor:middle;font-size:11px;";
constexpr std::size_t marker_letters_max = 20;
constexpr std::string_view grid_style = "fill:white;stroke:black;stroke-width:0.5";
constexpr std::string_view note_style = "fill:#555;font-size:11px";
constexpr std::array<std::string_view, pickup_names.size()> pickup_styles{
    "fill:#ffe414;stroke:black;stroke-width:0.6", "fill:#1464ff;stroke:white;stroke-width:0.8",
    "fill:black;stroke:white;stroke-width:0.8"};

/// The largest 1, 2 or 5 times a power of ten that is at most `limit`.
double round_step(double limit) {
    const double power = std::pow(10, std::floor(std::log10(limit)));
    return power * (limit >= 5 * power ? 5 : limit >= 2 * power ? 2 : 1);
}

/// Ends an entry of a legend, and moves `at` on to the next.
void add_label(Svg& svg, Pixel& at, std::string_view words) {
    svg.text({at.x + 20, at.y + 4}, words);
    at.x += 34 + 7 * static_cast<double>(words.size());
}

void add_swatch(Svg& svg, Pixel at, const Paint& paint) {
    svg.rectangle({at.x, at.y - 7}, 15, 14, "fill:" + paint.css_colour(0));
}

void add_paints(Svg& svg, Pixel& at, const std::array<bool, paints.size()>& used) {
    for (std::size_t i = 0; i < paints.size(); ++i) {
        if (used[i]) {
            add_swatch(svg, at, paints[i]);
            add_label(svg, at, paints[i].name);
        }
    }
}

void add_title(Svg& svg, std::string_view name, std::string_view summary) {
    svg.text({margin, 34}, name, "font-size:22px;font-weight:bold");
    svg.text({page_width - margin, 34}, summary, "text-anchor:end");
}

/// Lines at round values of the file's coordinates, each with its value.
void add_coordinates(Svg& svg, const TrackMap& map, FileAxes axes) {
    constexpr std::string_view line_style = "stroke:#1464c8;stroke-opacity:0.4;stroke-width:0.7";
    const double pixels_per_unit = map.pixels_per_metre() * axes.metres_per_unit;
    const double step = round_step(130 / pixels_per_unit);
    const Pixel origin = map.pixel({});
    const Pixel low = map.frame()[0];
    const Pixel high = map.frame()[1];
    const auto for_each_line = [&](double Pixel::* axis, auto draw) {
        const double spacing = step * pixels_per_unit;
        const auto last = static_cast<int>(std::floor((high.*axis - origin.*axis) / spacing));
        for (auto line = static_cast<int>(std::ceil((low.*axis - origin.*axis) / spacing)); line <= last;
             ++line) {
            draw(origin.*axis + line * spacing, line);
        }
    };
    for_each_line(&Pixel::x, [&](double x, int line) {
        svg.line(std::array{Pixel{x, low.y}, Pixel{x, high.y}}, line_style);
        svg.text({x, low.y - 6}, fmt::format("x {:.9g}", line * step),
                 "text-anchor:middle;" + std::string{note_style});
    });
    for_each_line(&Pixel::y, [&](double y, int line) {
        svg.line(std::array{Pixel{low.x, y}, Pixel{high.x, y}}, line_style);
        svg.text({low.x - 4, y + 4},
                 fmt::format("{} {:.9g}", axes.z_up ? 'y' : 'z', (axes.z_up ? -line : line) * step),
                 "text-anchor:end;" + std::string{note_style});
    });
}

class TrackPlot {
public:
    explicit TrackPlot(const Track& track)
        : data_{track.data()},
          driveline_{track.driveline()},
          lap_length_{to_double(driveline_.lap_length())},
          mark_step_{round_step(std::max(lap_length_, 1.0) / 6)},
          map_{track, {margin, map_top}, content_width, map_height_max},
          legend_y_{map_top + map_.height() + 52},
          svg_{page_width, legend_y_ + (is_arena() ? 48 : profile_height + 100)} {}

    std::string draw() && {
        const std::string course = is_arena() ? "An arena"
                                              : fmt::format("{:.0f} m {}", lap_length_,
                                                            is_sprint() ? "from start to finish" : "a lap");
        add_title(svg_, data_.name, fmt::format("{}, {} triangles", course, data_.triangles.size()));
        const auto used = map_.draw(svg_);
        if (!is_arena()) {
            draw_driveline();
            draw_lines_across();
            draw_distance_marks();
            draw_profile();
        }
        draw_furniture();
        draw_markers();
        draw_legend(used);
        draw_scale();
        return svg_.document();
    }

private:
    [[nodiscard]] bool is_arena() const { return data_.layout == Layout::arena; }
    [[nodiscard]] bool is_sprint() const { return data_.layout == Layout::sprint; }

    /// The main path, from the start line to the finish line.
    [[nodiscard]] std::span<const Segment> course() const {
        return driveline_.segments().subspan(
            data_.start_node, is_sprint() ? data_.finish_node - data_.start_node : data_.loop.size());
    }

    /// Without the thirds that stand in for a track's own.
    [[nodiscard]] std::span<const Fixed> checkpoints() const {
        return driveline_.checkpoints().first(data_.checkpoints.size());
    }

    /// The main path's segment at a distance, made to start there.
    [[nodiscard]] Segment segment_from(Fixed distance) const {
        const auto [place, along] = driveline_.place_at(distance);
        Segment segment = driveline_.segments()[place.segment];
        segment.start += at_height(segment.direction, segment.slope) * along;
        return segment;
    }

    /// Legible on any ground.
    void write_on_map(Pixel middle, std::string_view words, std::string_view colour) {
        svg_.text(
            middle, words,
            fmt::format("{}stroke:white;stroke-width:3;paint-order:stroke;fill:{}", map_text_style, colour));
    }

    [[nodiscard]] Pixel beside(const Segment& segment, Fixed rightward) const {
        return map_.pixel(segment.start + at_height(right_of(segment.direction) * rightward, {}));
    }

    void draw_driveline() {
        const std::span<const Segment> segments = driveline_.segments();
        for (const auto [first, end] : driveline_.paths()) {
            std::vector<Pixel> points;
            for (const Segment& segment : segments.subspan(first, end - first)) {
                const Pixel point = map_.pixel(segment.start);
                if (points.empty() || std::hypot(point.x - points.back().x, point.y - points.back().y) >= 2) {
                    points.push_back(point);
                }
            }
            points.push_back(map_.pixel(segment_end(segments[end - 1])));
            svg_.line(points, driveline_style);
        }
    }

    void draw_lines_across() {
        const auto draw_line = [&](const Segment& segment, std::string_view style) {
            const Fixed reach = std::max(segment.left, segment.right) + segment.run_off;
            svg_.line(std::array{beside(segment, -reach), beside(segment, reach)}, style);
            return reach;
        };
        for (const Fixed distance : checkpoints()) {
            draw_line(segment_from(distance), checkpoint_style);
        }
        if (is_sprint()) {
            draw_line(driveline_.segments()[data_.finish_node], finish_style);
        }
        const std::string_view style = is_sprint() ? start_style : finish_style;
        draw_arrow(course().front(), draw_line(course().front(), style), style);
    }

    /// A short line from a dot, the way that it faces.
    void draw_heading(Pixel at, Angle heading, std::string_view style) {
        const Vec2 way = direction(heading);
        svg_.line(std::array{at, Pixel{at.x + to_double(way.x) * 11, at.y + to_double(way.z) * 11}}, style);
    }

    /// One beyond the frame is drawn at its edge.
    void draw_markers() {
        const auto& [low, high] = map_.frame();
        for (const Marker& marker : data_.markers) {
            const Pixel place = map_.pixel(marker.position.position());
            const Pixel at{std::clamp(place.x, low.x, high.x), std::clamp(place.y, low.y, high.y)};
            draw_heading(at, marker.heading, "stroke:#ff70f0;stroke-width:2");
            svg_.rectangle({at.x - 4, at.y - 4}, 8, 8, marker_style);
            // On the side that the line is not.
            write_on_map({at.x, at.y + (cos(marker.heading) < -0.5_fx ? 17 : -9)},
                         shortened(marker.name, marker_letters_max), "#901080");
        }
    }

    void draw_furniture() {
        const double radius = std::clamp(map_.pixels_per_metre(), 1.2, 5.0);
        for (const GridSlot& slot : data_.grid) {
            if (is_arena()) {
                draw_heading(map_.pixel(slot.ground.position()), slot.heading,
                             "stroke:white;stroke-width:1.5");
            }
            svg_.circle(map_.pixel(slot.ground.position()), radius * 0.7, grid_style);
        }
        for (const Pickup& pickup : data_.pickups) {
            svg_.circle(map_.pixel(pickup.ground.position()), std::max(radius * 1.2, 2.5),
                        pickup_styles[static_cast<std::size_t>(pickup.kind)]);
        }
    }

    /// Beside the start line, the way the race goes.
    void draw_arrow(const Segment& start, Fixed reach, std::string_view style) {
        const Pixel tail = beside(start, reach);
        const Pixel forward{to_double(start.direction.x), to_double(start.direction.z)};
        const auto at = [&](double ahead, double right) {
            return Pixel{tail.x + forward.x * ahead - forward.y * right,
                         tail.y + forward.y * ahead + forward.x * right};
        };
        svg_.line(std::array{tail, at(0, 8), at(30, 8), at(23, 3), at(30, 8), at(23, 13)}, style);
    }

    /// The same distances as on the profile, so that the two can be matched.
    void draw_distance_marks() {
        for (int mark = 1; mark * mark_step_ < lap_length_ - mark_step_ / 4; ++mark) {
            const double distance = mark * mark_step_;
            const Segment& segment = *std::prev(std::ranges::upper_bound(
                course(), distance, {}, [](const Segment& each) { return to_double(each.lap_distance); }));
            const Pixel edge = beside(segment, segment.right + segment.run_off);
            const Vec2 outward = right_of(segment.direction);
            write_on_map({edge.x + to_double(outward.x) * 22, edge.y + to_double(outward.z) * 8 + 4},
                         fmt::format("{:g} m", distance), "#555");
        }
    }

    void draw_legend(const std::array<bool, paints.size()>& used) {
        Pixel at{margin, legend_y_ - 22};
        const auto label = [&](std::string_view words) { add_label(svg_, at, words); };
        add_paints(svg_, at, used);
        const auto add_line = [&](std::string_view style, std::string_view words) {
            svg_.line(std::array{at, Pixel{at.x + 15, at.y}}, style);
            label(words);
        };
        if (!is_arena()) {
            add_swatch(svg_, at, paints.front());
            add_line(driveline_style, "driveline");
        }
        at = {margin, legend_y_};
        if (is_sprint()) {
            add_line(start_style, "start");
        }
        if (!data_.checkpoints.empty()) {
            add_line(checkpoint_style, "checkpoint");
        }
        if (!is_arena()) {
            add_line(finish_style, "finish");
        }
        svg_.circle({at.x + 8, at.y}, 4, grid_style);
        label(is_arena() ? "spawn point" : "grid");
        if (!data_.markers.empty()) {
            svg_.rectangle({at.x + 4, at.y - 4}, 8, 8, marker_style);
            label("marker");
        }
        for (std::size_t kind = 0; kind < pickup_names.size(); ++kind) {
            if (std::ranges::count(data_.pickups, static_cast<PickupKind>(kind), &Pickup::kind) > 0) {
                svg_.circle({at.x + 8, at.y}, 5.5, pickup_styles[kind]);
                label(pickup_names[kind]);
            }
        }
        svg_.text({margin, legend_y_ + 24},
                  "X runs to the right and Z down the page. Lighter ground is higher, and scenery is pale.",
                  note_style);
    }

    void draw_scale() {
        const double metres = round_step(140 / map_.pixels_per_metre());
        const double right = page_width - margin;
        const double left = right - metres * map_.pixels_per_metre();
        svg_.line(std::array{Pixel{left, legend_y_ - 5}, Pixel{left, legend_y_ + 3},
                             Pixel{right, legend_y_ + 3}, Pixel{right, legend_y_ - 5}},
                  "stroke:black;stroke-width:1.5");
        svg_.text({(left + right) / 2, legend_y_ + 20}, fmt::format("{:g} m", metres), "text-anchor:middle");
    }

    void draw_profile() {
        const auto height_of = [](const Segment& segment) { return to_double(segment.start.y); };
        const auto [lowest, highest] = std::ranges::minmax(course(), {}, height_of);
        const double at_finish = height_of(driveline_.segments()[data_.finish_node]);
        const double low = std::floor(std::min(height_of(lowest), at_finish));
        const double high = std::max(std::ceil(std::max(height_of(highest), at_finish)), low + 2);
        const double top = legend_y_ + 64;
        const auto at = [&](double distance, double height) {
            return Pixel{margin + content_width * distance / lap_length_,
                         top + profile_height * (high - height) / (high - low)};
        };
        svg_.text({margin, top - 8}, is_sprint() ? "Height along the course" : "Height along the lap");
        svg_.rectangle({margin, top}, content_width, profile_height, "fill:#f2f3f5");
        for (int mark = 0; mark * mark_step_ <= lap_length_; ++mark) {
            const Pixel foot = at(mark * mark_step_, low);
            svg_.line(std::array{foot, Pixel{foot.x, top}}, "stroke:#ccc");
            svg_.text({foot.x, foot.y + 15}, fmt::format("{:g} m", mark * mark_step_),
                      "text-anchor:middle;" + std::string{note_style});
        }
        for (const double height : {low, high}) {
            svg_.text({margin - 6, at(0, height).y + 4}, fmt::format("{:g} m", height),
                      "text-anchor:end;" + std::string{note_style});
        }
        for (const Fixed distance : checkpoints()) {
            svg_.line(std::array{at(to_double(distance), low), at(to_double(distance), high)},
                      checkpoint_style);
        }
        std::vector<Pixel> points;
        for (const Segment& segment : course()) {
            const Pixel point = at(to_double(segment.lap_distance), height_of(segment));
            if (points.empty() || point.x - points.back().x >= 1) {
                points.push_back(point);
            }
        }
        points.push_back(at(lap_length_, at_finish));
        svg_.line(points, "stroke:#1464c8;stroke-width:2");
    }

    const TrackData& data_;
    const Driveline& driveline_;
    double lap_length_;
    double mark_step_;  ///< Metres between distance marks.
    TrackMap map_;
    double legend_y_;
    Svg svg_;
};

}  // namespace

std::string plot_track(const Track& track) {
    return TrackPlot{track}.draw();
}

std::string plot_mesh(const TrackData& mesh, FileAxes axes) {
    const TrackMap map{mesh, {margin, map_top}, content_width, map_height_max};
    Pixel legend{margin, map_top + map.height() + 28};
    Svg svg{page_width, legend.y + 48};
    const auto [low, high] = std::ranges::minmax(mesh.vertices, {}, &Point::y);
    const auto in_file = [&](Point point) {
        return std::round(to_double(point.position().y) / axes.metres_per_unit * 100) / 100;
    };
    add_title(svg, mesh.name,
              fmt::format("No course, {} triangles, heights from {:g} to {:g}", mesh.triangles.size(),
                          in_file(low), in_file(high)));
    const auto used = map.draw(svg);
    add_coordinates(svg, map, axes);
    add_paints(svg, legend, used);
    svg.text({margin, legend.y + 24},
             fmt::format(
                 "Lighter ground is higher. Coordinates are the mesh file's: list points of the lap in its "
                 ".track.csv, in racing order from the finish line, under the header x,{}",
                 axes.z_up ? "y" : "z. Blender's y is -z."),
             note_style);
    return svg.document();
}

}  // namespace kartstep
