#include <fmt/format.h>

#include <memory>

#include "codec/error.hpp"
#include "import/input_script.hpp"
#include "local/local_race.hpp"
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
    bool embed_track = false;
    bool json = false;
};

ExitStatus run_race(const RaceRequest& request) {
    if (request.out) {
        check_output(*request.out, replay_file);
    } else if (request.embed_track) {
        throw InputError{"--embed-track", "needs --out"};
    }
    const RacePlan plan = plan_race(request.race);
    const Race& race = plan.race;
    LocalDrivers drivers{.bots = plan.bots};
    RaceInfo info = players_of(plan.bots);
    if (request.inputs) {
        const InputScript script =
            open_input_script(*request.inputs, race.vehicle(0).tuning, ScriptUse::race);
        warn(script.warnings);
        drivers.script = controls_of(script);
        info.players[0].name = "script";
    }

    std::optional<ReplayWriter> writer;
    TickObserver record;
    if (request.out) {
        // With no time and no race id, the same command writes the same replay.
        writer.emplace(race, Occasion{.info = info},
                       request.embed_track ? TrackStorage::embedded : TrackStorage::by_hash);
        record = [&](const Row& row, const RaceState& after, const Events&) { writer->add(row, after); };
    }
    Timing timing{race};
    const RaceState last = run_local_race(race, RacingLine{race.track()}, drivers, record, &timing);
    if (writer) {
        writer->finish(last);
        if (request.embed_track) {
            write_output(*request.out, replay_file, writer->take());
        } else {
            save_replay(*request.out, race, writer->take());
        }
    }

    if (request.json) {
        race_json(race, last, timing.karts(), info).print();
    } else {
        fmt::print("{}", race_text(race, last, info));
    }
    return ExitStatus::success;
}

}  // namespace

void add_race_command(const Options& program) {
    const auto request = std::make_shared<RaceRequest>();
    const Options options = program.subcommand("race", "Race bots on this machine, as fast as it will go");
    declare_race_options(options, request->race);
    options.text("--out", request->out, "Save the replay to this .ksr file");
    options.flag("--embed-track", request->embed_track, "Put the track inside the replay");
    options.text("--inputs", request->inputs,
                 "A CSV file or Mupen64 movie that drives the first kart from the start signal on");
    options.flag("--json", request->json, "Print the results as one line of JSON");
    options.on_run([request] { return run_race(*request); });
}

}  // namespace kartstep
