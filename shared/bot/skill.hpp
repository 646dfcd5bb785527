#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "math/fixed.hpp"

namespace kartstep {

/// How well a bot drives. Besides the named values, it holds the strengths that `bot_skill` gives.
enum class BotSkill : std::uint8_t { novice, skilled, expert, master };
inline constexpr std::array<std::string_view, 4> bot_skill_names{"novice", "skilled", "expert", "master"};
/// What `bot_skill_from_text` reads, for help and errors.
inline constexpr std::string_view bot_skill_choices =
    "novice, skilled, expert, master or a strength from 0 to 1 in hundredths";

/// The skill of a strength from 0 to 1, to the nearest hundredth. The named ones are 0, 0.4, 0.7 and 1.
[[nodiscard]] BotSkill bot_skill(Fixed strength);
[[nodiscard]] Fixed strength_of(BotSkill skill);

/// Reads a name, or a strength such as `0.55`.
[[nodiscard]] std::optional<BotSkill> bot_skill_from_text(std::string_view text);
/// Its name, or else its strength.
[[nodiscard]] std::string to_string(BotSkill skill);

/// Files store a skill as its value: 0 to 3 for the names, or 99 plus the strength in hundredths.
[[nodiscard]] std::optional<BotSkill> bot_skill_from_value(std::int64_t value);

}  // namespace kartstep
