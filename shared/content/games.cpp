#include "content/games.hpp"

#include <algorithm>
#include <array>

#include "codec/error.hpp"
#include "content/game_designs.hpp"
#include "rules/linked_games.hpp"

namespace kartstep {
namespace {

struct GameDesign {
    std::string_view name;
    GameFile (*make)();
};

constexpr std::array game_designs{
#ifndef KARTSTEP_OWN_CONTENT_ONLY
    GameDesign{"balloons", balloons_game},
#endif
    GameDesign{"party", party_game}, GameDesign{"elimination", elimination_game},
    GameDesign{"battle", battle_game}};

}  // namespace

std::vector<std::string> builtin_game_names() {
    std::vector<std::string> names{Game{}.name};
    for (const GameDesign& design : game_designs) {
        names.emplace_back(design.name);
    }
    for (const Game& game : linked_games()) {
        if (std::ranges::count(names, game.name) == 0) {
            names.push_back(game.name);
        }
    }
    return names;
}

std::optional<Game> builtin_game(std::string_view name) {
    if (name == Game{}.name) {
        return Game{};
    }
    const std::vector<Game> linked = linked_games();
    if (const auto latest = std::ranges::find(linked.rbegin(), linked.rend(), name, &Game::name);
        latest != linked.rend()) {
        return *latest;
    }
    const auto index = static_cast<std::size_t>(std::ranges::find(game_designs, name, &GameDesign::name) -
                                                game_designs.begin());
    if (index == game_designs.size()) {
        return std::nullopt;
    }
    return value_or_throw(compile(std::string{name}, game_designs[index].make()), "a built-in game");
}

}  // namespace kartstep
