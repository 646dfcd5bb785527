#include "codec/text_input.hpp"

#include "codec/sodium.hpp"

namespace kartstep {

std::string_view without_byte_order_mark(std::string_view text) {
    constexpr std::string_view mark = "\xef\xbb\xbf";
    while (text.starts_with(mark)) {
        text.remove_prefix(mark.size());
    }
    return text;
}

bool read_hex(std::string_view digits, std::span<std::uint8_t> bytes) {
    start_sodium();
    return digits.size() == 2 * bytes.size() && sodium_hex2bin(bytes.data(), bytes.size(), digits.data(),
                                                               digits.size(), nullptr, nullptr, nullptr) == 0;
}

}  // namespace kartstep
