#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "server/batch/race_plan.hpp"
#include "tools/options.hpp"

namespace kartstep {

/// `target` must outlive parsing, as `Options` says. Change a default before declaring it.
void declare_race_options(const Options& command, RaceOptions& target);

void declare_materials_option(const Options& command, std::vector<std::string>& files);

/// `--scale`, for a command that opens a track. `target` must outlive parsing.
void declare_scale_option(const Options& command, std::string& target);

/// Throws `InputError`, blaming `option`, if there are more players than karts.
void check_players_fit(std::string_view option, int players, int karts);

/// `plan_race`, with the warnings printed.
[[nodiscard]] RacePlan plan_race_and_warn(const RaceOptions& options);

}  // namespace kartstep
