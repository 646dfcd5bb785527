#pragma once

#include <cstdint>
#include <limits>
#include <vector>

namespace kartstep {

/// A figure that the races so far cannot give.
inline constexpr double no_figure = std::numeric_limits<double>::quiet_NaN();

/// A figure and its 95% confidence interval.
struct Estimate {
    double value = no_figure;
    double low = no_figure;
    double high = no_figure;
};

/// The share of independent trials that succeed, with Wilson's interval.
[[nodiscard]] Estimate estimate_share(std::uint64_t successes, std::uint64_t trials);

/// The mean of values that come in clusters, as places do in a race. Only the clusters need be independent.
class ClusteredMean {
public:
    /// One cluster: the sum of its values, and their number. An empty one is ignored.
    void add(double sum, double count);

    /// With Student's interval, which needs two clusters.
    [[nodiscard]] Estimate estimate() const;
    /// For values known to lie in a range. The interval also allows for clusters at its ends that are too
    /// rare to have come up yet, so a run of equal results is not taken for certainty.
    [[nodiscard]] Estimate estimate_within(double least, double most) const;

private:
    std::uint64_t clusters_ = 0;
    double sum_ = 0;
    double count_ = 0;
    double sum_squares_ = 0;
    double count_squares_ = 0;
    double products_ = 0;
};

/// Bradley-Terry strengths on Elo's scale, where 400 points are odds of ten to one, with a mean of 1500.
/// `wins[a][b]` is how often `a` beat `b`. Each is also given one drawn game, spread over its rivals, which
/// keeps the rating of an unbeaten entrant finite.
[[nodiscard]] std::vector<double> fit_ratings(const std::vector<std::vector<double>>& wins);

}  // namespace kartstep
