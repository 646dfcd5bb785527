#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "server/batch/comparison.hpp"
#include "server/batch/summary.hpp"

namespace kartstep {

/// What a batch prints after its races: a summary for each value of the sweep, and how each differs from the
/// first. It does not matter where the races were run, or when.
class BatchReport {
public:
    /// As `BatchPlan::variants` gives them.
    explicit BatchReport(const std::vector<std::string>& variants);

    /// The result of each job in turn.
    void add(std::span<const KartResult> race);

    // Each is whole lines, and needs a race of every variant.
    [[nodiscard]] std::string table() const;
    [[nodiscard]] std::string csv() const;
    [[nodiscard]] std::string json() const;

private:
    struct Variant {
        std::string setting;
        Tally tally;
        Comparison with_first;
    };

    [[nodiscard]] bool is_sweep() const { return !variants_.front().setting.empty(); }
    [[nodiscard]] std::string comparison_table(const std::vector<Summary>& summaries) const;

    std::vector<Variant> variants_;
    std::size_t next_ = 0;
    std::vector<KartResult> first_;  ///< The latest race of the first variant.
};

}  // namespace kartstep
