#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <string>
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

/// How much of the variance in places is between groups of karts.
class PlaceVariance {
public:
    void add(const std::string& group, int place);

    /// From 0 to 1, less what chance gives to that many groups: Kelley's epsilon squared.
    [[nodiscard]] double explained() const;
    /// Whether Friedman's test finds, with 95% confidence, that the groups differ. Each must have had one
    /// kart in each race.
    [[nodiscard]] bool is_beyond_chance() const;

private:
    struct Sums {
        double count = 0;
        double places = 0;
    };

    /// Sums of squares about the mean: of every place, and of every place's group's mean.
    [[nodiscard]] double total_squares() const;
    [[nodiscard]] double group_squares() const;

    std::map<std::string, Sums> groups_;
    Sums all_;
    double squares_ = 0;
};

/// `[a][b]` is how often `a` beat `b`.
using WinMatrix = std::vector<std::vector<double>>;

/// Bradley-Terry strengths on Elo's scale, where 400 points are odds of ten to one, with a mean of 1500.
/// Each entrant is also given one drawn game, spread over its rivals, which keeps an unbeaten one's finite.
[[nodiscard]] std::vector<double> fit_ratings(const WinMatrix& wins);

/// The ratings of the sum of `parts`, each of which holds the games of different races, with intervals from a
/// jackknife that leaves out one part at a time. As in `ClusteredMean::estimate_within`, they also allow for
/// upsets too rare to have come up in an entrant's number of `races`.
[[nodiscard]] std::vector<Estimate> estimate_ratings(const std::vector<WinMatrix>& parts,
                                                     const std::vector<std::uint64_t>& races);

}  // namespace kartstep
