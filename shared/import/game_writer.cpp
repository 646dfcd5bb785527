#include "import/game_writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <concepts>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "base/unicode.hpp"
#include "handling/tuning_fields.hpp"
#include "import/game_keys.hpp"

namespace kartstep {
namespace {

std::string in_toml_quotes(std::string_view text) {
    std::string quoted = "\"";
    while (!text.empty()) {
        const Character character = take_character(text);
        const char32_t code = character.code.value_or(U'\ufffd');
        if (!character.code || disturbs_display(code)) {
            quoted += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(code));
        } else {
            quoted.append(code == '"' || code == '\\' ? "\\" : "").append(character.bytes);
        }
    }
    return quoted + '"';
}

std::string meaning_of(const Field& field) {
    if (field.notation == Notation::boolean || is_colour(field)) {
        return std::string{field.help};
    }
    return field.notation == Notation::choice
               ? fmt::format("{} ({})", field.help, fmt::join(field.choices, ", "))
               : fmt::format("{} ({} to {})", field.help, field_text(field, field.min),
                             field_text(field, field.max));
}
std::string meaning_of(const TextKey& key) {
    return std::string{key.help};
}
std::string meaning_of(const ListKey& key) {
    return fmt::format("{} (up to {})", key.help, key.size_max);
}

class GameWriter {
public:
    explicit GameWriter(bool all) : all_{all} {}

    /// A line for each key. `prefix` can make them comments.
    template <class Owner, class Entry>
    void write_table(const Owner& owner, const Entry& entry, std::string_view prefix = {}) {
        constexpr bool is_top = std::same_as<Entry, GameFile>;
        bool is_first = true;
        Entry::describe(entry, [&]<class Key>(const Key& key, const auto& value) {
            const bool heads = std::exchange(is_first, false) && is_heading(key);
            if constexpr (is_top && std::same_as<Key, ListKey>) {
                write_tables(entry, key, value);
            } else if (const std::string_view lack = lack_of(owner, entry, &value);
                       all_ || heads || (lack.empty() && !is_default<Entry>(key, value))) {
                std::string line = fmt::format("{}{} = {}", lack.empty() ? prefix : "# ", key.name,
                                               value_text(entry, key, value));
                explain(key, lack, line);
                if constexpr (std::same_as<Key, ListKey>) {
                    explain_entries(value);
                }
            }
        });
    }

    std::string text;

private:
    template <class Entry>
    void write_tables(const GameFile& file, const ListKey& key, const std::vector<Entry>& list) {
        for (const Entry& entry : list) {
            text += '\n';
            explain(key, {}, fmt::format("[[{}]]", key.name));
            write_table(file, entry);
        }
        if (list.empty() && all_) {
            text += '\n';
            explain(key, {}, fmt::format("# [[{}]]", key.name));
            write_table(file, Entry{}, "# ");
        }
    }

    /// Adds `code`, with the key's meaning after its first line unless that has been given.
    void explain(const auto& key, std::string_view lack, std::string_view code) {
        const std::string meaning = meaning_of(key);
        const std::string_view first = code.substr(0, code.find('\n'));
        if (explained_.insert(std::string{key.name} + meaning).second) {
            text += fmt::format("{:<26} # {}{}{}", first, meaning, lack.empty() ? "" : "; needs ", lack);
        } else {
            text += first;
        }
        text.append(code.substr(first.size())).append("\n");
    }

    /// The keys of entries that are written on one line.
    template <class Entry>
    void explain_entries(const std::vector<Entry>& /*list*/) {
        const Entry blank{};
        Entry::describe(blank, [&](const auto& key, const auto& value) {
            if (!explained_.contains(std::string{key.name} + meaning_of(key))) {
                explain(key, {}, fmt::format("#   {} = {}", key.name, value_text(blank, key, value)));
            }
        });
    }

    template <class Entry, class Key>
    static bool is_default([[maybe_unused]] const Key& key, const auto& value) {
        if constexpr (std::same_as<Key, Field>) {
            return to_raw(value) == default_of<Entry>(key);
        } else {
            return value.empty();
        }
    }

    static std::string value_text(const auto& /*owner*/, const Field& field, const auto& value) {
        const std::int64_t raw = to_raw(value);
        if (is_colour(field)) {
            return fmt::format("0x{:06x}", raw);
        }
        return field.notation == Notation::choice ? in_toml_quotes(field_text(field, raw))
                                                  : field_text(field, raw);
    }

    static std::string value_text(const auto& /*owner*/, const TextKey& /*key*/, const std::string& value) {
        return in_toml_quotes(value);
    }

    template <class Entry>
    static std::string value_text(const auto& owner, const ListKey& /*key*/, const std::vector<Entry>& list) {
        std::vector<std::string> entries;
        for (const Entry& entry : list) {
            std::vector<std::string> pairs;
            Entry::describe(entry, [&](const auto& key, const auto& value) {
                // A row of a table reads better whole, so only effects leave their defaults out.
                const bool is_plain = std::same_as<Entry, EffectSpec> && is_default<Entry>(key, value);
                if (pairs.empty() || (lack_of(owner, entry, &value).empty() && !is_plain)) {
                    pairs.push_back(fmt::format("{} = {}", key.name, value_text(entry, key, value)));
                }
            });
            entries.push_back(fmt::format("{{ {} }}", fmt::join(pairs, ", ")));
        }
        return entries.size() <= 1 ? fmt::format("[{}]", fmt::join(entries, ""))
                                   : fmt::format("[\n  {},\n]", fmt::join(entries, ",\n  "));
    }

    bool all_;
    std::set<std::string> explained_;
};

}  // namespace

std::string game_toml(std::string_view name, const GameFile& file, bool all) {
    GameWriter writer{all};
    writer.text =
        fmt::format("# A Kartstep game. Save it, change it, and race it with --game FILE.\n{}\nname = {}\n",
                    all ? "" : "# Keys that are left out have their defaults, which --all shows.\n",
                    in_toml_quotes(name));
    writer.write_table(file, file);
    return std::move(writer.text);
}

}  // namespace kartstep
