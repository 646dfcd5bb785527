#pragma once

#include <string>

#include "race/game.hpp"

namespace kartstep {

/// Whether it has a built-in game's name, and other rules.
[[nodiscard]] bool is_changed(const Game& game);

/// The name, with ` (changed)` if it is. It is people's text.
[[nodiscard]] std::string game_label(const Game& game);

}  // namespace kartstep
