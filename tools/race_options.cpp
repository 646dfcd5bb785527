#include "tools/race_options.hpp"

#include <fmt/core.h>

#include "codec/error.hpp"
#include "content/vehicles.hpp"

namespace kartstep {

void declare_race_options(const Options& command, RaceOptions& target) {
    constexpr int seconds_max = time_limit_ticks_max / ticks_per_second;
    command.text("--track", target.track, "A built-in track (see 'track list'), a .kstrack file or a source");
    declare_scale_option(command, target.scale);
    command.integer("--karts", target.karts, 1, karts_max, "Karts on the grid");
    command.integer("--laps", target.laps, 1, laps_max, "Laps to race");
    command.integer("--seed", target.seed, "Varies the race, and how bots drive");
    command.texts("--vehicle", target.vehicles,
                  fmt::format("A built-in vehicle (default {}), a TOML file or SuperTuxKart's files; several "
                              "are dealt round the grid",
                              default_vehicle_name));
    declare_materials_option(command, target.materials);
    command.texts("--bot", target.bots,
                  "novice, skilled or expert (default); several are dealt round the grid");
    command.texts("--set", target.settings, "KEY=VALUE: override a key of the vehicles");
    command.texts("--cheat", target.cheats, "vitaminb (20 bananas count) or bogusbananas (they slow a kart)");
    command.flag("--no-contacts", target.no_contacts, "Karts pass through each other");
    command.text("--pickups", target.pickups, "all, none, or some of banana,boost,oil");
    command.integer("--time-limit", target.time_limit_s, 0, seconds_max,
                    "Seconds from the start signal to the race's end; 0 suits it to the distance");
    command.integer("--finish-window", target.finish_window_s, 0, seconds_max,
                    "Seconds that the others have once the winner is home; 0 waits for the time limit");
}

void declare_materials_option(const Options& command, std::vector<std::string>& files) {
    command.texts("--materials", files,
                  "SuperTuxKart's materials.dat, to override materials; later files win");
}

void declare_scale_option(const Options& command, std::string& target) {
    command.text("--scale", target, "Multiplies every length in the track's source: 10 for a 1:10 model");
}

void check_players_fit(std::string_view option, int players, int karts) {
    if (players > karts) {
        throw InputError{option,
                         fmt::format("{} players do not fit in {} karts; raise --karts", players, karts)};
    }
}

RacePlan plan_race_and_warn(const RaceOptions& options) {
    RacePlan plan = plan_race(options);
    warn(plan.warnings);
    return plan;
}

}  // namespace kartstep
