#include "codec/text.hpp"

#include <fmt/format.h>

#include "base/unicode.hpp"

namespace kartstep {

std::string to_hex(ByteView bytes) {
    std::string text;
    for (const std::uint8_t byte : bytes) {
        text += fmt::format("{:02x}", byte);
    }
    return text;
}

std::string to_hex(std::uint64_t value) {
    return fmt::format("{:016x}", value);
}

std::string printable(std::string_view text) {
    std::string safe;
    while (!text.empty()) {
        if (const Character next = take_character(text); next.code && !disturbs_display(*next.code)) {
            safe += next.bytes;
        } else {
            for (const std::uint8_t byte : bytes_of(next.bytes)) {
                safe += fmt::format("\\x{:02x}", byte);
            }
        }
    }
    return safe;
}

std::string_view trimmed(std::string_view text) {
    for (std::size_t before = 0; before != text.size();) {
        before = text.size();
        for (const std::string_view space : {" ", "\t", "\r", "\n", "\xc2\xa0"}) {
            text.remove_prefix(text.starts_with(space) ? space.size() : 0);
            text.remove_suffix(text.ends_with(space) ? space.size() : 0);
        }
    }
    return text;
}

}  // namespace kartstep
