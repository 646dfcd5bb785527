#pragma once

#include <string>

#include "track/track.hpp"

namespace kartstep {

/// An SVG document: a map with its legend and scale, over the course's height profile. Under 4 MB for any
/// track.
[[nodiscard]] std::string plot_track(const Track& track);

/// How a mesh's own file measures what is in metres with Y up.
struct FileAxes {
    double metres_per_unit = 1;
    bool z_up = false;
};

/// Likewise, a map of a mesh that has no course, under a grid of its file's coordinates.
[[nodiscard]] std::string plot_mesh(const TrackData& mesh, FileAxes axes);

}  // namespace kartstep
