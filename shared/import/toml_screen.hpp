#pragma once

#include <string>
#include <string_view>

namespace kartstep {

inline constexpr int toml_depth_max = 16;

/// The same TOML, line for line, in a form that is safe to give to toml++ 3.3 and 3.4. They take for granted
/// a few things that odd text makes false; such text throws an `InputError` here. `file` is for messages.
[[nodiscard]] std::string screened_toml(std::string_view text, std::string_view file);

}  // namespace kartstep
