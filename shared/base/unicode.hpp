#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.hpp"

// The one place where bytes become text.

namespace kartstep {

/// The text of a file, without the byte-order mark that some editors put first.
[[nodiscard]] std::string_view saved_text(ByteView content);

struct Character {
    std::optional<char32_t> code;  ///< Empty for a byte that is not UTF-8.
    std::string_view bytes;
};

/// Removes the first character from `text`, which must not be empty.
[[nodiscard]] Character take_character(std::string_view& text);

/// A byte that is not UTF-8 counts as one.
[[nodiscard]] std::size_t count_characters(std::string_view text);

/// As many whole characters from the start as fit.
[[nodiscard]] std::string_view cut_to_bytes(std::string_view text, std::size_t bytes_max);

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
