#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "race/game.hpp"

namespace kartstep {

/// `classic` first, and those of a studio's own C++ last.
[[nodiscard]] std::vector<std::string> builtin_game_names();

/// A studio's game replaces one of ours that has its name, except for `classic`.
[[nodiscard]] std::optional<Game> builtin_game(std::string_view name);

}  // namespace kartstep
