#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace kartstep::play {

/// "1:02.345", cut to whole milliseconds so that a clock never runs ahead. A negative time shows as zero.
[[nodiscard]] std::string clock_text(double seconds);

/// "+0.25" behind, "-0.25" ahead.
[[nodiscard]] std::string gap_text(double seconds);

/// "st" for 1, "th" for 11.
[[nodiscard]] std::string_view ordinal_suffix(int number);

/// "Red" for team 1: the colour of its karts.
[[nodiscard]] std::string team_name(std::uint32_t team);

/// A name for one line: control characters become spaces, and a long one is cut between characters and
/// ends in "..".
[[nodiscard]] std::string one_line(std::string_view utf8, std::size_t characters_max);

}  // namespace kartstep::play
