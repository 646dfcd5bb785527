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
#include "tools/options.hpp"

namespace kartstep {

/// The options of every command that starts races, as typed. Change a default before declaring them.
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

/// `target` must outlive parsing, as `Options` says.
void declare_race_options(const Options& command, RaceOptions& target);

void declare_materials_option(const Options& command, std::vector<std::string>& files);

/// Applies the `materials.dat` files, and warns if they list none of `materials`. Throws `InputError`.
void override_materials(std::span<Material> materials, std::span<const std::string> files);

/// The track with the materials overridden: a track of its own, with its own hash.
[[nodiscard]] LoadedTrack with_materials(const LoadedTrack& loaded, std::span<const std::string> files);

/// What the options come to.
struct RacePlan {
    LoadedTrack track;
    Race race;
    std::vector<BotSkill> bots;  ///< For each kart, should a bot drive it.

    /// The same race with another seed, for a command that runs several.
    [[nodiscard]] Race with_seed(std::uint64_t seed) const;
    /// A player for each kart, named after its bot. Overwrite those that people drive.
    [[nodiscard]] RaceInfo bot_players() const;
};

/// Opens the track and the vehicles, and deals vehicles and bots round the grid. Throws `InputError`.
[[nodiscard]] RacePlan plan_race(const RaceOptions& options);

/// `--scale`, for a command that opens a track. `target` must outlive parsing.
void declare_scale_option(const Options& command, std::string& target);
/// Its value. Throws `InputError`.
[[nodiscard]] Decimal parse_scale(const std::string& text);

/// The value of a `--bot` option. Throws `InputError`.
[[nodiscard]] BotSkill parse_bot_skill(const std::string& name);

}  // namespace kartstep
