#include "batch/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <utility>

namespace kartstep {
namespace {

/// Valgrind has no `long double`, and Boost would use it at start-up.
using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

using Matrix = std::vector<std::vector<double>>;

/// 2.5% of the normal distribution lies above it.
constexpr double normal_quantile = 1.959963984540054;

/// The same for Student's t.
double student_quantile(std::uint64_t freedom) {
    return quantile(boost::math::students_t_distribution<double, InDoubles>{static_cast<double>(freedom)},
                    0.975);
}

/// Something this common fails to come up in 2.5% of batches of that many races.
double unseen_share(std::uint64_t races) {
    return 1 - std::pow(0.025, 1 / static_cast<double>(races));
}

/// The `x` for which `matrix * x = right`. The matrix is positive definite, so no pivots are needed.
std::vector<double> solve(Matrix matrix, std::vector<double> right) {
    for (std::size_t pivot = 0; pivot < right.size(); ++pivot) {
        for (std::size_t row = 0; row < right.size(); ++row) {
            const double factor = row == pivot ? 0 : matrix[row][pivot] / matrix[pivot][pivot];
            for (std::size_t column = pivot; column < right.size(); ++column) {
                matrix[row][column] -= factor * matrix[pivot][column];
            }
            right[row] -= factor * right[pivot];
        }
    }
    for (std::size_t row = 0; row < right.size(); ++row) {
        right[row] /= matrix[row][row];
    }
    return right;
}

/// Newton's step toward the likeliest strengths, which are logarithms of odds.
std::vector<double> newton_step(const Matrix& wins, const std::vector<double>& strengths) {
    const std::size_t count = strengths.size();
    const double half_draw = 0.5 / static_cast<double>(count - 1);
    std::vector<double> slope(count);
    // Only differences of strength matter. Starting from ones makes the step that sums to zero the only one.
    Matrix curvature(count, std::vector<double>(count, 1));
    for (std::size_t a = 0; a < count; ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            const double games = wins[a][b] + wins[b][a] + 2 * half_draw;
            const double chance = 1 / (1 + std::exp(strengths[b] - strengths[a]));
            const double surplus = wins[a][b] + half_draw - games * chance;
            const double variance = games * chance * (1 - chance);
            slope[a] += surplus;
            slope[b] -= surplus;
            curvature[a][a] += variance;
            curvature[b][b] += variance;
            curvature[a][b] -= variance;
            curvature[b][a] -= variance;
        }
    }
    return solve(std::move(curvature), std::move(slope));
}

Matrix plus(Matrix sum, const Matrix& other, double factor) {
    for (std::size_t a = 0; a < sum.size(); ++a) {
        for (std::size_t b = 0; b < sum.size(); ++b) {
            sum[a][b] += factor * other[a][b];
        }
    }
    return sum;
}

/// An entrant's rating, had that share of its losses been wins, or else of its wins been losses.
double rating_after_upsets(Matrix wins, std::size_t entrant, double share, bool in_its_favour) {
    for (std::size_t rival = 0; rival < wins.size(); ++rival) {
        const std::size_t winner = in_its_favour ? rival : entrant;
        const std::size_t loser = in_its_favour ? entrant : rival;
        const double upsets = share * wins[winner][loser];
        wins[winner][loser] -= upsets;
        wins[loser][winner] += upsets;
    }
    return fit_ratings(wins)[entrant];
}

}  // namespace

Estimate estimate_share(std::uint64_t successes, std::uint64_t trials) {
    if (trials == 0) {
        return {};
    }
    const auto count = static_cast<double>(trials);
    const double share = static_cast<double>(successes) / count;
    const double pull = normal_quantile * normal_quantile / count;
    const double centre = (share + pull / 2) / (1 + pull);
    const double margin = std::sqrt(pull * (share * (1 - share) + pull / 4)) / (1 + pull);
    return {share, std::clamp(centre - margin, 0.0, share), std::clamp(centre + margin, share, 1.0)};
}

void ClusteredMean::add(double sum, double count) {
    if (count > 0) {
        ++clusters_;
        sum_ += sum;
        count_ += count;
        sum_squares_ += sum * sum;
        count_squares_ += count * count;
        products_ += sum * count;
    }
}

