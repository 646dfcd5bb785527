#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "math/result.hpp"
#include "track/track_data.hpp"

// A track as a person describes it: points that the road passes through, and what lies along it.
// Lengths are metres, seen from above. `across` is -1 at the road's left edge, 0 on the centre line and
// 1 at the right edge. `line` is where a file defines the thing, for messages; 0 if there is no file.

namespace kartstep {

struct RoadSide {
    Fixed width = 7_fx;  ///< Of road, from the centre line.
    Fixed verge = 4_fx;  ///< Beyond the road. It gives way inside tight bends and next to other stretches.
    Surface verge_surface = Surface::grass;
    Fixed wall = 4_fx;  ///< Height of the wall at the verge's far edge; 0 for none.
};

/// Position, bank and widths blend into the next point's. Surfaces and walls hold until it.
struct ControlPoint {
    Vec3 position;
    Fixed bank;  ///< Degrees. Positive raises the right edge, as for a left-hand bend.
    Surface surface = Surface::road;
    RoadSide left;
    RoadSide right;
    std::uint32_t line = 0;
};

/// A place on the lap. It moves with its point, so reshaping one bend leaves the rest alone.
struct Anchor {
    std::size_t point = 0;
    Fixed after;  ///< Metres beyond the point.
    std::uint32_t line = 0;
};

/// A piece of road with a surface of its own. Later patches cover earlier ones.
struct Patch {
    Anchor start;
    Fixed length;
    std::array<Fixed, 2> across{-1_fx, 1_fx};
    Surface surface = Surface::road;
    bool zipper = false;
};

/// Curves up from the road, over its whole width, to a lip with a sheer drop.
struct Ramp {
    Anchor start;
    Fixed length = 12_fx;
    Fixed height = 1_fx;
    Fixed gap;  ///< Metres of missing road after the lip.
};

/// Pickups spread evenly from one place to another.
struct PickupRow {
    Anchor start;
    PickupKind kind = PickupKind::banana;
    int count = 1;
    std::array<Fixed, 2> across{};  ///< Of the first and the last.
    Fixed length;                   ///< Metres along the road from the first to the last.
};

/// A marker that faces along the road and stands upright.
struct RoadMarker {
    std::string name;
    Anchor place;
    Fixed across;
    Fixed height;  ///< Above the road.
    Fixed turn;    ///< Degrees to the left.
};

/// Metres of level, straight road that a sprint gets before its first point, for the grid, and after its
/// last.
inline constexpr Fixed sprint_lead_in = 50_fx;
inline constexpr Fixed sprint_run_out = 60_fx;

struct CentreLine {
    std::string name;
    std::vector<ControlPoint> points;  ///< In racing order. The first is on the start line.
    std::vector<Patch> patches;
    std::vector<Ramp> ramps;
    std::vector<PickupRow> pickups;
    std::optional<Fixed> gravity;
    bool bridge_crossings = false;  ///< Whether a crossing on one level gets a bridge instead of a refusal.
    bool sprint = false;  ///< The last point is on the finish line. Otherwise the road goes on to the first.
    std::vector<Anchor> checkpoints;
    std::vector<RoadMarker> markers;
};

/// Builds a watertight road with its driveline, a full grid and pickups. Integers only, so a centre line
/// gives the same track everywhere. What had to be changed is added to `notes`. A problem or note about
/// one place begins with "line 12: " or "point 3: ".
[[nodiscard]] Result<TrackData> bake(const CentreLine& centre_line,
                                     std::vector<std::string>* notes = nullptr);

}  // namespace kartstep
