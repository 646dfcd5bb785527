#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bot/driver.hpp"
#include "codec/setup_codec.hpp"
#include "codec/track_codec.hpp"
#include "import/imported_track.hpp"
#include "race/race.hpp"

namespace kartstep {

/// The options of every command that starts races, as typed.
struct RaceOptions {
    std::optional<std::string> track;
    std::string scale = "1";
    int karts = 8;
    int laps = 3;
    std::uint64_t seed = 1;
    std::vector<std::string> vehicles;
    std::vector<std::string> materials;
    std::vector<std::string> bots;
    std::vector<std::string> settings;
    std::vector<std::string> cheats;
    bool no_contacts = false;
    std::string pickups = "all";
    int time_limit_s = 0;  ///< 0 suits the limit to the race's length.
    int finish_window_s = 0;
};

/// Applies the `materials.dat` files, and adds a warning if they list none of `materials`. Throws
/// `InputError`.
void override_materials(std::span<Material> materials, std::span<const std::string> files,
                        std::vector<std::string>& warnings);

/// The track with the materials overridden: a track of its own, with its own hash.
[[nodiscard]] LoadedTrack with_materials(const LoadedTrack& loaded, std::span<const std::string> files,
                                         std::vector<std::string>& warnings);

/// What the options come to.
struct RacePlan {
    LoadedTrack track;
    Race race;
    std::vector<BotSkill> bots;              ///< For each kart, should a bot drive it.
    std::vector<std::string> warnings;       ///< About the track and its materials.
    std::vector<std::size_t> vehicle_order;  ///< Indices of the setup's vehicles, as they were named.

    /// A player for each kart, named after its bot. Overwrite those that people drive.
    [[nodiscard]] RaceInfo bot_players() const;
};

/// A player for each bot, named after it.
[[nodiscard]] RaceInfo players_of(std::span<const BotSkill> bots);

/// Opens the track and the vehicles, and deals vehicles and bots round the grid. Throws `InputError`.
[[nodiscard]] RacePlan plan_race(const RaceOptions& options);

/// The value of `--scale`. Throws `InputError`.
[[nodiscard]] Decimal parse_scale(const std::string& text);

/// The value of a `--bot` option. Throws `InputError`.
[[nodiscard]] BotSkill parse_bot_skill(const std::string& name);

}  // namespace kartstep