Estimate ClusteredMean::estimate() const {
    if (clusters_ == 0) {
        return {};
    }
    const double mean = sum_ / count_;
    if (clusters_ == 1) {
        return {.value = mean};
    }
    const auto clusters = static_cast<double>(clusters_);
    const double residuals =
        std::max(sum_squares_ - 2 * mean * products_ + mean * mean * count_squares_, 0.0);
    const double margin =
        student_quantile(clusters_ - 1) * std::sqrt(residuals * clusters / (clusters - 1)) / count_;
    return {mean, mean - margin, mean + margin};
}

Estimate ClusteredMean::estimate_within(double least, double most) const {
    if (clusters_ < 2) {
        return clusters_ == 0 ? Estimate{} : Estimate{sum_ / count_, least, most};
    }
    const auto [mean, low, high] = estimate();
    const double unseen = unseen_share(clusters_);
    return {mean, std::max(least, std::min(low, std::lerp(mean, least, unseen))),
            std::min(most, std::max(high, std::lerp(mean, most, unseen)))};
}

void PlaceVariance::add(const std::string& group, int place) {
    for (Sums* const sums : {&groups_[group], &all_}) {
        sums->count += 1;
        sums->places += place;
    }
    squares_ += place * place;
}

double PlaceVariance::total_squares() const {
    return squares_ - all_.places * all_.places / all_.count;
}

double PlaceVariance::group_squares() const {
    double squares = 0;
    for (const auto& [name, sums] : groups_) {
        squares += sums.count * std::pow(sums.places / sums.count - all_.places / all_.count, 2);
    }
    return squares;
}

double PlaceVariance::explained() const {
    const double freedom = all_.count - static_cast<double>(groups_.size());
    if (freedom == 0 || total_squares() == 0) {
        return no_figure;
    }
    return std::clamp(1 - (1 - group_squares() / total_squares()) * (all_.count - 1) / freedom, 0.0, 1.0);
}

bool PlaceVariance::is_beyond_chance() const {
    const auto groups = static_cast<double>(groups_.size());
    return groups > 1 &&
           group_squares() / total_squares() * all_.count * (groups - 1) / groups >
               quantile(boost::math::chi_squared_distribution<double, InDoubles>{groups - 1}, 0.95);
}

std::vector<double> fit_ratings(const WinMatrix& wins) {
    constexpr int steps_max = 200;
    constexpr double settled = 1e-7;
    std::vector<double> strengths(wins.size());
    for (int steps = 0; steps < steps_max && wins.size() > 1; ++steps) {
        const std::vector<double> step = newton_step(wins, strengths);
        const double reach = std::ranges::max(step) - std::ranges::min(step);
        if (reach < settled) {
            break;
        }
        // Cut down to this, a step always makes the results likelier.
        const double damping = std::log1p(reach) / reach;
        for (std::size_t i = 0; i < step.size(); ++i) {
            strengths[i] += damping * step[i];
        }
    }
    for (double& strength : strengths) {
        strength = 1500 + strength * 400 / std::numbers::ln10;
    }
    return strengths;
}

std::vector<Estimate> estimate_ratings(const std::vector<WinMatrix>& parts,
                                       const std::vector<std::uint64_t>& races) {
    Matrix wins(races.size(), std::vector<double>(races.size()));
    for (const Matrix& part : parts) {
        wins = plus(std::move(wins), part, 1);
    }
    const std::vector<double> ratings = fit_ratings(wins);
    // Tukey's pseudo-values, less the rating: Student's interval for their mean is the jackknife's.
    std::vector<ClusteredMean> pseudo_values(races.size());
    for (const Matrix& part : parts) {
        const std::vector<double> without = fit_ratings(plus(wins, part, -1));
        for (std::size_t i = 0; i < ratings.size(); ++i) {
            pseudo_values[i].add(static_cast<double>(parts.size() - 1) * (ratings[i] - without[i]), 1);
        }
    }
    std::vector<Estimate> estimates;
    for (std::size_t i = 0; i < ratings.size(); ++i) {
        const Estimate mean = pseudo_values[i].estimate();
        const double margin = parts.size() > 1 ? mean.high - mean.value : 0;
        const double unseen = unseen_share(races[i]);
        estimates.push_back({ratings[i],
                             std::min(ratings[i] - margin, rating_after_upsets(wins, i, unseen, false)),
                             std::max(ratings[i] + margin, rating_after_upsets(wins, i, unseen, true))});
    }
    return estimates;
}

}  // namespace kartstep
