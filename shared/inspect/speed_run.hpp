#pragma once

#include <array>
#include <optional>
#include <vector>

#include "codec/to_double.hpp"
#include "handling/model.hpp"

// Straight runs on the bench, in m/s and seconds, for plots and statistics.

namespace kartstep {

/// Full throttle on level ground, unless the plan says otherwise.
struct RunPlan {
    double seconds = 10;
    double start_speed = 0;          ///< m/s, which the model clamps to what it can do.
    std::optional<double> boost_at;  ///< A pod holds its boost until it overheats; others get a zipper's.
    std::optional<double> coast_at;
};

/// The speed at the start, and after each tick.
[[nodiscard]] std::vector<double> run_speeds(const Tuning& tuning, const Material& ground,
                                             const RunPlan& plan);

struct Performance {
    static constexpr std::array percentages{50, 90, 99};

    double top_speed = 0;  ///< Without a boost. For a pod it is the limit that it tends to.
    /// From rest to each of `percentages` of the top speed; empty if ten minutes are not enough.
    std::array<std::optional<double>, percentages.size()> seconds;
};

[[nodiscard]] Performance measure_performance(const Tuning& tuning, const Material& ground);

}  // namespace kartstep
