#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace kartstep {

enum class BotSkill : std::uint8_t { novice, skilled, expert };
inline constexpr std::array<std::string_view, 3> bot_skill_names{"novice", "skilled", "expert"};

}  // namespace kartstep
