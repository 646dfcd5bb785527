#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

// The one place where bytes become text.

namespace kartstep {

struct Character {
    std::optional<char32_t> code;  ///< Empty for a byte that is not UTF-8.
    std::string_view bytes;
};

/// Removes the first character from `text`, which must not be empty.
[[nodiscard]] Character take_character(std::string_view& text);

/// Whether the character can end a line, command a terminal, or reorder the text around it.
[[nodiscard]] constexpr bool disturbs_display(char32_t code) {
    const bool control = code < 0x20 || (code >= 0x7f && code <= 0x9f);
    const bool separator = code == 0x2028 || code == 0x2029;
    const bool bidirectional = code == 0x061c || code == 0x200e || code == 0x200f ||
                               (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return control || separator || bidirectional;
}

/// One line of JSON with the same meaning, in which every character that disturbs a display is `\uNNNN`.
[[nodiscard]] std::string displayable_json(std::string_view line);

}  // namespace kartstep
