#include "bot/skill.hpp"

#include <algorithm>
#include <cstddef>

#include "math/decimal.hpp"

namespace kartstep {
namespace {

constexpr std::array<std::int64_t, bot_skill_names.size()> named_hundredths{0, 40, 70, 100};
constexpr std::int64_t weakest_value = 99;

bool is_named(BotSkill skill) {
    return static_cast<std::size_t>(skill) < bot_skill_names.size();
}

std::int64_t hundredths_of(BotSkill skill) {
    return is_named(skill) ? named_hundredths[static_cast<std::size_t>(skill)]
                           : std::clamp<std::int64_t>(static_cast<int>(skill) - weakest_value, 0, 100);
}

std::optional<BotSkill> skill_of_hundredths(std::int64_t hundredths) {
    if (hundredths < 0 || hundredths > 100) {
        return std::nullopt;
    }
    const auto named = std::ranges::find(named_hundredths, hundredths);
    return BotSkill{static_cast<std::uint8_t>(
        named != named_hundredths.end() ? named - named_hundredths.begin() : weakest_value + hundredths)};
}

}  // namespace

BotSkill bot_skill(Fixed strength) {
    return skill_of_hundredths((clamp(strength, {}, 1_fx) * 100).round()).value_or(BotSkill::master);
}

Fixed strength_of(BotSkill skill) {
    return Fixed::ratio(hundredths_of(skill), 100);
}

std::optional<BotSkill> bot_skill_from_text(std::string_view text) {
    if (const auto name = std::ranges::find(bot_skill_names, text); name != bot_skill_names.end()) {
        return bot_skill_from_value(name - bot_skill_names.begin());
    }
    const std::optional<Decimal> number = parse_decimal(text);
    const std::optional<Fixed> hundredths = number ? product_to_fixed(*number, {1, 2}) : std::nullopt;
    return hundredths && *hundredths == Fixed::whole(hundredths->floor())
               ? skill_of_hundredths(hundredths->floor())
               : std::nullopt;
}

std::string to_string(BotSkill skill) {
    if (is_named(skill)) {
        return std::string{bot_skill_names[static_cast<std::size_t>(skill)]};
    }
    const std::int64_t hundredths = hundredths_of(skill);
    return std::to_string(hundredths / 100) + "." + std::to_string(hundredths / 10 % 10) +
           (hundredths % 10 != 0 ? std::to_string(hundredths % 10) : "");
}

std::optional<BotSkill> bot_skill_from_value(std::int64_t value) {
    if (value < 0) {
        return std::nullopt;
    }
    return skill_of_hundredths(value < std::ssize(named_hundredths)
                                   ? named_hundredths[static_cast<std::size_t>(value)]
                                   : value - weakest_value);
}

}  // namespace kartstep
