#include <fmt/format.h>
#include <fmt/ranges.h>

#include <concepts>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/paths.hpp"
#include "codec/error.hpp"
#include "codec/game_codec.hpp"
#include "codec/text.hpp"
#include "codec/to_double.hpp"
#include "content/changed_game.hpp"
#include "content/games.hpp"
#include "handling/tuning_fields.hpp"
#include "import/game_source.hpp"
#include "import/game_writer.hpp"
#include "import/text_file.hpp"
#include "report/json.hpp"
#include "report/text_table.hpp"
#include "tools/commands.hpp"
#include "tools/replay/opened_replay.hpp"

namespace kartstep {
namespace {

struct GameRequest {
    std::string source;
    std::string out;
    bool all = false;
    bool json = false;
};

Game requested_game(const GameRequest& request) {
    return lower_case(request.source).ends_with(".ksr")
               ? open_replay(request.source, {}).replay->header.setup.game
               : open_game(request.source);
}

template <class Entry>
Json keys_json(const Entry& entry, Json json = {}) {
    Entry::describe(entry, [&]<class Key>(const Key& key, const auto& value) {
        if constexpr (std::same_as<Key, TextKey>) {
            json.set(key.name, value);
        } else if constexpr (std::same_as<Key, ListKey>) {
            Json list = Json::array();
            for (const auto& child : value) {
                list.push(keys_json(child));
            }
            json.set(key.name, std::move(list));
        } else {
            const std::int64_t raw = to_raw(value);
            json.set(key.name, key.notation == Notation::boolean  ? Json{raw != 0}
                               : key.notation == Notation::choice ? Json{field_text(key, raw)}
                               : key.notation == Notation::fixed  ? Json{to_double(Fixed::from_raw(raw))}
                                                                  : Json{raw});
        }
    });
    return json;
}

std::vector<std::string> names_in(const auto& list) {
    std::vector<std::string> names;
    names.reserve(list.size());
    for (const auto& entry : list) {
        names.push_back(entry.appearance.name);
    }
    return names;
}

/// A game in a few words, for people and as JSON.
struct GameSummary {
    TableRow row;
    Json json;
};

GameSummary summary_of(const Game& game) {
    GameSummary summary{.row = {game_label(game)}};
    summary.json.set("name", game.name).set("changed", is_changed(game)).set("default", game.is_classic());
    summary.json.set("rules", game.is_classic() ? Json{} : Json{game.id}).set("teams", game.teams);
    const Result<GameFile> file = file_of(game);
    if (!file) {
        summary.json.set("mode", {}).set("items", {}).set("boxes", {}).set("hazards", {});
        summary.row.emplace_back(game.is_classic() ? "race" : "its own");
        summary.row.push_back(game.is_classic()
                                  ? "the track's bananas, boosts and oil (default)"
                                  : fmt::format("by the code {}, version {}", game.id, game.version));
        return summary;
    }
    const std::string_view mode = mode_names[static_cast<std::size_t>(file->mode)];
    summary.json.set("mode", mode);
    for (const auto& [key, names] :
         {std::pair{"items", names_in(file->items)}, std::pair{"boxes", names_in(file->boxes)},
          std::pair{"hazards", names_in(file->hazards)}}) {
        Json list = Json::array();
        for (const std::string& name : names) {
            list.push(name);
        }
        summary.json.set(key, std::move(list));
    }
    summary.row.emplace_back(mode);
    summary.row.push_back(file->items.empty() ? "none"
                                              : fmt::to_string(fmt::join(names_in(file->items), ", ")));
    return summary;
}

ExitStatus print_games(const std::vector<Game>& games, bool json) {
    std::vector<TableRow> rows{{"game", "mode", "items"}};
    for (const Game& game : games) {
        GameSummary summary = summary_of(game);
        if (json) {
            summary.json.print();
        }
        rows.push_back(std::move(summary.row));
    }
    if (!json) {
        fmt::print("{}", text_table(std::move(rows), "<<"));
    }
    return ExitStatus::success;
}

ExitStatus list_games(const GameRequest& request) {
    std::vector<Game> games;
    for (const std::string& name : builtin_game_names()) {
        games.push_back(open_game(name));
    }
    return print_games(games, request.json);
}

ExitStatus show_game(const GameRequest& request) {
    const Game game = requested_game(request);
    const GameFile file = value_or_throw(file_of(game), request.source);
    if (request.json) {
        Json json;
        json.set("name", game.name);
        keys_json(file, std::move(json)).print();
    } else {
        fmt::print("{}", game_toml(game.name, file, request.all));
    }
    return ExitStatus::success;
}

ExitStatus check_game(const GameRequest& request) {
    return print_games({requested_game(request)}, request.json);
}

ExitStatus import_game(const GameRequest& request) {
    // `--game` goes by the extension.
    if (!lower_case(request.out).ends_with(".ksgame")) {
        throw InputError{request.out, "the name of a baked game must end in .ksgame"};
    }
    const Game game = requested_game(request);
    write_output(to_path(request.out), baked_game_file, encode_game(game));
    return print_games({game}, request.json);
}

}  // namespace

void add_game_command(const Options& program) {
    const auto request = std::make_shared<GameRequest>();
    const Options game = program.subcommand("game", "List, check and bake games: items, hazards and modes");
    const auto add = [&](const std::string& name, const std::string& help,
                         ExitStatus (*action)(const GameRequest&)) {
        const Options options = game.subcommand(name, help);
        options.flag("--json", request->json, "Print one JSON object a line");
        options.on_run([request, action] { return action(*request); });
        return options;
    };
    const auto with_source = [&](const Options& options) {
        options.text("game,--game", request->source, "A built-in name, a TOML or .ksgame file, or a replay");
        options.require("game");
        return options;
    };
    add("list", "List the built-in games", list_games);
    with_source(add("show", "Print a game as a TOML file to start from", show_game))
        .flag("--all", request->all, "Print every key, even at its default");
    with_source(add("check", "Find a game file's first mistake, or sum it up", check_game));
    const Options baking = with_source(add("import", "Bake a game to a file", import_game));
    baking.text("--out", request->out, "The .ksgame file to write");
    baking.require("--out");
}

}  // namespace kartstep
