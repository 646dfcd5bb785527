#pragma once

#include <optional>
#include <span>

#include "track/baker/sections.hpp"

namespace kartstep::baker {

/// Keeps every stretch out of the others' way. A side stops short of the middle of its bend, and of
/// halfway to a neighbouring stretch: the verge gives way first, then the road. A wall stops under a
/// bridge. A road that meets itself, or doubles back on the spot, is a problem.
[[nodiscard]] std::optional<Problem> keep_clear(const CentreLine& centre_line, Fixed lap_length,
                                                std::span<Section> sections);

}  // namespace kartstep::baker
