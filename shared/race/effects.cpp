#include "race/effects.hpp"

#include <algorithm>
#include <utility>

#include "math/inlining.hpp"
#include "race/progress.hpp"
#include "race/recovery.hpp"

namespace kartstep {
namespace {

/// By how much a kart's pace changes in a tick: a slow bites in a few ticks, and lifts as quickly.
constexpr Fixed pace_step = 0.1_fx;

bool count_down(std::uint16_t& ticks) {
    return std::exchange(ticks, static_cast<std::uint16_t>(std::max(ticks - 1, 0))) > 0;
}

void push(Body& body, Vec3 per_tick) {
    body.shove = limited(body.shove + flat(per_tick), travel_max);
    body.climb += per_tick.y;
}

bool is_harmful(const Effect& effect) {
    return effect.kind == EffectKind::slow || effect.kind == EffectKind::spin ||
           effect.kind == EffectKind::stun;
}

bool is_racing(const Race& race, const KartState& kart) {
    return !kart.is_out() && !is_held(race, kart.progress);
}

/// False if a shield or the grace stops a hit.
bool takes_hit(const Race& race, std::size_t index, Effects& effects) {
    if (effects.shield_ticks > 0) {
        if (effects.shield_hits > 0) {
            --effects.shield_hits;
            effects.shield_ticks = effects.shield_hits == 0 ? std::uint16_t{0} : effects.shield_ticks;
        }
        return false;
    }
    if (effects.grace_ticks > 0 && !effects.just_hit) {
        return false;
    }
    with_model(race.vehicle(index).tuning, [&](auto, const auto& tuning) {
        if constexpr (requires { tuning.grace_seconds; }) {
            effects.grace_ticks = static_cast<std::uint16_t>(ticks_in(tuning.grace_seconds));
            effects.just_hit = effects.grace_ticks > 0;
        }
    });
    return true;
}

/// `own` is the state of the kart's model `M`.
template <class M>
void apply_to_model(const Effect& effect, KartState& kart, const auto& tuning, auto& own) {
    Effects& effects = kart.effects;
    const std::uint16_t ticks = std::min(effect.ticks, Effects::ticks_max);
    const std::uint16_t lasting = ticks != 0 ? ticks : Effect::usual_ticks;
    const auto lose_speed = [&] {
        if (effect.strength <= Fixed{}) {
            return;
        }
        const Fixed kept = 1_fx - min(effect.strength, 1_fx);
        if constexpr (requires { M::scale_speed(tuning, own, kept); }) {
            M::scale_speed(tuning, own, kept);
        } else {
            M::set_speed(tuning, own, M::readout(tuning, own).speed * kept);
        }
    };
    switch (effect.kind) {
        case EffectKind::boost: {
            const auto level = static_cast<std::uint8_t>(
                std::clamp<std::int64_t>(effect.strength.floor(), 1, boost_level_max));
            if (ticks == 0) {
                M::boost(tuning, own, level);
            } else if (effects.boost_ticks == 0 || level >= effects.boost_level) {
                effects.boost_ticks =
                    level == effects.boost_level ? std::max(ticks, effects.boost_ticks) : ticks;
                effects.boost_level = level;
            }
            break;
        }
        case EffectKind::slow:
            if (const Fixed share = clamp(effect.strength, {}, Effects::slowing_max);
                effects.slow_ticks == 0 || share >= effects.slowing) {
                effects.slow_ticks =
                    share == effects.slowing ? std::max(effects.slow_ticks, lasting) : lasting;
                effects.slowing = share;
            }
            break;
        case EffectKind::spin:
            lose_speed();
            M::suffer(tuning, own, Mishap::spin, kart.previous_input);
            effects.spin_ticks = std::max(effects.spin_ticks, ticks);
            break;
        case EffectKind::stun:
            lose_speed();
            if constexpr (requires { tuning.stun_seconds; }) {
                effects.stun_ticks =
                    std::max(effects.stun_ticks,
                             ticks != 0 ? ticks : static_cast<std::uint16_t>(ticks_in(tuning.stun_seconds)));
            } else {
                effects.stun_ticks = std::max(effects.stun_ticks, lasting);
            }
            break;
        case EffectKind::impulse: {
            const auto per_tick = [](Fixed speed) {
                return clamp(speed / ticks_per_second, -Effects::push_max, Effects::push_max);
            };
            const Vec3 change{per_tick(effect.vector.x), per_tick(effect.vector.y),
                              per_tick(effect.vector.z)};
            if (ticks == 0) {
                push(kart.body, change);
            } else {
                effects.push = change;
                effects.push_ticks = ticks;
            }
            break;
        }
        case EffectKind::shield: {
            const auto hits =
                static_cast<std::uint8_t>(std::clamp<std::int64_t>(effect.strength.floor(), 0, 255));
            const bool stronger = effects.shield_hits != 0 && (hits == 0 || hits > effects.shield_hits);
            if (effects.shield_ticks == 0 || stronger) {
                effects.shield_hits = hits;
                effects.shield_ticks = lasting;
            } else if (hits == effects.shield_hits) {
                effects.shield_ticks = std::max(effects.shield_ticks, lasting);
            }
            break;
        }
        case EffectKind::place:
            effects.stun_ticks = ticks;
            break;
        case EffectKind::eliminate:
            break;
    }
}

void give_all(const Race& race, KartState& kart, std::span<const Effect> effects, const KartEvents& events) {
    for (const Effect& effect : effects) {
        if (effect.kind == EffectKind::eliminate && !kart.is_out()) {
            kart.tally.eliminated_tick = events.tick + 1;
            events.add(EventKind::eliminated);
        } else if (effect.kind == EffectKind::place && effect.heading) {
            place_at(race, kart, effect.vector, *effect.heading, events);
        } else if (effect.kind == EffectKind::place) {
            place_along(race, kart, effect.strength, events);
        }
        with_model(
            race.vehicle(events.kart).tuning, kart.model,
            [&]<class M>(M, const auto& tuning, auto& own) { apply_to_model<M>(effect, kart, tuning, own); });
    }
}

}  // namespace

KARTSTEP_NOINLINE bool apply_effects(const Race& race, RaceState& state, std::span<const Effect> effects,
                                     const KartEvents& events) {
    if (std::ranges::any_of(effects, is_harmful)) {
        return apply_hit(race, state, effects, events);
    }
    KartState& kart = state.karts[events.kart];
    if (!is_racing(race, kart) &&
        (kart.is_out() || std::ranges::count(effects, EffectKind::eliminate, &Effect::kind) == 0)) {
        return false;
    }
    give_all(race, kart, effects, events);
    return true;
}

bool apply_hit(const Race& race, RaceState& state, std::span<const Effect> effects,
               const KartEvents& events) {
    KartState& kart = state.karts[events.kart];
    if (!is_racing(race, kart) || !takes_hit(race, events.kart, kart.effects)) {
        return false;
    }
    give_all(race, kart, effects, events);
    return true;
}

KARTSTEP_NOINLINE bool apply_mishap(const Race& race, RaceState& state, Mishap mishap, Input input,
                                    const KartEvents& events) {
    KartState& kart = state.karts[events.kart];
    if (!is_racing(race, kart) || !takes_hit(race, events.kart, kart.effects)) {
        return false;
    }
    with_model(race.vehicle(events.kart).tuning, kart.model, [&]<class M>(M, const auto& tuning, auto& own) {
        M::suffer(tuning, own, ExactModel<M> || mishap == Mishap::oil ? mishap : Mishap::spin, input);
    });
    return true;
}

KARTSTEP_NOINLINE void run_effects(const Race& race, std::size_t index, KartState& kart, Input& input) {
    Effects& effects = kart.effects;
    const bool boosted = count_down(effects.boost_ticks);
    const bool stunned = count_down(effects.stun_ticks);
    const bool spun = count_down(effects.spin_ticks);
    const bool spinning =
        with_model(race.vehicle(index).tuning, kart.model, [&](auto model, const auto& tuning, auto& own) {
            if (boosted) {
                model.hold_boost(tuning, own);
            }
            if (spun && !model.is_spinning(own)) {
                model.suffer(tuning, own, Mishap::spin, input);
            }
            return model.is_spinning(own);
        });
    if (stunned) {
        input = {};
    }
    if (!count_down(effects.slow_ticks)) {
        effects.slowing = {};
    }
    effects.boost_level = boosted ? effects.boost_level : std::uint8_t{0};
    const Fixed surge = boosted ? 0.1_fx * std::max(effects.boost_level - 1, 0) : Fixed{};
    effects.pace = approach(effects.pace,
                            (1_fx + surge) * (1_fx + effects.handicap) * (1_fx - effects.slowing), pace_step);

    if (count_down(effects.push_ticks)) {
        push(kart.body, effects.push);
    } else {
        effects.push = {};
    }
    if (!count_down(effects.shield_ticks)) {
        effects.shield_hits = 0;
    }
    effects.just_hit = false;
    if (!stunned && !spinning) {
        count_down(effects.grace_ticks);
    }
}

}  // namespace kartstep
