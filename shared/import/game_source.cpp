#include "import/game_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <utility>
#include <vector>

#include "base/hints.hpp"
#include "base/paths.hpp"
#include "base/unicode.hpp"
#include "codec/error.hpp"
#include "codec/files.hpp"
#include "codec/game_codec.hpp"
#include "content/games.hpp"
#include "import/game_reader.hpp"
#include "import/text_file.hpp"

namespace kartstep {
namespace {

std::string game_hint(std::string_view name) {
    const std::string hint = hint_for(name, builtin_game_names());
    return hint.empty() ? "; 'kartstep game list' has the built-in ones" : hint;
}

GameFile base_of(const TomlValue& document) {
    const TomlValue* const base = document.find("base");
    if (base == nullptr) {
        return {};
    }
    const std::optional<Game> builtin = builtin_game(base->as_string());
    if (!builtin) {
        base->fail("base " + excerpt(base->text) + " is unknown" + game_hint(base->text));
    }
    Result<GameFile> file = file_of(*builtin);
    if (!file) {
        base->fail(file.problem().message);
    }
    return *std::move(file);
}

bool is_given(const GameFile& file, const std::string& item) {
    return std::ranges::any_of(file.boxes, [&](const BoxSpec& box) {
        return std::ranges::count(box.gives, item, &DrawSpec::item) != 0;
    });
}

/// Whether the document has said what any box gives.
bool has_own_tables(const GameFile& file, const GameFile& base) {
    for (std::size_t i = 0; i < file.boxes.size(); ++i) {
        if (file.boxes[i].gives != (i < base.boxes.size() ? base.boxes[i].gives : std::vector<DrawSpec>{})) {
            return true;
        }
    }
    return false;
}

/// The mean of those that are not 0.
std::uint16_t usual_weight(const BoxSpec& box, std::uint16_t DrawSpec::* place) {
    int sum = 0;
    int count = 0;
    for (const DrawSpec& draw : box.gives) {
        sum += draw.*place;
        count += draw.*place != 0 ? 1 : 0;
    }
    return static_cast<std::uint16_t>(count == 0 ? 1 : sum / count);
}

std::string free_box_name(const GameFile& file) {
    std::string name = "box";
    const auto is_taken = [&](const BoxSpec& box) { return box.appearance.name == name; };
    for (int number = 2; std::ranges::any_of(file.boxes, is_taken); ++number) {
        name = fmt::format("box {}", number);
    }
    return name;
}

/// Puts the items that the base lacks into every box that draws, or else into a new one.
void box_new_items(GameFile& file, const GameFile& base) {
    for (const ItemSpec& item : file.items) {
        const std::string& name = item.appearance.name;
        if (base.find_item(name)) {
            continue;
        }
        if (std::ranges::all_of(file.boxes, &BoxSpec::levels)) {
            file.boxes.push_back({.appearance = {.name = free_box_name(file)}});
        }
        for (BoxSpec& box : file.boxes) {
            if (!box.levels) {
                box.gives.push_back({name, usual_weight(box, &DrawSpec::first),
                                     usual_weight(box, &DrawSpec::middle),
                                     usual_weight(box, &DrawSpec::last)});
            }
        }
    }
}

}  // namespace

Result<GameFile> file_of(const Game& game) {
    if (game.id != GameFile::rules_id || game.version != GameFile::rules_version) {
        return Problem{fmt::format("{} is {}, not a game file; start from one that is, such as party",
                                   excerpt(game.name),
                                   game.is_classic() ? "the engine's own bananas, boosts and oil"
                                                     : "played by the code " + excerpt(game.id))};
    }
    return decompile(game.values);
}

Game game_from_toml(const TomlValue& document, std::string_view name) {
    if (document.as_table().empty()) {
        document.fail("the file has no keys; 'kartstep game show party' prints a game to start from");
    }
    if (const TomlValue* const own = document.find("name")) {
        name = own->as_string();
        if (name.empty() || name.size() > name_bytes_max) {
            own->fail(fmt::format("name must be a text of 1 to {} bytes", name_bytes_max));
        }
    }
    const GameFile base = base_of(document);
    GameFile file = base;
    const GamePlaces places = read_game_keys(document, file);
    if (!has_own_tables(file, base)) {
        box_new_items(file, base);
    }
    const auto require_sound = [&] {
        if (const std::optional<GameFileProblem> problem = check(file)) {
            places.fail(document, *problem);
        }
    };
    // Before any item is dropped, while the places' positions hold.
    if (!file.boxes.empty()) {
        require_sound();
    }
    for (const auto& [item, line] : places.items) {
        if (!is_given(file, item)) {
            throw InputError{place_in(*document.file, line),
                             "no box gives " + excerpt(item) + "; add it to the gives of one"};
        }
    }
    std::erase_if(file.items, [&](const ItemSpec& item) { return !is_given(file, item.appearance.name); });
    require_sound();
    return value_or_throw(compile(std::string{cut_to_bytes(name, name_bytes_max)}, file), *document.file);
}

Game open_game(const std::string& name_or_path) {
    if (std::optional<Game> builtin = builtin_game(name_or_path)) {
        return *std::move(builtin);
    }
    const std::filesystem::path path = to_path(name_or_path);
    std::error_code error;
    if (!std::filesystem::exists(path, error) && !path.has_extension()) {
        throw InputError{name_or_path, "no such game or file" + game_hint(name_or_path)};
    }
    const Bytes bytes = read_file(path, toml_bytes_max);
    if (lower_case(path_text(path.extension())) == ".ksgame") {
        return value_or_throw(decode_game(bytes), name_or_path);
    }
    return game_from_toml(parse_toml(text_in_file(bytes, name_or_path), name_or_path),
                          path_text(path.stem()));
}

}  // namespace kartstep
