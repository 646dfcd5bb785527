#pragma once

#include <span>
#include <string>

#include "race/setup.hpp"
#include "report/json.hpp"

namespace kartstep {

/// A vehicle file that reads back to the same tuning, with how it performs on `grounds` as comments.
[[nodiscard]] std::string vehicle_toml(const Vehicle& vehicle, std::span<const Material> grounds);

/// The same facts for programs.
[[nodiscard]] Json vehicle_json(const Vehicle& vehicle, std::span<const Material> grounds);

/// To three decimal places, which is all that a measurement is worth.
[[nodiscard]] Json rounded_json(double value);

}  // namespace kartstep
