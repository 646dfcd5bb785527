#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "race/setup.hpp"

namespace kartstep {

[[nodiscard]] bool has_key(const Tuning& tuning, std::string_view key);

/// As `set_tuning`, but an unknown key's problem suggests one of the model's, or of `other_keys`.
[[nodiscard]] std::optional<Problem> set_key(Tuning& tuning, std::string_view key, std::string_view text,
                                             std::vector<std::string> other_keys = {});

/// Applies `KEY=VALUE` to each vehicle whose model has that key. At least one must. Throws `OptionError`,
/// which blames `option`.
void apply_setting(std::span<Vehicle> vehicles, std::string_view key_equals_value,
                   std::string_view option = "settings");

}  // namespace kartstep
