#pragma once

#include <string>
#include <vector>

#include "race/setup.hpp"

namespace kartstep {

/// Whether it has a built-in vehicle's name, and another tuning.
[[nodiscard]] bool is_changed(const Vehicle& vehicle);

/// The names of those that the rules allow, whether driven or not, each once.
[[nodiscard]] std::vector<std::string> changed_vehicle_names(const Setup& setup);

/// The name, with ` (changed)` if it is. It is people's text.
[[nodiscard]] std::string vehicle_label(const Vehicle& vehicle);

}  // namespace kartstep
