#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "import/toml_document.hpp"
#include "local/content.hpp"

// Everything here throws `InputError`.

namespace kartstep {

/// Opens built-in names, TOML files and SuperTuxKart's files, and applies each `KEY=VALUE` of `settings`.
/// If there is a kart file, a `stk_config.data` is no vehicle but supplies its defaults; a later one wins.
/// No names at all mean the default vehicle.
[[nodiscard]] VehicleSet open_vehicles(std::span<const std::string> names,
                                       std::span<const std::string> settings);

/// As `open_vehicles`, where the names must come to one vehicle.
[[nodiscard]] Vehicle open_one_vehicle(std::span<const std::string> names,
                                       std::span<const std::string> settings);

/// A built-in vehicle, or else the file at that path.
[[nodiscard]] Vehicle open_vehicle(const std::string& name_or_path);

/// `name` is used unless the document gives its own.
[[nodiscard]] Vehicle vehicle_from_toml(const TomlValue& document, std::string_view name);

}  // namespace kartstep
