#pragma once

#include "rules/game_file.hpp"

// The built-in game files. `kartstep game show` prints them as TOML.

namespace kartstep {

/// Diddy Kong Racing's balloons and weapons, from its public decompilation, at 24 units to the metre.
[[nodiscard]] GameFile balloons_game();

[[nodiscard]] GameFile party_game();
[[nodiscard]] GameFile elimination_game();
[[nodiscard]] GameFile battle_game();

}  // namespace kartstep
