#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "handling/input.hpp"
#include "track/limits.hpp"
#include "track/physics.hpp"
#include "track/track_data.hpp"

namespace kartstep {

/// Who made an input. It has no effect on the race.
enum class InputSource : std::uint8_t { player, repeat, bot };

enum class CommandKind : std::uint8_t {
    boost,    ///< `values[0]` is the level, clamped to 1 to 3.
    spin,     ///< Spins the kart out.
    impulse,  ///< `values` is a change of velocity along X, Y and Z, in cm/s.
    bananas,  ///< `values[0]` is added to the count, which stays within 0 to 99.
};

[[nodiscard]] constexpr bool has_command(const Physics& physics, CommandKind kind) {
    return static_cast<std::uint8_t>(kind) < physics.command_kinds;
}

/// Something that the server does to a kart: the parts from which a game builds items of its own.
/// One for a kart that does not exist, or that is not racing just then, does nothing; nor does one that the
/// race's physics lacks.
struct Command {
    CommandKind kind = CommandKind::boost;
    std::uint8_t kart = 0;
    std::array<std::int16_t, 3> values{};

    friend constexpr bool operator==(Command, Command) = default;
};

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
