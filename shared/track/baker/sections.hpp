#pragma once

#include <array>
#include <vector>

#include "track/baker/spline.hpp"
#include "track/centre_line.hpp"

namespace kartstep::baker {

/// Metres between sections, at most.
inline constexpr Fixed section_spacing = 2_fx;
/// `across` at the far edge of the right verge.
inline constexpr Fixed verge_across = 2_fx;

struct SectionSide {
    Fixed road;   ///< Metres from the centre line to the road's edge.
    Fixed reach;  ///< And to the verge's far edge.
    Fixed wall;   ///< Height, if a wall starts, passes or ends here.
};

/// A straight cut across the road. The band from one section to the next has one set of surfaces.
struct Section {
    Fixed distance;
    Fixed band_middle;      ///< The distance halfway to the next section.
    std::size_t point = 0;  ///< The control point whose surfaces and walls the band has.
    Vec3 centre;
    Vec2 forward;
    Fixed tilt;                        ///< Rise per metre to the right.
    std::array<SectionSide, 2> sides;  ///< Left and right.
    Fixed flight;                      ///< Metres above `centre` at which the driveline leaves a ramp.
    bool on_ramp = false;              ///< The band is a ramp, its drop or its gap.
    bool drop = false;                 ///< The band is the sheer back of a ramp.
    bool gap = false;                  ///< The band has no floor.

    [[nodiscard]] Vec3 at(Fixed across) const;
};

/// `across` at the far edge of the verge of `Section::sides[side]`.
[[nodiscard]] constexpr Fixed outer_across(std::size_t side) {
    return side == 0 ? -verge_across : verge_across;
}

/// Cuts the road wherever something starts or ends, and evenly in between. A sprint's last section has no
/// band.
[[nodiscard]] Result<std::vector<Section>> cut_sections(const CentreLine& centre_line, const Spline& spline);

}  // namespace kartstep::baker
