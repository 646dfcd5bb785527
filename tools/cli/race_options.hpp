#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "local/race_plan.hpp"
#include "tools/cli/options.hpp"

namespace kartstep {

/// A flag for every race option. `target` must outlive parsing, as `Options` says. Change a default before
/// declaring it.
void declare_race_options(const Options& command, RaceRules& target);

/// Only the one with this key.
void declare_race_option(const Options& command, RaceRules& target, std::string_view key);

void declare_materials_option(const Options& command, std::vector<std::string>& files);

/// Throws `InputError`, blaming `option`, if there are more players than karts.
void check_players_fit(std::string_view option, int players, const Race& race);

/// `make_race` from this machine's files, with the warnings printed.
[[nodiscard]] RacePlan plan_race(const RaceRules& rules);

}  // namespace kartstep
