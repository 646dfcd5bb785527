#pragma once

#include <optional>
#include <span>

#include "track/baker/sections.hpp"
#include "track/cell_index.hpp"

namespace kartstep::baker {

/// Metres of air between two stretches that make one a bridge over the other.
inline constexpr Fixed headroom = 3_fx;

[[nodiscard]] Fixed widest_reach(const Section& section);

/// Finds the sections within `reach` of a point. Empty if looking round each would take too long.
[[nodiscard]] std::optional<CellIndex> index_centres(std::span<const Section> sections, Fixed reach);

/// Keeps every stretch out of the others' way. A side stops short of the middle of its bend, and of
/// halfway to a neighbouring stretch: the verge gives way first, then the road. A wall stops under a
/// bridge. A road that meets itself, or doubles back on the spot, is a problem.
[[nodiscard]] std::optional<Problem> keep_clear(const CentreLine& centre_line, Fixed lap_length,
                                                std::span<Section> sections);

}  // namespace kartstep::baker
