#include "bot/form.hpp"

#include "math/inlining.hpp"

namespace kartstep {
namespace {

/// The most that a race's form, and a spell's luck, add to a level or take from it.
constexpr Fixed form_max = 0.08_fx;
constexpr Fixed luck_max = 0.2_fx;

// The levels that techniques need.
constexpr Fixed full_pace_level = 0.18_fx;
constexpr Fixed drift_level = 0.16_fx;
constexpr Fixed trick_level = 0.5_fx;
constexpr Fixed fast_line_level = 0.5_fx;
constexpr Fixed bold_level = 0.55_fx;

}  // namespace

Form::Form(BotSkill skill, Random& random)
    : strength_{strength_of(skill)}, race_form_{random.between(-form_max, form_max)} {
    start_spell(0, random);
    // Pressing too soon wastes the start's boost.
    const Fixed unsure = clamp(0.6_fx - strength_ - race_form_, {}, 0.65_fx);
    style_.start_ticks =
        static_cast<int>(random.between(is_beginner(skill) ? 0 : 3, 7 + (unsure * 35).round()));
    // Or it is caught napping.
    if (random.between({}, 1_fx) < 1_fx - strength_) {
        style_.start_ticks = 0;
    }
}

KARTSTEP_NOINLINE void Form::start_spell(std::uint32_t tick, Random& random) {
    spell_tick_ = tick;
    spell_ticks_ = static_cast<std::uint32_t>(
        random.between(std::int64_t{2} * ticks_per_second, std::int64_t{5} * ticks_per_second));
    const Fixed level = strength_ + race_form_ + random.between(-luck_max, luck_max);
    style_.daring = lerp(0.75_fx, 1.12_fx, min(level, 1_fx));
    style_.pace = min(lerp(0.82_fx, 1_fx, max(level, -0.1_fx) / full_pace_level), 1_fx);
    style_.wander = clamp(2.5_fx - level * 3, 0.1_fx, 2.5_fx);
    style_.drifts = level >= drift_level;
    style_.tricks = level >= trick_level;
    style_.fast_line = level >= fast_line_level;
    style_.bold = level >= bold_level;
    // Planning is dear, so good form does not bring it. It comes in from an expert's strength to a master's.
    style_.plans = random.between(0.705_fx, 0.995_fx) < strength_;
    // A plan shows when that is too much.
    style_.daring *= style_.plans ? 1.2_fx : 1_fx;
    style_.overlooks = random.between({}, 1_fx) < (style_.plans ? 0.03_fx : 0.24_fx);
}

bool is_beginner(BotSkill skill) {
    return strength_of(skill) < 0.2_fx;
}

}  // namespace kartstep
