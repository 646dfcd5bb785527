#include <algorithm>
#include <array>

#include "rules/file_rules.hpp"

// Using an item, and what a hit does.

namespace kartstep {
namespace {

/// An axis value at which the stick counts as pulled back.
constexpr int pulled_back = -64;
/// Metres at which a pull has done its work.
constexpr Fixed pull_gap_min = 6_fx;
/// Units of work for a hit, whose effects may set a kart down.
constexpr std::uint64_t hit_work = 300;

/// `forward` is a unit vector.
bool give_effects(RulesContext& context, std::size_t kart, std::span<const EffectSpec> specs, Vec2 forward,
                  bool is_hit) {
    std::array<Effect, HitSpec::effects_max> effects;
    std::ranges::transform(specs, effects.begin(), [&](const EffectSpec& spec) {
        return Effect{.kind = spec.effect,
                      .strength = spec.strength,
                      .ticks = static_cast<std::uint16_t>(ticks_in(spec.seconds)),
                      .vector = at_height(forward * spec.forward, spec.up)};
    });
    const auto given = std::span{effects}.first(specs.size());
    return is_hit ? context.hit(kart, given) : context.apply(kart, given);
}

Mishap mishap_of(DkrHit hit) {
    constexpr std::array mishaps{Mishap::spin, Mishap::oil, Mishap::blast, Mishap::squash, Mishap::bubble};
    return mishaps[static_cast<std::size_t>(hit)];
}

}  // namespace

bool FileRules::may_hit(const RulesContext& context, std::optional<std::uint8_t> by, std::size_t kart) const {
    return context.is_active(kart) && context.kart(kart).progress.recovery_ticks == 0 &&
           (!by || file_.friendly_fire || !context.race().are_team_mates(*by, kart));
}

void FileRules::hit(RulesContext& context, std::size_t kart, const Blow& blow) const {
    Hand& hand = state_of(context).hands[kart];
    const bool lingers = blow.kind >= file_.items.size() || file_.items[blow.kind].hits_on_touch;
    if (hand.safe_ticks > 0) {
        if (!lingers) {
            context.add_event(kart, EventKind::blocked, blow.kind, blow.by);
        }
        return;
    }
    context.work().add(hit_work);
    const Vec2 away = normalized(flat(context.kart(kart).body.position - blow.origin));
    const bool landed = blow.spec.dkr_hit != DkrHit::none && context.race().is_exact(kart)
                            ? context.apply(kart, mishap_of(blow.spec.dkr_hit))
                            : give_effects(context, kart, blow.spec.effects, away, true);
    // Long enough for the kart to be clear of a hazard or of another kart, so that one meeting is one hit.
    constexpr std::uint32_t meeting_ticks = ticks_per_second / 2;
    hand.safe_ticks = static_cast<std::uint16_t>(
        std::max(landed ? ticks_in(file_.safe_seconds) : 0, lingers ? meeting_ticks : 0));
    if (!landed) {
        context.add_event(kart, EventKind::blocked, blow.kind, blow.by);
        return;
    }
    context.note_hit(kart, static_cast<std::uint16_t>(blow.kind), blow.by);
    hand.bananas_owed = std::max(hand.bananas_owed, blow.spec.bananas);
    score_hit(context, kart, blow.by);
}

void FileRules::blast(RulesContext& context, const Blow& blow, Fixed metres,
                      std::optional<std::size_t> spared) const {
    context.for_each_active([&](std::size_t kart) {
        const Vec3 apart = context.kart(kart).body.position - blow.origin;
        if (squared_length(apart) <= squared_length({metres + kart_radius, {}, {}}) && spared != kart &&
            may_hit(context, blow.by, kart)) {
            hit(context, kart, blow);
        }
    });
}

std::optional<std::uint8_t> FileRules::choose_target(const RulesContext& context, std::size_t kart,
                                                     const ItemSpec& item, Vec2 facing) const {
    const Race& race = context.race();
    std::optional<std::uint8_t> chosen;
    Fixed least_miss;
    for (std::size_t other = 0; other < race.kart_count(); ++other) {
        if (other == kart || context.kart(other).is_out() || race.are_team_mates(kart, other)) {
            continue;
        }
        const auto beats = [&](std::size_t first, std::size_t second) {
            return leads(race, context.state(), first, second);
        };
        bool better = false;
        if (item.aim == Aim::sighted) {
            const Vec2 apart = flat(context.kart(other).body.position - context.kart(kart).body.position);
            const Fixed ahead = dot(apart, facing);
            const Fixed miss = abs(cross(apart, facing));
            better = miss < ahead && ahead <= item.range && (!chosen || miss < least_miss);
            least_miss = better ? miss : least_miss;
        } else if (item.aim == Aim::leader) {
            better = !chosen || beats(other, *chosen);
        } else {
            better = beats(other, kart) && (!chosen || beats(*chosen, other));
        }
        chosen = better ? std::optional{static_cast<std::uint8_t>(other)} : chosen;
    }
    return chosen;
}

void FileRules::use_item(RulesContext& context, std::size_t kart) const {
    Hand& hand = state_of(context).hands[kart];
    const std::uint8_t kind = hand.item;
    const ItemSpec& item = file_.items[kind];
    hand.count = static_cast<std::uint8_t>(std::max(hand.count - 1, 0));
    hand.item = hand.count == 0 ? nobody : kind;
    context.note_item_used(kart, kind);

    const Body& body = context.kart(kart).body;
    const Vec2 nose = direction(body.heading);
    const Vec2 facing = item.backwards && context.tick_of(kart).input.y <= pulled_back ? -nose : nose;
    const std::optional<std::uint8_t> target = choose_target(context, kart, item, facing);
    // Chosen before any is hit, since a battle's points change who is ahead.
    std::array<bool, karts_max> struck{};
    for (std::size_t other = 0; item.strikes && other < context.race().kart_count(); ++other) {
        struck[other] = item.aim == Aim::all         ? other != kart
                        : item.aim == Aim::all_ahead ? leads(context.race(), context.state(), other, kart)
                                                     : target == other;
    }
    const Blow blow{item.hit, kind, static_cast<std::uint8_t>(kart), body.position};
    if (item.flight != Flight::none) {
        launch(context, kart, kind, facing, target);
    } else if (item.blast > Fixed{}) {
        context.add_event(kart, EventKind::blast, kind);
        blast(context, blow, item.blast, kart);
    }
    for (std::size_t other = 0; other < context.race().kart_count(); ++other) {
        if (struck[other] && may_hit(context, blow.by, other)) {
            hit(context, other, blow);
        }
    }
    if (item.hits_on_touch || (item.pull != Pull::none && target)) {
        hand.active_item = kind;
        hand.active_ticks = static_cast<std::uint16_t>(ticks_in(item.active_seconds) + 1);
        hand.pull_target = item.pull != Pull::none ? target.value_or(nobody) : nobody;
    }
    give_effects(context, kart, item.user, nose, false);
}

void FileRules::run_active_item(RulesContext& context, std::size_t kart) const {
    Hand& hand = state_of(context).hands[kart];
    const bool known = hand.active_item < file_.items.size();
    if (known && hand.pull_target < context.race().kart_count()) {
        const ItemSpec& item = file_.items[hand.active_item];
        const std::size_t mover = item.pull == Pull::user ? kart : hand.pull_target;
        const Body& moved = context.kart(mover).body;
        const Body& anchor = context.kart(item.pull == Pull::user ? hand.pull_target : kart).body;
        const Vec2 apart = flat(anchor.position - moved.position);
        const Fixed gap = length(apart);
        if (gap <= pull_gap_min || gap > item.range * 2 || !context.is_active(hand.pull_target) ||
            context.kart(hand.pull_target).effects.shield_ticks > 0) {
            hand.pull_target = nobody;
            hand.active_ticks = item.hits_on_touch ? hand.active_ticks : std::uint16_t{1};
        } else {
            // Most of the way each tick to the velocity that closes the gap, which no chassis overshoots.
            const Vec2 wanted = anchor.travel + normalized(apart) * item.pull_speed / ticks_per_second;
            // What has faded of the earlier pushes is made good, or it would never get there.
            const Vec2 faded = moved.shove * (1_fx / context.race().physics().shove_retention - 1_fx);
            const Vec2 change = ((wanted - moved.travel) * 0.75_fx + faded) * Fixed::whole(ticks_per_second);
            context.apply(mover, Effect{.kind = EffectKind::impulse, .vector = at_height(change, {})});
        }
    }
    if (--hand.active_ticks == 0 || !known) {
        hand.active_ticks = 0;
        hand.active_item = nobody;
        hand.pull_target = nobody;
    }
}

}  // namespace kartstep
