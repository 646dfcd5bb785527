#pragma once

#include <array>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "batch/summary.hpp"

namespace kartstep {

/// What a change of the rules does to one entrant: each figure after, less the figure before.
struct Change {
    Estimate win_rate;
    Estimate mean_place;

    /// "gains" or "loses" if the interval of the place leaves no doubt, and otherwise "unclear".
    [[nodiscard]] std::string_view verdict() const;
};

/// Compares races in pairs that have the same seed and grid, so that the luck they share cancels.
class Comparison {
public:
    void add(std::span<const KartResult> before, std::span<const KartResult> after);

    /// The entrant must have raced.
    [[nodiscard]] Change change(Grouping grouping, const std::string& entrant) const;

private:
    struct Differences {
        ClusteredMean wins;
        ClusteredMean places;
        double races = 0;
        double starts = 0;
    };

    double karts_ = 0;
    std::array<std::map<std::string, Differences>, groupings.size()> differences_;
};

}  // namespace kartstep
