#include "codec/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace kartstep {
namespace {

/// Bytes in the printable UTF-8 character at the start of `text`; 0 if there is none.
std::size_t printable_length(ByteView text) {
    const std::uint8_t lead = text[0];
    if (lead < 0x80) {
        return lead >= 0x20 && lead != 0x7f ? 1 : 0;
    }
    const std::size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if (lead < 0xc2 || lead > 0xf4 || text.size() < length ||
        !std::ranges::all_of(text.subspan(1, length - 1),
                             [](std::uint8_t byte) { return (byte & 0xc0) == 0x80; })) {
        return 0;
    }
    // The second byte rules out C1 controls, overlong forms, surrogates and values past U+10FFFF.
    const int least = lead == 0xc2 || lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    const int most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    return text[1] >= least && text[1] <= most ? length : 0;
}

}  // namespace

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
        const std::size_t length = printable_length(bytes_of(text));
        safe += length > 0 ? std::string{text.substr(0, length)} : "\\x" + to_hex(bytes_of(text).first(1));
        text.remove_prefix(std::max<std::size_t>(length, 1));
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
