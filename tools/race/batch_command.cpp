#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <memory>
#include <thread>

#include "codec/error.hpp"
#include "tools/cli/fleet_options.hpp"
#include "tools/cli/race_options.hpp"
#include "tools/commands.hpp"
#include "tools/race/batch_run.hpp"

namespace kartstep {
namespace {

constexpr int batch_races_max = 1'000'000'000;
constexpr int batch_jobs_max = 256;

void check_batch_request(const BatchRequest& request) {
    if (request.json && request.csv) {
        throw InputError{"--csv", "cannot go with --json"};
    }
    if (request.journal && request.no_journal) {
        throw InputError{"--no-journal", "cannot go with --journal"};
    }
    constexpr std::uint64_t seed_max = std::numeric_limits<std::uint64_t>::max();
    if (static_cast<std::uint64_t>(request.races) - 1 > seed_max - request.race.seed) {
        throw InputError{"--races", fmt::format("would take the seed past {}", seed_max)};
    }
}

}  // namespace

void add_batch_command(const Options& program) {
    const auto request = std::make_shared<BatchRequest>();
    request->jobs = std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, batch_jobs_max);
    const Options options = program.subcommand("batch", "Run many races on all cores, and say who wins");
    options.integer("--races", request->races, 1, batch_races_max,
                    "Races to run, one for each seed from --seed; a sweep runs them for each value");
    options.require("--races");
    options.texts("--track", request->tracks,
                  race_option("track").help + ". Repeat it for tracks that share the races");
    for (const RaceOption& option : race_options()) {
        if (option.key != "track") {
            declare_race_option(options, request->race, option.key);
        }
    }
    options.texts(
        "--sweep", request->sweeps,
        "KEY=A,B,...: compare values of a key of --set on the same seeds. Give it twice for two keys");
    options.integer("--jobs", request->jobs, 1, batch_jobs_max, "Races to run at once");
    options.text("--replays", request->replays, "Save every replay in this folder");
    options.text("--journal", request->journal,
                 "Keep finished races in this file for good, and resume from it (default: in the cache, "
                 "until the batch ends)");
    options.flag("--no-journal", request->no_journal, "Keep no races, and resume from none");
    options.flag("--json", request->json, "Print a line of JSON for each race, and one for the summary");
    options.flag("--csv", request->csv, "Print the summary as CSV");
    add_broker_options(options, request->broker, "Leave the races to the workers of this fleet");
    options.on_run([request] {
        check_batch_request(*request);
        return run_batch(*request);
    });
}

}  // namespace kartstep
