#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "codec/setup_codec.hpp"
#include "local/content.hpp"
#include "race/race.hpp"

namespace kartstep {

/// What `RaceRules` come to.
struct RacePlan {
    LoadedTrack track;
    Race race;
    std::vector<BotSkill> bots;              ///< For each kart, should a bot drive it.
    std::vector<std::string> warnings;       ///< About the track and its materials.
    std::vector<std::size_t> vehicle_order;  ///< Indices of the setup's vehicles, as they were named.
};

/// The one place where rules become a race. Throws `InputError`.
[[nodiscard]] RacePlan make_race(const RaceRules& rules, const Content& content);

/// A player for each bot, named after it. Overwrite those that people drive.
[[nodiscard]] RaceInfo players_of(std::span<const BotSkill> bots);

}  // namespace kartstep
