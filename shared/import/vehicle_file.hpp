#pragma once

#include <span>
#include <string>
#include <string_view>

#include "import/toml_document.hpp"
#include "race/setup.hpp"

// Everything here throws `InputError`.

namespace kartstep {

/// A built-in vehicle, or else the TOML file at that path.
[[nodiscard]] Vehicle open_vehicle(const std::string& name_or_path);

/// `name` is used unless the document gives its own.
[[nodiscard]] Vehicle vehicle_from_toml(const TomlValue& document, std::string_view name);

/// Applies `KEY=VALUE` to each vehicle whose model has that key. At least one must.
void apply_setting(std::span<Vehicle> vehicles, std::string_view key_equals_value);

}  // namespace kartstep
