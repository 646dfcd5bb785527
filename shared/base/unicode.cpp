#include "base/unicode.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>

namespace kartstep {

Character take_character(std::string_view& text) {
    constexpr std::size_t character_bytes_max = 4;
    const char* const start = text.data();
    const char* const valid_end =
        utf8::find_invalid(start, start + std::min(text.size(), character_bytes_max));
    Character character{.bytes = text.substr(0, 1)};
    if (const char* end = start; valid_end != start) {
        character.code = utf8::next(end, valid_end);
        character.bytes = {start, end};
    }
    text.remove_prefix(character.bytes.size());
    return character;
}

std::string displayable_json(std::string_view line) {
    std::string safe;
    safe.reserve(line.size());
    while (!line.empty()) {
        if (const Character next = take_character(line); next.code && disturbs_display(*next.code)) {
            safe += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(*next.code));
        } else {
            safe += next.bytes;
        }
    }
    return safe;
}

}  // namespace kartstep
