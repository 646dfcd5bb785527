#pragma once

#include <span>
#include <string>
#include <vector>

#include "track/baker/sections.hpp"

namespace kartstep::baker {

/// Where the road crosses itself with too little air between, lifts one stretch over the other, and adds a
/// note. A crossing with no room for ramps is left for `keep_clear` to refuse.
void raise_bridges(const CentreLine& centre_line, std::span<Section> sections,
                   std::vector<std::string>& notes);

}  // namespace kartstep::baker
