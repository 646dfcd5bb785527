#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "handling/input.hpp"
#include "track/limits.hpp"
#include "track/physics.hpp"
#include "track/track_data.hpp"

namespace kartstep {

/// Who made an input. It has no effect on the race.
enum class InputSource : std::uint8_t { player, repeat, bot };

/// All but `bananas` and `reveal` give the effect of their name: see `EffectKind`. Shares are in hundredths.
enum class CommandKind : std::uint8_t {
    boost,    ///< `values[0]` is the level, clamped to 1 to 3.
    spin,     ///< `values[0]` is the share of its speed that the kart loses at once.
    impulse,  ///< `values` is a change of velocity along X, Y and Z, in cm/s.
    bananas,  ///< `values[0]` is added to the count, which stays within 0 to 99.
    slow,     ///< `values[0]` is the share of its speed that the kart goes without.
    stun,     ///< `values[0]` is the share that it loses at once.
    shield,   ///< `values[0]` is the hits that it stops; 0 for all.
    place,    ///< `values[0]` is metres along the course, or a spawn point of an arena.
    reveal,   ///< For no kart: `values` is a secret that the rules have asked for. Only a room makes it.
};
inline constexpr std::array<std::string_view, 9> command_names{
    "boost", "spin", "impulse", "bananas", "slow", "stun", "shield", "place", "reveal"};

/// Something that the server does to a kart: the parts from which a game builds items of its own.
/// One for a kart that does not exist, or that is not racing just then, does nothing; nor does one that the
/// race's physics lacks.
struct Command {
    CommandKind kind = CommandKind::boost;
    std::uint8_t kart = 0;
    std::array<std::int16_t, 3> values{};
    std::uint16_t ticks = 0;  ///< How long it lasts; 0 leaves that to the effect.

    friend constexpr bool operator==(Command, Command) = default;
};

[[nodiscard]] constexpr bool has_command(const Physics& physics, const Command& command) {
    return static_cast<std::uint8_t>(command.kind) < physics.command_kinds &&
           (command.ticks == 0 || physics.commands_have_strength);
}

/// Of the low 48 bits.
[[nodiscard]] constexpr Command reveal_command(std::uint64_t secret) {
    const auto part = [secret](int shift) { return static_cast<std::int16_t>(secret >> shift); };
    return {.kind = CommandKind::reveal, .values = {part(0), part(16), part(32)}};
}

/// All that goes into one tick. Entries past the race's karts and past `command_count` stay at their
/// defaults.
struct Row {
    static constexpr std::size_t commands_max = 4;

    std::array<Input, karts_max> inputs{};
    std::array<InputSource, karts_max> sources{};
    std::array<Command, commands_max> commands{};
    std::uint8_t command_count = 0;

    friend constexpr bool operator==(const Row&, const Row&) = default;
};

}  // namespace kartstep
