#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "import/imported_track.hpp"
#include "import/mesh/course.hpp"
#include "import/placement.hpp"

// Turns the ways that an author marked into a driveline's nodes. All throw `InputError`.

namespace kartstep::mesh {

using Nodes = std::vector<DrivelineNode>;

/// Metres along `nodes`, seen from above, up to the last. Refuses more than 200 km, blaming `place`.
[[nodiscard]] Fixed length_along(std::span<const DrivelineNode> nodes, std::string_view place);

/// Whether a point at this spot is near enough to belong to the way.
[[nodiscard]] bool is_beside(const Nodes& nodes, const LoopSpot& spot);

/// Refuses a point that is far from the way.
[[nodiscard]] LoopSpot spot_of(const Nodes& loop, bool closed, Point point, std::string_view place);

/// A circuit's nodes, from the finish line.
[[nodiscard]] Nodes main_loop(const Course& course, Way way);

/// Gives `track` a sprint's nodes and its two lines, with room for a grid and a run-out.
void lay_out_sprint(const Course& course, Way way, ImportedTrack& track);

[[nodiscard]] Branch join(const TrackData& data, Way way);

}  // namespace kartstep::mesh
