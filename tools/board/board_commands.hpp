#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "server/board/board.hpp"
#include "tools/cli/options.hpp"

namespace kartstep {

// Each adds its command to `board`.

void add_board_serve_command(const Options& board);
void add_board_demo_command(const Options& board);

/// What those two share.
struct BoardFront {
    std::string listen = "127.0.0.1:7780";
    std::optional<std::string> viewer;
    bool json = false;

    void declare(const Options& command);
    /// With the address and the viewer. Throws `InputError`.
    [[nodiscard]] BoardSettings settings(const std::filesystem::path& folder) const;
};

}  // namespace kartstep
