#pragma once

#include <optional>
#include <string>
#include <vector>

#include "math/decimal.hpp"
#include "track/track_data.hpp"

namespace kartstep {

struct TrackOptions {
    Decimal scale{1, 0};  ///< Multiplies every length in the source.
    std::optional<Decimal>
        width{};  ///< Metres of road, after scaling, for a line that has no widths of its own.
};

/// What an importer makes of a source, before it is validated and indexed.
struct ImportedTrack {
    TrackData data;
    std::vector<std::string> warnings;  ///< What could not be represented, each naming the thing.
};

}  // namespace kartstep
