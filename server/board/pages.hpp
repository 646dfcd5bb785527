#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "server/host/http_server.hpp"

// The files that a board serves as they are.

namespace kartstep {

/// Whether the folder has the web package's viewer.
[[nodiscard]] bool has_viewer(const std::filesystem::path& folder);

/// The file at that path of a URL, if there is one. `viewer` is such a folder, or empty.
[[nodiscard]] std::optional<HttpResponse> board_file(std::string_view path,
                                                     const std::filesystem::path& viewer);

}  // namespace kartstep
