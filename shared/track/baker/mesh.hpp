#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "track/baker/sections.hpp"

namespace kartstep::baker {

[[nodiscard]] Material zipper_material(Surface surface);
[[nodiscard]] Material wall_material();
/// Adds the material if the track lacks it.
[[nodiscard]] std::uint16_t material_index(TrackData& data, const Material& material);

/// Fills in the materials, vertices and triangles. Neighbouring triangles share whole edges.
[[nodiscard]] std::optional<Problem> build_mesh(const CentreLine& centre_line, const Spline& spline,
                                                std::span<const Section> sections, TrackData& data);

}  // namespace kartstep::baker
