#include "content/changed_game.hpp"

#include <optional>

#include "content/games.hpp"

namespace kartstep {

bool is_changed(const Game& game) {
    const std::optional<Game> builtin = builtin_game(game.name);
    return builtin && *builtin != game;
}

std::string game_label(const Game& game) {
    return game.name + (is_changed(game) ? " (changed)" : "");
}

}  // namespace kartstep
