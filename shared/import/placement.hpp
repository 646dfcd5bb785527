#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "track/track_data.hpp"

// Puts grids and pickups on an imported mesh. Integers only.

namespace kartstep {

/// A place along a driveline.
struct LoopSpot {
    std::size_t node = 0;  ///< The one at or before it.
    Fixed share;           ///< Of the way to the next node, from 0 to 1.
    Vec2 direction;        ///< Unit vector toward that node.
    Fixed distance;        ///< Metres from the point that was asked about.

    [[nodiscard]] Fixed order() const { return Fixed::whole(static_cast<int>(node)) + share; }
};

/// Of equally near places, the earliest. `loop` must not be empty. Unless it is `closed`, its ends are not
/// joined.
[[nodiscard]] LoopSpot nearest_on_loop(std::span<const DrivelineNode> loop, Point point, bool closed);

[[nodiscard]] DrivelineNode blend(const DrivelineNode& from, const DrivelineNode& to, Fixed share);

/// Metres from edge to edge. `nodes` must not be empty.
[[nodiscard]] Fixed median_width(std::span<const DrivelineNode> nodes);

/// Up to sixteen slots in two staggered files behind the last node of `approach`, at the driveline's height.
/// The nodes must be valid.
[[nodiscard]] std::vector<GridSlot> grid_behind_line(std::span<const DrivelineNode> approach);

/// For each point, the floor under it, if `mesh` has one from 1.5 m above it to `depth` metres below.
/// It takes one pass over the triangles, so ask for all points at once.
[[nodiscard]] std::vector<std::optional<Point>> floors_under(const TrackData& mesh,
                                                             std::span<const Point> points, Fixed depth);

}  // namespace kartstep
