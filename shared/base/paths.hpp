#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// The one way between text, which is UTF-8, and paths. On Windows a path's own conversions depend on the
// compiler and the user's language.

namespace kartstep {

/// On Windows, a byte that is not UTF-8 becomes U+FFFD.
[[nodiscard]] std::filesystem::path to_path(std::string_view text);

[[nodiscard]] std::string path_text(const std::filesystem::path& path);

/// What an environment variable holds; empty if it is not set.
[[nodiscard]] std::filesystem::path path_in_variable(const char* name);

}  // namespace kartstep
