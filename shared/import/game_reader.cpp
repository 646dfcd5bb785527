#include "import/game_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <concepts>
#include <span>
#include <utility>
#include <vector>

#include "base/hints.hpp"
#include "base/input_error.hpp"
#include "codec/text_input.hpp"
#include "import/game_keys.hpp"
#include "import/text_file.hpp"

namespace kartstep {
namespace {

std::string key_path_text(std::vector<KeyStep> path) {
    return to_string(GameFileProblem{std::move(path), {}});
}

std::vector<std::string> top_keys() {
    std::vector<std::string> names = key_names<GameFile>();
    names.insert(names.end(), {"name", "base"});
    return names;
}

void allow_game_keys(const TomlValue& table, const std::vector<std::string>& known) {
    for (const TomlValue& entry : table.as_table()) {
        if (std::ranges::count(known, entry.key) != 0) {
            continue;
        }
        if (std::ranges::count(top_keys(), entry.key) != 0) {
            entry.fail(entry.key + " belongs to the whole game: put it above the first line in [[brackets]]");
        }
        const std::string hint = hint_for(entry.key, known);
        entry.fail("unknown key " + excerpt(entry.key) + (table.key.empty() ? "" : " in " + table.key) +
                   (hint.empty() ? "; 'kartstep game show party --all' has every key" : hint));
    }
}

std::int64_t read_colour(const TomlValue& value, const Field& field) {
    std::array<std::uint8_t, 3> rgb{};
    if (value.kind == TomlValue::Kind::number) {
        return value.as_integer(field.min, field.max);
    }
    if (!value.text.starts_with('#') || !read_hex(std::string_view{value.text}.substr(1), rgb)) {
        value.fail(value.key + R"( must have the form 0xRRGGBB or "#rrggbb")");
    }
    return rgb[0] << 16 | rgb[1] << 8 | rgb[2];
}

std::int64_t read_game_number(const TomlValue& value, const Field& field) {
    switch (field.notation) {
        case Notation::boolean:
            return value.as_boolean() ? 1 : 0;
        case Notation::choice:
            return static_cast<std::int64_t>(value.as_choice(field.choices));
        case Notation::fixed:
            return value.as_fixed(Fixed::from_raw(field.min), Fixed::from_raw(field.max)).raw();
        default:
            return is_colour(field) ? read_colour(value, field) : value.as_integer(field.min, field.max);
    }
}

/// An entry's table. A text stands for one with only its heading: `"oil"` for `{ item = "oil" }`.
template <class Entry>
TomlValue table_of(const TomlValue& value) {
    std::string heading;
    bool is_first = true;
    const Entry blank{};
    Entry::describe(blank, [&](const auto& key, const auto& /*value*/) {
        if (std::exchange(is_first, false) && is_heading(key)) {
            heading = key.name;
        }
    });
    TomlValue table = value;
    if (value.kind == TomlValue::Kind::string && !heading.empty()) {
        table.kind = TomlValue::Kind::table;
        table.children = {value};
        table.children.front().key = heading;
    }
    if (table.kind != TomlValue::Kind::table) {
        value.fail(fmt::format("each entry of {} must be a table, such as {{ {} = ... }}", value.key,
                               key_names<Entry>().front()));
    }
    allow_game_keys(table, key_names<Entry>());
    if (!heading.empty()) {
        static_cast<void>(table.at(heading));
    }
    return table;
}

class GameReader {
public:
    template <class Owner, class Entry>
    void read_entry(const TomlValue& table, const Owner& owner, Entry& entry) {
        Entry::describe(entry, [&](const auto& key, auto& value) {
            if (const TomlValue* const written = table.find(key.name)) {
                path_.push_back({key.name});
                places.keys[key_path_text(path_)] = written->line;
                read_value(*written, entry, key, value);
                path_.pop_back();
            }
        });
        settle_idle_keys(table, owner, entry);
    }

    GamePlaces places;

private:
    /// A number that can have no effect is refused. One left over from the base goes back to its default.
    template <class Owner, class Entry>
    static void settle_idle_keys(const TomlValue& table, const Owner& owner, Entry& entry) {
        Entry::describe(entry, [&]<class Key, class Value>(const Key& key, Value& value) {
            if constexpr (std::same_as<Key, Field>) {
                const std::string_view lack = lack_of(owner, std::as_const(entry), &value);
                if (lack.empty() || to_raw(value) == default_of<Entry>(key)) {
                    return;
                }
                if (const TomlValue* const written = table.find(key.name)) {
                    written->fail(fmt::format("{} has no effect without {}", key.name, lack));
                }
                value = from_raw<Value>(default_of<Entry>(key));
            } else if constexpr (std::same_as<Key, ListKey>) {
                for (auto& child : value) {
                    settle_idle_keys(TomlValue{}, entry, child);
                }
            }
        });
    }

    template <class Owner, class Value>
    static void read_value(const TomlValue& written, const Owner& /*owner*/, const Field& field,
                           Value& value) {
        value = from_raw<Value>(read_game_number(written, field));
    }

    template <class Owner>
    static void read_value(const TomlValue& written, const Owner& /*owner*/, const TextKey& /*key*/,
                           std::string& text) {
        text = written.as_string();
    }

    template <class Owner, class Entry>
    void read_value(const TomlValue& written, const Owner& owner, const ListKey& key,
                    std::vector<Entry>& list) {
        // One entry needs no brackets.
        const std::span<const TomlValue> values =
            written.kind == TomlValue::Kind::array ? std::span{written.children} : std::span{&written, 1};
        constexpr bool is_named = requires(Entry entry) { entry.appearance; };
        if (!is_named || values.empty()) {
            list.clear();
        }
        std::vector<std::string> names;
        for (const TomlValue& value : values) {
            const TomlValue table = table_of<Entry>(value);
            std::size_t index = list.size();
            if constexpr (is_named) {
                const std::string& name = table.at(key_names<Entry>().front()).as_string();
                if (std::ranges::count(names, name) != 0) {
                    value.fail(fmt::format("two {} are named {}", key.name, excerpt(name)));
                }
                names.push_back(name);
                const auto name_of = [](const Entry& entry) { return entry.appearance.name; };
                index = static_cast<std::size_t>(std::ranges::find(list, name, name_of) - list.begin());
                if constexpr (std::same_as<Entry, ItemSpec>) {
                    places.items[name] = value.line;
                }
            }
            if (index >= key.size_max) {
                value.fail(fmt::format("{} may have at most {} entries", key.name, key.size_max));
            }
            list.resize(std::max(list.size(), index + 1));
            path_.back().index = index;
            places.keys[key_path_text(path_)] = value.line;
            read_entry(table, owner, list[index]);
        }
    }

    std::vector<KeyStep> path_;
};

}  // namespace

void GamePlaces::fail(const TomlValue& document, const GameFileProblem& problem) const {
    for (std::vector<KeyStep> path = problem.path; !path.empty(); path.pop_back()) {
        if (const auto found = keys.find(key_path_text(path)); found != keys.end()) {
            // The line says which entry, and its position would count those of the base.
            throw InputError{place_in(*document.file, found->second),
                             fmt::format("{} {}", problem.path.back().key, problem.cause)};
        }
    }
    document.fail(to_string(problem));
}

GamePlaces read_game_keys(const TomlValue& document, GameFile& file) {
    allow_game_keys(document, top_keys());
    GameReader reader;
    reader.read_entry(document, file, file);
    return std::move(reader.places);
}

}  // namespace kartstep
