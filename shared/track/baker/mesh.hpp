#pragma once

#include <optional>
#include <span>

#include "track/baker/sections.hpp"

namespace kartstep::baker {

/// Fills in the materials, vertices and triangles. Neighbouring triangles share whole edges.
[[nodiscard]] std::optional<Problem> build_mesh(const CentreLine& centre_line, const Spline& spline,
                                                std::span<const Section> sections, TrackData& data);

}  // namespace kartstep::baker
