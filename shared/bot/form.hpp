#pragma once

#include <cstdint>

#include "bot/pilot.hpp"
#include "bot/skill.hpp"
#include "math/random.hpp"

namespace kartstep {

/// How well a bot is driving just now. Its level is its strength, plus its form for the whole race, plus its
/// luck in a spell of a few seconds. Each technique needs a level, so a poor spell is a small mistake, and a
/// strength between two named ones has the better one's techniques for part of the time.
class Form {
public:
    Form(BotSkill skill, Random& random);

    /// Starts the next spell if it is due.
    void update(std::uint32_t tick, Random& random) {
        // After a jump back in time this wraps, and so is long.
        if (tick - spell_tick_ >= spell_ticks_) {
            start_spell(tick, random);
        }
    }

    [[nodiscard]] const Style& style() const { return style_; }

private:
    void start_spell(std::uint32_t tick, Random& random);

    Fixed strength_;
    Fixed race_form_;
    Style style_;
    std::uint32_t spell_tick_ = 0;
    std::uint32_t spell_ticks_ = 0;
};

/// Whether a bot is slow to see dangers and to use items.
[[nodiscard]] bool is_beginner(BotSkill skill);

}  // namespace kartstep
