#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "race/setup.hpp"

namespace kartstep {

#ifdef KARTSTEP_OWN_CONTENT_ONLY
inline constexpr std::string_view default_vehicle_name = "kart/medium";
#else
inline constexpr std::string_view default_vehicle_name = "dkr/diddy";
#endif

/// In alphabetical order.
[[nodiscard]] std::vector<std::string> builtin_vehicle_names();

[[nodiscard]] std::optional<Vehicle> builtin_vehicle(std::string_view name);

}  // namespace kartstep
