#include "client/play/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/unicode.hpp"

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

std::string team_name(std::uint32_t team) {
    constexpr std::array names{"Red", "Blue", "Yellow", "Green", "Purple", "Orange", "Cyan", "Pink"};
    return team >= 1 && team <= names.size() ? names[team - 1] : std::to_string(team);
}

std::string one_line(std::string_view utf8, std::size_t characters_max) {
    std::string line;
    for (std::size_t characters = 0; !utf8.empty() && characters < characters_max; ++characters) {
        const Character next = take_character(utf8);
        line += next.code && disturbs_display(*next.code) ? " " : next.bytes;
    }
    return utf8.empty() ? line : line + "..";
}

}  // namespace kartstep::play
