#pragma once

#include <string>
#include <string_view>

#include "import/toml_document.hpp"
#include "rules/game_file.hpp"

// Everything here throws `InputError`.

namespace kartstep {

/// A built-in game, or else the TOML or baked file at that path.
[[nodiscard]] Game open_game(const std::string& name_or_path);

/// `name` is used unless the document gives its own.
[[nodiscard]] Game game_from_toml(const TomlValue& document, std::string_view name);

/// What a game was compiled from. One that is code has a problem, which says what to start from instead.
[[nodiscard]] Result<GameFile> file_of(const Game& game);

}  // namespace kartstep
