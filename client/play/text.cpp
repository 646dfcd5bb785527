#include "client/play/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace kartstep::play {

std::string clock_text(double seconds) {
    const long long milliseconds = std::llround(std::max(seconds, 0.0) * 1e6) / 1000;
    return fmt::format("{}:{:02}.{:03}", milliseconds / 60'000, milliseconds / 1000 % 60,
                       milliseconds % 1000);
}

std::string gap_text(double seconds) {
    return fmt::format("{:+.2f}", std::abs(seconds) < 0.005 ? 0.0 : seconds);
}

std::string_view ordinal_suffix(int number) {
    if (number % 100 / 10 == 1) {
        return "th";
    }
    return number % 10 == 1 ? "st" : number % 10 == 2 ? "nd" : number % 10 == 3 ? "rd" : "th";
}

std::string one_line(std::string_view utf8, std::size_t characters_max) {
    std::string line;
    std::size_t characters = 0;
    for (const char letter : utf8) {
        const auto byte = static_cast<unsigned char>(letter);
        const bool continues = (byte & 0xC0U) == 0x80U;
        if (!continues && ++characters > characters_max) {
            return line + "..";
        }
        line += byte < 0x20 || byte == 0x7F ? ' ' : letter;
    }
    return line;
}

}  // namespace kartstep::play
