#pragma once

#include <string>

#include "track/track.hpp"

namespace kartstep {

/// An SVG document: a map with its legend and scale, over the lap's height profile. Under 4 MB for any track.
[[nodiscard]] std::string plot_track(const Track& track);

}  // namespace kartstep
