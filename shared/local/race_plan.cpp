#include "local/race_plan.hpp"

#include <algorithm>
#include <utility>

#include "codec/error.hpp"
#include "local/vehicle_settings.hpp"

namespace kartstep {

RacePlan make_race(const RaceRules& rules, const Content& content) {
    constexpr std::size_t usual_karts = 8;
    VehicleSet set = content.vehicles(rules.vehicles);
    for (const std::string& setting : rules.settings) {
        apply_setting(set.vehicles, setting);
    }
    Game game = content.game(rules.game);
    const std::uint8_t teams = rules.teams.value_or(game.teams);
    // The track comes last, so that a mistake in another option does not wait for an import.
    std::vector<std::string> warnings;
    const LoadedTrack loaded = content.track(rules, warnings);
    const Track& track = *loaded.track;

    const int laps = track.data().layout == Layout::circuit ? rules.laps : 1;
    Setup setup{.physics_version = rules.physics,
                .track_hash = loaded.hash,
                .seed = rules.seed,
                .laps = laps,
                .countdown_ticks = rules.countdown_ticks,
                .time_limit_ticks = rules.time_limit_ticks != 0 ? rules.time_limit_ticks
                                    : game.clock_ticks != 0
                                        ? game.clock_ticks
                                        : default_time_limit_ticks(track.driveline().lap_length(), laps),
                .finish_window_ticks = rules.finish_window_ticks,
                .vehicles = std::move(set.vehicles),
                .cheats = rules.cheats,
                .kart_contacts = rules.kart_contacts,
                .pickups = rules.pickups,
                .game = std::move(game),
                .teams = teams};
    std::vector<BotSkill> bots;
    const std::size_t karts = rules.karts.value_or(std::min(usual_karts, track.data().grid.size()));
    for (std::size_t kart = 0; kart < karts; ++kart) {
        const std::size_t vehicle = set.order[kart % set.order.size()];
        setup.karts.push_back({static_cast<std::uint8_t>(vehicle), static_cast<std::uint8_t>(kart),
                               static_cast<std::uint8_t>(teams == 0 ? 0 : 1 + kart % teams)});
        bots.push_back(rules.bots.empty() ? BotSkill::expert : rules.bots[kart % rules.bots.size()]);
    }
    Race race = value_or_throw(Race::create(std::move(setup), loaded.track),
                               "the race on " + rules.track.value_or(track.data().name));
    const LoadedTrack as_built{race.shared_track(), loaded.hash};  // For the race's physics.
    return {as_built, std::move(race), std::move(bots), std::move(warnings), std::move(set.order)};
}

RaceInfo players_of(std::span<const BotSkill> bots) {
    RaceInfo info;
    for (const BotSkill skill : bots) {
        info.players.push_back({.name = bot_name(skill)});
    }
    return info;
}

}  // namespace kartstep
