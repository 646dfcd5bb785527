#pragma once

#include <string>
#include <string_view>

#include "rules/game_file.hpp"

namespace kartstep {

/// A TOML file that reads back to the same game, with a comment where each key first appears. It has the keys
/// that differ from their defaults or, with `all`, every key; those that can have no effect are comments.
[[nodiscard]] std::string game_toml(std::string_view name, const GameFile& file, bool all);

}  // namespace kartstep
