#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "track/centre_line.hpp"

// The built-in tracks before baking. They need only the core, so every platform can be made to bake them.

namespace kartstep {

struct TrackDesign {
    std::string_view name;
    CentreLine (*centre_line)();
};

inline constexpr std::size_t track_design_count = 4;

/// Shortest first.
extern const std::array<TrackDesign, track_design_count> track_designs;

}  // namespace kartstep
