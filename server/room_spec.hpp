#pragma once

#include <array>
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

/// One of a cup's tracks, with the race that is run on it.
struct CupTrack {
    Race race;
    std::shared_ptr<const Arena> arena{};  ///< As in `RoomSpec`.
};

/// Who starts where in a cup, after its first race.
enum class GridOrder : std::uint8_t {
    standing,  ///< The leader is on pole position.
    reverse,   ///< The leader is last.
    given,     ///< As in the first race.
};
inline constexpr std::array<std::string_view, 3> grid_order_names{"standing", "reverse", "given"};

/// What the backend has decided for one player, and so for all of its seats.
struct LineupEntry {
    std::string player_id;
    std::uint8_t team = 0;                    ///< From 1; with 0, the player chooses.
    std::optional<std::uint8_t> grid_slot{};  ///< From 0. Its other seats get the slots behind, if free.
};

inline constexpr std::size_t lineup_entries_max = 128;
inline constexpr std::uint16_t place_points_max = 1000;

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

    /// With any, the room runs a cup. Each race is then one of these, which becomes the room's `race` and
    /// `arena` when it is offered. They must have the karts, vehicles, teams and physics of `race`.
    std::vector<CupTrack> cup{};
    bool vote = false;  ///< Players choose each of the cup's tracks. Otherwise they come in order.
    /// By place, from the winner's. Later places get none.
    std::vector<std::uint16_t> points{15, 12, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1};
    GridOrder grid = GridOrder::standing;

    std::vector<LineupEntry> lineup{};
    std::string host{};     ///< The id of the player who may start and end races, if any may.
    Bytes data{};           ///< The game's own, for clients: up to `room_data_bytes_max`.
    bool takeover = false;  ///< A newcomer may take a free seat's kart from its bot, during a race.
    /// What the others have once the first player is home, as in `Setup::player_window_ticks`. With none, and
    /// in physics 1, the race waits for them.
    Duration player_window = std::chrono::seconds{45};
};

/// These two read an option's text. They throw `OptionError`.
[[nodiscard]] GridOrder read_grid_order(std::string_view name);
[[nodiscard]] Bytes read_room_data(std::string_view hexadecimal);

/// Makes the arenas that the spec lacks.
void supply_arenas(RoomSpec& spec);

/// The first rule or limit that the spec breaks, if any.
[[nodiscard]] std::optional<Problem> validate(const RoomSpec& spec, const Limits& limits);

/// The same on every platform.
[[nodiscard]] std::size_t shard_of_room(std::string_view id, std::size_t shard_count);

}  // namespace kartstep
