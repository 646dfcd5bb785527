#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "batch/sweep_report.hpp"

namespace kartstep {

/// What a batch prints after its races: a report on each track, if there are several, and then one on all the
/// races. It does not matter where they were run, or when.
class BatchReport {
public:
    explicit BatchReport(const BatchPlan& plan);

    /// The result of each job in turn, and its `BatchPlan::track_of`.
    void add(std::span<const KartResult> race, std::size_t track);

    // Each is whole lines, and needs a seed that every variant has raced.
    [[nodiscard]] std::string table() const;
    [[nodiscard]] std::string csv() const;
    [[nodiscard]] std::string json() const;

private:
    struct TrackReport {
        std::string name;
        SweepReport report;
    };

    SweepReport whole_;
    std::vector<TrackReport> tracks_;  ///< Empty if there is only one.
};

}  // namespace kartstep
