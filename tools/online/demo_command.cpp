#include <fmt/format.h>

#include <deque>
#include <future>
#include <memory>
#include <vector>

#include "codec/text.hpp"
#include "replay/replay_file.hpp"
#include "replay/track_shelf.hpp"
#include "replay/verifier.hpp"
#include "report/race_report.hpp"
#include "server/recorder.hpp"
#include "tools/cli/link_options.hpp"
#include "tools/cli/race_options.hpp"
#include "tools/cli/stop_signals.hpp"
#include "tools/commands.hpp"
#include "tools/network_simulation.hpp"
#include "tools/online/live_standings.hpp"
#include "tools/online/net_support.hpp"
#include "tools/online/network_report.hpp"

namespace kartstep {
namespace {

struct DemoRequest {
    // The window keeps one unlucky kart from holding up the end.
    RaceRules race{.laps = 1, .finish_window_ticks = 8 * ticks_per_second};
    LinkOptions link{.rtt_ms = 100, .jitter_ms = 20, .loss_percent = 5};
    std::optional<std::string> out;
    bool json = false;
};

/// Shows the race, and keeps what it came to.
class Spectacle final : public RaceCollector {
public:
    void on_row(Room& room) override {
        Recorder::on_row(room);
        live_.show(room.match().race(), room.match().state(), room.occasion().info);
    }

private:
    void on_recorded(const Room& room, std::shared_ptr<const RaceRecord> record) override {
        live_.clear();
        RaceCollector::on_recorded(room, std::move(record));
    }

    LiveStandings live_;
};

/// Races the server on this thread against a client on each of several others.
void run_race_on_loopback(const RacePlan& plan, const LinkOptions& link, std::deque<ClientSession>& sessions,
                          RoomObserver& observer) {
    const std::size_t clients = (plan.race.kart_count() + 1) / 2;
    UdpSocket socket{Address{.ip = {127, 0, 0, 1}}};
    ServerSettings settings = quick_match_server({.race = plan.race, .skills = plan.bots, .seats = clients},
                                                 1, SecretRandom::system());
    settings.shard.name = "demo";
    Server server{settings, observer, SecretRandom::system()};
    const std::string address = to_text(socket.local_address());
    fmt::print(stderr,
               "Kartstep: {} networked clients race {} of the server's bots on {} ({}).\n"
               "The server is at {} over encrypted UDP, behind {}.\n",
               clients, plan.race.kart_count() - clients, printable(plan.race.track().data().name),
               course_text(plan.race), address, link.text());

    const StopSignals signals;
    std::atomic<bool> stop = false;
    std::atomic<std::size_t> playing = clients;
    std::vector<std::future<void>> players;
    for (std::size_t index = 0; index < clients; ++index) {
        UdpTransport transport{address, link.profile(), plan.race.setup().seed * karts_max + index};
        ClientSession& session =
            sessions.emplace_back(real_time(), client_settings(fmt::format("client {}", index + 1)));
        players.push_back(
            std::async(std::launch::async, [&, index, transport = std::move(transport)]() mutable {
                play_as_bot(session, transport, plan.bots[index], stop);
                // The server need not wait for clients that have all gone, nor for a room that cannot fill.
                if (--playing == 0 || !session.result()) {
                    stop = true;
                }
            }));
    }
    serve_on_socket(server, socket, [&] { return stop || signals.requested(); });
    stop = true;
    for (std::future<void>& player : players) {
        player.get();
    }
}

ExitStatus run_demo(const DemoRequest& request) {
    if (request.out) {
        check_output(*request.out, replay_file);
    }
    const RacePlan plan = plan_race(request.race);
    Spectacle spectacle;
    std::deque<ClientSession> sessions;
    run_race_on_loopback(plan, request.link, sessions, spectacle);
    if (spectacle.races().empty() || !spectacle.races().front().record->state.over()) {
        fmt::print(stderr, "kartstep: the race was interrupted, or a client lost its connection\n");
        return ExitStatus::check_failed;
    }

    const auto& [record, replay] = spectacle.races().front();
    NetworkReport report{*record};
    for (const ClientSession& session : sessions) {
        report.add_client(session);
    }
    const Verification verification = verify_replay(
        replay, [&](const Digest&) { return Result<LoadedTrack>{plan.track}; }, {.budget = budget_max});
    if (request.json) {
        Json json = race_json(record->race, record->state, record->times, record->occasion.info,
                              record->occasion.seed_is_fixed);
        report.set_keys(json);
        json.set("verdict", verdict_name(verification.verdict)).print();
    } else {
        fmt::print("{}{}Replay:  {} from its {} bytes of setup and inputs\n",
                   race_text(record->race, record->state, record->occasion.info), report.text(),
                   verdict_name(verification.verdict), replay.size());
    }
    if (request.out) {
        save_replay(*request.out, record->race, replay);
    }
    return report.in_step() && verification.verdict == Verdict::reproduced ? ExitStatus::success
                                                                           : ExitStatus::check_failed;
}

}  // namespace

void add_demo_command(const Options& program) {
    const auto request = std::make_shared<DemoRequest>();
    const Options options =
        program.subcommand("demo", "Watch networked clients race the server's bots, then verify the replay");
    declare_link_options(options, request->link);
    declare_race_options(options, request->race);
    options.text("--out", request->out, "Save the replay to this .ksr file");
    options.flag("--json", request->json, "Print the results as one line of JSON");
    options.on_run([request] { return run_demo(*request); });
}

}  // namespace kartstep
