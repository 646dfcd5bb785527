#include "inspect/speed_plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "handling/input.hpp"
#include "inspect/svg.hpp"

namespace kartstep {
namespace {

constexpr double left = 60;
constexpr double right = 620;
constexpr double top = 40;
constexpr double bottom = 320;
constexpr double legend_left = right + 20;
constexpr double legend_row = 20;
constexpr double letter_width = 7.5;
/// A curve has about this many points at most, which is one a pixel.
constexpr std::size_t points_max = 560;

/// After the colours run out, the dashes change.
std::string stroke_of(std::size_t curve) {
    constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                 "#e69f00", "#56b4e9", "#000000", "#888888"};
    constexpr std::array dashes{"none", "7 3", "2 3", "9 3 2 3"};
    static_assert(colours.size() * dashes.size() == speed_curves_max);
    return fmt::format("stroke:{};stroke-width:2;stroke-dasharray:{}", colours[curve % colours.size()],
                       dashes[curve / colours.size()]);
}

struct Axes {
    double seconds = 1;
    double speed = 1;

    [[nodiscard]] Pixel at(double time, double value) const {
        return {std::lerp(left, right, time / seconds), std::lerp(bottom, top, value / speed)};
    }

    void draw(Svg& svg) const {
        constexpr std::string_view faint = "stroke:#ddd";
        const double time_step = grid_step(seconds);
        for (int i = 0; i * time_step <= seconds * 1.0001; ++i) {
            const Pixel foot = at(i * time_step, 0);
            svg.line(std::array{foot, Pixel{foot.x, top}}, faint);
            svg.text({foot.x, bottom + 18}, fmt::format("{:g}", i * time_step), "text-anchor:middle");
        }
        const double speed_step = grid_step(speed);
        for (int i = 0; i * speed_step <= speed; ++i) {
            const Pixel start = at(0, i * speed_step);
            svg.line(std::array{start, Pixel{right, start.y}}, faint);
            svg.text({left - 8, start.y + 4}, fmt::format("{:g}", i * speed_step), "text-anchor:end");
        }
        svg.line(std::array{Pixel{left, top}, Pixel{left, bottom}, Pixel{right, bottom}}, "stroke:#444");
        svg.text({(left + right) / 2, bottom + 38}, "time, s", "text-anchor:middle");
        svg.text({}, "speed, m/s",
                 fmt::format("text-anchor:middle;transform:translate(20px,{}px) rotate(-90deg)",
                             (top + bottom) / 2));
    }
};

std::vector<Pixel> points_of(const SpeedCurve& curve, const Axes& axes) {
    const std::size_t last = curve.speeds.size() - 1;
    const std::size_t stride = last / points_max + 1;
    std::vector<Pixel> points;
    for (std::size_t next = 0; next < last + stride; next += stride) {
        const std::size_t tick = std::min(next, last);
        points.push_back(axes.at(static_cast<double>(tick) / ticks_per_second, curve.speeds[tick]));
    }
    return points;
}

}  // namespace

double grid_step(double span) {
    const double power = std::pow(10, std::floor(std::log10(span / 8)));
    for (const double factor : {1, 2, 5}) {
        if (span / (power * factor) <= 8) {
            return power * factor;
        }
    }
    return power * 10;
}

std::string plot_speeds(std::string_view title, std::span<const SpeedCurve> curves) {
    Axes axes{.seconds = static_cast<double>(curves.front().speeds.size() - 1) / ticks_per_second};
    std::size_t label_bytes = 0;
    for (const SpeedCurve& curve : curves) {
        axes.speed = std::max(axes.speed, std::ranges::max(curve.speeds) * 1.05);
        label_bytes = std::max(label_bytes, curve.label.size());
    }
    Svg svg{legend_left + 40 + letter_width * static_cast<double>(label_bytes),
            std::max(bottom + 50, top + legend_row * static_cast<double>(curves.size() + 1))};
    svg.text({left, top - 16}, title, "font-weight:bold");
    axes.draw(svg);
    for (std::size_t i = 0; i < curves.size(); ++i) {
        svg.line(points_of(curves[i], axes), stroke_of(i));
        const double row = top + legend_row * (static_cast<double>(i) + 0.5);
        svg.line(std::array{Pixel{legend_left, row}, Pixel{legend_left + 24, row}}, stroke_of(i));
        svg.text({legend_left + 30, row + 4}, curves[i].label);
    }
    return svg.document();
}

}  // namespace kartstep
