#pragma once

#include <string>
#include <vector>

#include "track/centre_line.hpp"

namespace kartstep {

/// Makes surveyed points fit to bake: moves map coordinates to the origin, drops repeated points and
/// rounds off kinks. Returns a warning, which names `file`, for each kind of change but the repeats.
[[nodiscard]] std::vector<std::string> repair_circuit(std::vector<ControlPoint>& points,
                                                      const std::string& file);

}  // namespace kartstep
