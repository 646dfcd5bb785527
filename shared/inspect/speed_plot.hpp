#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kartstep {

inline constexpr std::size_t speed_curves_max = 32;

struct SpeedCurve {
    std::string label;
    std::vector<double> speeds;  ///< m/s at the start and after each tick; at least two.
};

/// 1, 2 or 5 times a power of ten, so that the span has at most eight steps.
[[nodiscard]] double grid_step(double span);

/// An SVG chart of speed against time. There must be 1 to `speed_curves_max` curves, all of one length.
[[nodiscard]] std::string plot_speeds(std::string_view title, std::span<const SpeedCurve> curves);

}  // namespace kartstep
