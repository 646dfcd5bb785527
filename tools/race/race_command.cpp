#include <fmt/format.h>

#include <memory>
#include <optional>
#include <stdexcept>

#include "base/paths.hpp"
#include "codec/error.hpp"
#include "content/tracks.hpp"
#include "import/input_script.hpp"
#include "local/local_race.hpp"
#include "local/rollback_check.hpp"
#include "replay/replay_file.hpp"
#include "replay/track_shelf.hpp"
#include "replay/writer.hpp"
#include "report/race_report.hpp"
#include "tools/cli/race_options.hpp"
#include "tools/commands.hpp"

namespace kartstep {
namespace {

struct RaceRequest {
    RaceRules race;
    std::optional<std::string> out;
    std::optional<std::string> inputs;
    std::optional<std::string> name;
    bool embed_track = false;
    bool check_rollback = false;
    bool json = false;
};

/// Ends a race at its first `RollbackFault`.
struct RollbackFailure : std::runtime_error {
    using std::runtime_error::runtime_error;
};

ExitStatus run_race(const RaceRequest& request) try {
    if (request.out) {
        check_output(to_path(*request.out), replay_file);
    } else if (request.embed_track) {
        throw InputError{"--embed-track", "needs --out"};
    }
    if (request.name && !request.inputs) {
        throw InputError{"--name", "needs --inputs"};
    }
    if (request.name && request.name->size() > name_bytes_max) {
        throw InputError{"--name", fmt::format("may have up to {} bytes", name_bytes_max)};
    }
    const RacePlan plan = plan_race(request.race);
    const Race& race = plan.race;
    LocalDrivers drivers{.bots = plan.bots};
    RaceInfo info = players_of(plan.bots);
    if (request.inputs) {
        const InputScript script =
            open_input_script(to_path(*request.inputs), race.vehicle(0).tuning, ScriptUse::race);
        warn(script.warnings);
        drivers.script = controls_of(script);
        drivers.script_lead_ticks = script.lead_ticks;
        info.players[0].name = request.name.value_or("script");
    }

    // A generated track has no file that whoever gets the replay could be expected to have.
    const bool embed_track = request.embed_track || is_generated_track(race.track().data().name);
    std::optional<ReplayWriter> writer;
    if (request.out) {
        // With no time and no race id, the same command writes the same replay.
        writer.emplace(race, Occasion{.info = info},
                       embed_track ? TrackStorage::embedded : TrackStorage::by_hash);
    }
    const auto check = request.check_rollback ? std::make_unique<RollbackCheck>(race) : nullptr;
    const auto observe = [&](const Row& row, const RaceState& after, const Events& events) {
        if (const std::optional<RollbackFault> fault =
                check ? check->add(row, after, events) : std::nullopt) {
            throw RollbackFailure{fault->message};
        }
        if (writer) {
            writer->add(row, after);
        }
    };
    Timing timing{race};
    const RaceState last = run_local_race(race, RacingLine{race.track()}, drivers, observe, &timing);
    if (check) {
        fmt::print(stderr, "all {} ticks came out the same after rolling back\n", last.tick);
    }
    if (writer) {
        writer->finish(last);
        if (embed_track) {
            write_output(to_path(*request.out), replay_file, writer->take());
        } else {
            save_replay(to_path(*request.out), race, writer->take());
        }
    }

    if (request.json) {
        race_json(race, last, timing.karts(), info).print();
    } else {
        fmt::print("{}", race_text(race, last, info));
    }
    return ExitStatus::success;
} catch (const RollbackFailure& failure) {
    fmt::print(stderr, "kartstep: {}\n", failure.what());
    return ExitStatus::check_failed;
}

}  // namespace

void add_race_command(const Options& program) {
    const auto request = std::make_shared<RaceRequest>();
    const Options options = program.subcommand("race", "Race bots on this machine, as fast as it will go");
    declare_race_options(options, request->race);
    options.text("--out", request->out, "Save the replay to this .ksr file");
    options.flag("--embed-track", request->embed_track, "Put the track inside the replay");
    options.text("--inputs", request->inputs, "A CSV file or Mupen64 movie that drives the first kart");
    options.text("--name", request->name, "The name of that kart's driver");
    options.flag("--check-rollback", request->check_rollback,
                 "Roll back every tick, and name the first field that is not restored or not deterministic");
    options.flag("--json", request->json, "Print the results as one line of JSON");
    options.on_run([request] { return run_race(*request); });
}

}  // namespace kartstep
