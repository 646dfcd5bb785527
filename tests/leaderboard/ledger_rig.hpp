#pragma once

#include <string>

#include "leaderboard/ledger.hpp"
#include "leaderboard/ledger_file.hpp"
#include "tests/leaderboard/drivers.hpp"

namespace kartstep::test {

/// A temporary ledger of laps of one track.
struct LedgerRig {
    /// Witnessed, with a path of its own.
    [[nodiscard]] Submission run_by(const std::string& player, const Inputs& inputs) {
        Submission run{.fingerprint = std::to_string(++runs),
                       .driver = player,
                       .witnessed = true,
                       .rankable = true,
                       .name = player,
                       .player_id = player,
                       .race_id = std::to_string(runs),
                       .file = "",
                       .signed_at = runs,
                       .time = std::ssize(inputs) * 1'000'000 / ticks_per_second};
        for (const Input input : std::span{inputs}.subspan(lap.race().setup().countdown_ticks)) {
            run.steering.push_back(input.x);
        }
        return run;
    }

    /// 0 if it is no copy.
    [[nodiscard]] RunId original_of(RunId run) const {
        return ledger.copying_of(run).value_or(Copying{}).original;
    }

    SoloLap lap;
    std::vector<std::string> notes;
    Database database = open_ledger_file(std::nullopt, notes);
    Ledger ledger{database};
    std::int64_t runs = 0;
};

}  // namespace kartstep::test
