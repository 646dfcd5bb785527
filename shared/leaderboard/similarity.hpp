#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "replay/driving.hpp"

// Whether one run repeats another. Only the steering is compared: no lap can do without it, so a copy must
// keep it, whatever is done to the buttons.

namespace kartstep {

/// From this share on, a run is a near copy.
inline constexpr double near_copy_share = 0.85;

/// The share of the original's moves of the stick that `run` makes too, at the same ticks but for a shift in
/// time; 0 if there are too few to tell. A stick that is held makes no moves. Toward a near copy, stretches
/// that the original has in common with `others`, which are other players' earlier runs, count for little.
[[nodiscard]] double repeated_share(const SteeringTrace& original, const SteeringTrace& run,
                                    std::span<const SteeringTrace* const> others);

/// A coarse outline of a few seconds of steering, by which an index finds the runs that are worth comparing.
/// Ledgers store these, so a change to how they are made needs a migration.
using Outline = std::uint64_t;

/// A few that are spread over the run, and that a copy is likely to keep.
[[nodiscard]] std::vector<Outline> outlines_to_store(const SteeringTrace& steering);
/// One from every tick, since a copy may be shifted. Each is there once.
[[nodiscard]] std::vector<Outline> outlines_to_seek(const SteeringTrace& steering);

}  // namespace kartstep
