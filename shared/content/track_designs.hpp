#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "math/result.hpp"
#include "track/track_data.hpp"

// The built-in tracks before baking. They need only the core, so every platform can be made to bake them.

namespace kartstep {

struct TrackDesign {
    std::string_view name;
    Layout layout;
    Result<TrackData> (*bake)();  ///< Leaves the name empty.
};

inline constexpr std::size_t track_design_count = 6;

/// The circuits, shortest first, and then the others.
extern const std::array<TrackDesign, track_design_count> track_designs;

}  // namespace kartstep
