#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bot/driver.hpp"
#include "net/reliable_channel.hpp"
#include "race/race.hpp"
#include "server/limits.hpp"

namespace kartstep {

/// What all the rooms on one track share. It takes long to make, so make it away from a shard's thread.
struct Arena {
    explicit Arena(std::shared_ptr<const Track> arena_track);

    std::shared_ptr<const Track> track;
    RacingLine line;
    SharedBytes track_message;  ///< An encoded `message::TrackFile`.
};

/// A room's rules.
struct RoomSpec {
    std::string id;  ///< See `is_room_id`.
    /// Players choose among its vehicles. Its karts' are for bots, and for players who choose none.
    Race race;
    std::vector<BotSkill> skills;        ///< One for each kart; a player's is for the bot that may take over.
    std::shared_ptr<const Arena> arena;  ///< Of the race's track. If null, the shard makes one.
    std::size_t seats = 1;               ///< Karts for players: from one to all. Bots drive the rest.
    std::uint32_t races = 1;             ///< 0 for no end.
    bool seed_is_fixed = false;          ///< Otherwise each race adds one to the seed.

    /// Commits each row as soon as every input is in, or after `strict_timeout`, instead of keeping time.
    bool strict = false;
    Duration strict_timeout = std::chrono::seconds{1};

    std::size_t spectators_max = 16;
    Duration spectator_delay{};  ///< Rounded up to whole ticks.

    /// From the first player's coming until the first race starts with seats free. Without it, the room
    /// waits.
    std::optional<Duration> gather_time;
    /// From the last seat being taken, or a later lobby opening, until the race starts whoever is ready.
    Duration ready_time = std::chrono::seconds{30};
    /// The least time from the end of a race to the next lobby.
    Duration results_time = std::chrono::seconds{5};
    /// How long the room waits for a first player, and for anyone to come back to a race that all have left.
    Duration idle_time = std::chrono::seconds{60};
};

/// The first rule or limit that the spec breaks, if any.
[[nodiscard]] std::optional<Problem> validate(const RoomSpec& spec, const Limits& limits);

/// The same on every platform.
[[nodiscard]] std::size_t shard_of_room(std::string_view id, std::size_t shard_count);

}  // namespace kartstep
