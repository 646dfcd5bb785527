#include "batch/comparison.hpp"

namespace kartstep {

std::string_view Change::verdict() const {
    return mean_place.high < 0 ? "gains" : mean_place.low > 0 ? "loses" : "unclear";
}

void Comparison::add(std::span<const KartResult> before, std::span<const KartResult> after) {
    karts_ = static_cast<double>(before.size());
    for (const Grouping grouping : groupings) {
        const std::map<std::string, Showing> earlier = showings(before, grouping);
        for (const auto& [name, now] : showings(after, grouping)) {
            const Showing& then = earlier.at(name);
            Differences& differences = differences_[static_cast<std::size_t>(grouping)][name];
            differences.wins.add(now.wins - then.wins, now.karts);
            differences.places.add(now.places - then.places, now.karts);
            differences.races += 1;
            differences.starts += now.karts;
        }
    }
}

Change Comparison::change(Grouping grouping, const std::string& entrant) const {
    const Differences& differences = differences_[static_cast<std::size_t>(grouping)].at(entrant);
    // The most that can change: a win in every race, and a place for each rival's kart.
    const double karts_each = differences.starts / differences.races;
    return {differences.wins.estimate_within(-1 / karts_each, 1 / karts_each),
            differences.places.estimate_within(karts_each - karts_, karts_ - karts_each)};
}

}  // namespace kartstep
