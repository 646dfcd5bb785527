#include <fmt/core.h>

#include <memory>

#include "codec/error.hpp"
#include "codec/text.hpp"
#include "tools/commands.hpp"
#include "tools/net_support.hpp"
#include "tools/race_options.hpp"
#include "tools/race_report.hpp"

namespace kartstep {
namespace {

struct JoinRequest {
    std::string server;
    std::string bot = "expert";
    std::string name = "guest";
    LinkOptions link;
    bool json = false;
};

void log_notice(const ClientSession& session, const Notice& notice) {
    const Predictor* const predictor = session.predictor();
    if (const auto* const waiting = std::get_if<notice::Waiting>(&notice)) {
        fmt::print(stderr, "waiting for players: {} of {}\n", waiting->seats_taken, waiting->seats_needed);
    } else if (std::holds_alternative<notice::Loaded>(notice)) {
        fmt::print(stderr, "racing kart {} on {}\n", predictor->karts().front(),
                   printable(predictor->race().track().data().name));
    } else if (const auto* const desynced = std::get_if<notice::Desynced>(&notice)) {
        fmt::print(stderr, "out of step with the server at tick {}\n", desynced->tick);
    } else if (const auto* const restored = std::get_if<notice::Restored>(&notice)) {
        fmt::print(stderr, "restored from a snapshot of tick {}\n", restored->tick);
    } else if (const auto* const report = std::get_if<notice::RaceEvent>(&notice)) {
        if (report->event.kind == EventKind::lap && report->event.kart == predictor->karts().front()) {
            fmt::print(stderr, "lap {} of {} done\n", report->event.value, predictor->race().setup().laps);
        }
    }
}

void print_results(const ClientSession& session, bool as_json) {
    const Predictor& predictor = *session.predictor();
    const PredictionStatistics& statistics = predictor.statistics();
    const double rtt_ms = static_cast<double>(session.link_quality().round_trip.count()) / 1000;
    if (as_json) {
        race_json(predictor.race(), predictor.confirmed(), session.info())
            .set("kart", predictor.karts().front())
            .set("desyncs", statistics.desyncs)
            .set("snapshots", statistics.snapshots)
            .set("rollbacks", statistics.rollbacks)
            .set("deepest_rollback", statistics.deepest_rollback)
            .set("rtt_ms", rtt_ms)
            .print();
    } else {
        fmt::print("{}Drove kart {} at {:.0f} ms round trip: {} desyncs, {} rollbacks of up to {} ticks\n",
                   race_text(predictor.race(), predictor.confirmed(), session.info()),
                   predictor.karts().front(), rtt_ms, statistics.desyncs, statistics.rollbacks,
                   statistics.deepest_rollback);
    }
}

ExitStatus run_join(const JoinRequest& request) {
    const BotSkill skill = parse_bot_skill(request.bot);
    if (request.name.size() > player_name_bytes_max) {
        throw InputError{"--name", fmt::format("may have at most {} bytes", player_name_bytes_max)};
    }
    UdpTransport transport{request.server, request.link.profile(), unguessable_number()};
    ClientSession session{real_time(), client_settings(request.name)};
    play_as_bot(session, transport, skill, stop_requested(),
                [&](const Notice& notice) { log_notice(session, notice); });
    if (!session.final_hash()) {
        fmt::print(stderr, "kartstep: {}: {}\n", printable(request.server),
                   printable(session.closed()->text));
        return ExitStatus::check_failed;
    }
    print_results(session, request.json);
    return session.predictor()->statistics().desyncs == 0 ? ExitStatus::success : ExitStatus::check_failed;
}

}  // namespace

void add_join_command(const Options& program) {
    const auto request = std::make_shared<JoinRequest>();
    const Options options = program.subcommand("join", "Race on a server, with a bot at the controls");
    options.text("server", request->server, "HOST:PORT, such as localhost:7777 or [::1]:7777");
    options.text("--bot", request->bot, "novice, skilled or expert");
    options.text("--name", request->name, "Shown in the results");
    declare_link_options(options, request->link);
    options.flag("--json", request->json, "Print the results as one line of JSON");
    options.on_run([request] { return run_join(*request); });
}

}  // namespace kartstep
