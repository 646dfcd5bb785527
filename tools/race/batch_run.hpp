#pragma once

#include "local/race_plan.hpp"
#include "server/fleet/broker_settings.hpp"
#include "tools/cli/options.hpp"

namespace kartstep {

struct BatchRequest {
    RaceRules race;
    int races = 0;
    int jobs = 1;
    std::vector<std::string> tracks;
    std::vector<std::string> sweeps;
    std::optional<std::string> replays;
    std::optional<std::string> journal;
    BrokerSettings broker;
    bool no_journal = false;
    bool json = false;
    bool csv = false;
};

/// Races here or on a fleet, keeps the journal and prints the results. Throws `InputError`.
[[nodiscard]] ExitStatus run_batch(const BatchRequest& request);

}  // namespace kartstep
