#include "base/unicode.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <tuple>

namespace kartstep {

std::string_view saved_text(ByteView content) {
    // A tool that joins files can leave more than one.
    while (utf8::starts_with_bom(content.begin(), content.end())) {
        content = content.subspan(3);
    }
    return text_of(content);
}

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

std::size_t count_characters(std::string_view text) {
    std::size_t count = 0;
    for (; !text.empty(); ++count) {
        std::ignore = take_character(text);
    }
    return count;
}

std::string_view cut_to_bytes(std::string_view text, std::size_t bytes_max) {
    std::size_t size = 0;
    for (std::string_view rest = text; !rest.empty();) {
        const std::size_t longer = size + take_character(rest).bytes.size();
        if (longer > bytes_max) {
            break;
        }
        size = longer;
    }
    return text.substr(0, size);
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
