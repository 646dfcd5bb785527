#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "rules/game_file.hpp"

// What the reader and the writer of game files both know of a key, besides its description.

namespace kartstep {

[[nodiscard]] constexpr bool is_colour(const Field& field) {
    return field.notation == Notation::integer && field.max == 0xffffff;
}

/// Whether the key says what its entry is, as `name` and `effect` do. Such a key comes first, and is needed.
[[nodiscard]] constexpr bool is_heading(const Field& field) {
    return field.notation == Notation::choice;
}
[[nodiscard]] constexpr bool is_heading(const TextKey& /*key*/) {
    return true;
}
[[nodiscard]] constexpr bool is_heading(const ListKey& /*key*/) {
    return false;
}

template <class Entry>
[[nodiscard]] std::vector<std::string> key_names() {
    std::vector<std::string> names;
    const Entry blank{};
    Entry::describe(blank, [&](const auto& key, const auto& /*value*/) { names.emplace_back(key.name); });
    return names;
}

/// The raw value of the number with that key in an entry that does not give it.
template <class Entry>
[[nodiscard]] std::int64_t default_of(const Field& field) {
    std::int64_t raw = 0;
    const Entry blank{};
    Entry::describe(blank, [&]<class Key>(const Key& key, const auto& value) {
        if constexpr (std::same_as<Key, Field>) {
            raw = key.name == field.name ? to_raw(value) : raw;
        }
    });
    return raw;
}

// Each returns what `member`, of the entry in that owner's list, lacks to have any effect, as in "a flight";
// or nothing, if it has one. A whole file is its own owner.

[[nodiscard]] std::string_view lack_of(const GameFile& owner, const GameFile& file, const void* member);
[[nodiscard]] std::string_view lack_of(const GameFile& owner, const ItemSpec& item, const void* member);
[[nodiscard]] std::string_view lack_of(const BoxSpec& owner, const DrawSpec& draw, const void* member);
[[nodiscard]] std::string_view lack_of(const EffectSpec& spec, const void* member);

[[nodiscard]] std::string_view lack_of(const auto& /*owner*/, [[maybe_unused]] const auto& entry,
                                       [[maybe_unused]] const void* member) {
    if constexpr (std::same_as<decltype(entry), const EffectSpec&>) {
        return lack_of(entry, member);
    } else {
        return {};
    }
}

}  // namespace kartstep
