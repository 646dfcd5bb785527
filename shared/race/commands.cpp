#include "race/commands.hpp"

#include <algorithm>
#include <span>

#include "math/inlining.hpp"
#include "race/effects.hpp"
#include "race/progress.hpp"

namespace kartstep {
namespace {

Effect effect_of(const Physics& physics, const Command& command) {
    const Fixed amount = Fixed::whole(command.values[0]);
    const Fixed share = physics.commands_have_strength ? amount / 100 : Fixed{};
    // Whole steps of a tick's travel, so that dividing by the tick rate loses nothing.
    const auto speed = [&](std::size_t axis) {
        return Fixed::whole(command.values[axis]) / (100 * ticks_per_second) * ticks_per_second;
    };
    switch (command.kind) {
        case CommandKind::spin:
            return {EffectKind::spin, share, command.ticks};
        case CommandKind::impulse:
            return {EffectKind::impulse, {}, command.ticks, {speed(0), speed(1), speed(2)}};
        case CommandKind::slow:
            return {EffectKind::slow, share, command.ticks};
        case CommandKind::stun:
            return {EffectKind::stun, share, command.ticks};
        case CommandKind::shield:
            return {EffectKind::shield, amount, command.ticks};
        case CommandKind::place:
            return {EffectKind::place, amount, command.ticks};
        default:
            return {EffectKind::boost, amount, command.ticks};
    }
}

}  // namespace

KARTSTEP_NOINLINE std::optional<std::uint64_t> obey_commands(const Race& race, RaceState& state,
                                                             const Row& row, Events& events) {
    std::optional<std::uint64_t> secret;
    for (const Command& command :
         std::span{row.commands}.first(std::min<std::size_t>(row.command_count, Row::commands_max))) {
        if (!has_command(race.physics(), command) || command.kart >= race.kart_count()) {
            continue;
        }
        if (command.kind == CommandKind::reveal) {
            const auto part = [&](std::size_t index) {
                return std::uint64_t{static_cast<std::uint16_t>(command.values[index])};
            };
            secret = part(0) | part(1) << 16 | part(2) << 32;
            continue;
        }
        KartState& kart = state.karts[command.kart];
        const KartEvents own_events{events, state.tick, command.kart};
        own_events.add(EventKind::command, static_cast<std::size_t>(command.kind));
        if (command.kind != CommandKind::bananas) {
            apply_effects(race, state, std::array{effect_of(race.physics(), command)}, own_events);
        } else if (!kart.is_out() && !is_held(race, kart.progress)) {
            kart.bananas =
                static_cast<std::uint8_t>(std::clamp(kart.bananas + command.values[0], 0, bananas_max));
        }
    }
    return secret;
}

}  // namespace kartstep
