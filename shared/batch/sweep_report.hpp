#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "batch/batch_plan.hpp"
#include "batch/comparison.hpp"
#include "batch/summary.hpp"

namespace kartstep {

/// A summary for each variant of a batch, and how each differs from the first.
class SweepReport {
public:
    explicit SweepReport(const std::vector<BatchVariant>& variants);

    /// The result of each job in turn. A seed counts once every variant has raced it.
    void add(std::span<const KartResult> race);

    [[nodiscard]] bool has_a_seed() const { return has_a_seed_; }

    // Each is whole lines, and all but the heading need a seed that counts.
    [[nodiscard]] std::string table() const;
    [[nodiscard]] std::string csv_heading() const;
    /// Each row begins with `prefix`.
    [[nodiscard]] std::string csv_rows(const std::string& prefix) const;
    /// Each line has `track`, if one is given.
    [[nodiscard]] std::string json(const std::optional<std::string>& track = {}) const;

private:
    struct Variant {
        std::string setting;
        std::string values;
        BatchTally tally;
        Comparison with_first;
    };

    [[nodiscard]] bool is_sweep() const { return !variants_.front().setting.empty(); }
    [[nodiscard]] std::string comparison_table(const std::vector<Summary>& summaries) const;

    std::vector<Variant> variants_;
    std::vector<std::vector<KartResult>> pending_;  ///< The races of the latest seed.
    bool has_a_seed_ = false;
};

}  // namespace kartstep
