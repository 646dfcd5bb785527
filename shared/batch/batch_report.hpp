#pragma once

#include <span>
#include <string>
#include <vector>

#include "batch/comparison.hpp"
#include "batch/summary.hpp"

namespace kartstep {

/// What a batch prints after its races: a summary for each value of the sweep, and how each differs from the
/// first. It does not matter where the races were run, or when.
class BatchReport {
public:
    /// As `BatchPlan::variants` gives them.
    explicit BatchReport(const std::vector<std::string>& variants);

    /// The result of each job in turn. A seed counts once every variant has raced it.
    void add(std::span<const KartResult> race);

    // Each is whole lines, and needs a seed that counts.
    [[nodiscard]] std::string table() const;
    [[nodiscard]] std::string csv() const;
    [[nodiscard]] std::string json() const;

private:
    struct Variant {
        std::string setting;
        BatchTally tally;
        Comparison with_first;
    };

    [[nodiscard]] bool is_sweep() const { return !variants_.front().setting.empty(); }
    [[nodiscard]] std::string comparison_table(const std::vector<Summary>& summaries) const;

    std::vector<Variant> variants_;
    std::vector<std::vector<KartResult>> pending_;  ///< The races of the latest seed.
};

}  // namespace kartstep
