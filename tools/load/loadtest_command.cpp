#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "codec/error.hpp"
#include "codec/text.hpp"
#include "net/udp/socket.hpp"
#include "report/json.hpp"
#include "tools/cli/stop_signals.hpp"
#include "tools/commands.hpp"
#include "tools/load/crowd.hpp"
#include "tools/online/network_report.hpp"

namespace kartstep {
namespace {

struct LoadtestRequest {
    std::string server;
    int rooms = 1;
    int seconds = 10;
    int stay_seconds = 0;
    int joins_per_second = 500;
    bool json = false;
};

constexpr Duration progress_period = std::chrono::seconds{5};

/// The first client learns how many players make a room.
std::size_t learn_room_seats(Crowd& crowd, const LoadtestRequest& request) {
    crowd.add_client(real_time());
    while (crowd.room_seats() == 0) {
        crowd.run_until(real_time() + tick_period);
        if (const auto& dropped = crowd.report().dropped; !dropped.empty()) {
            throw InputError{printable(request.server), printable(dropped.begin()->first)};
        }
        if (crowd.racers() > 0 && crowd.room_seats() == 0) {
            crowd.disperse();
            throw InputError{printable(request.server),
                             "it has races with karts to take over, which do not show a room's seats; "
                             "start when its rooms have closed"};
        }
    }
    return crowd.room_seats();
}

double late_input_share(const LoadTally& seen) {
    return share(seen.inputs_late, seen.ticks_received);
}

void run_crowd(Crowd& crowd, Instant end) {
    const StopSignals signals;
    Instant next_progress = real_time() + progress_period;
    for (Instant now = real_time(); now < end && !signals.requested(); now = real_time()) {
        crowd.run_until(std::min(end, now + std::chrono::milliseconds{100}));
        if (now >= next_progress) {
            next_progress += progress_period;
            fmt::print(stderr, "{} s left: {} of {} clients have raced, {} dropped, {:.3f}% of inputs late\n",
                       (end - now) / std::chrono::seconds{1}, crowd.racers(), crowd.size(),
                       crowd.report().dropped_count(), 100 * late_input_share(crowd.report().seen));
        }
    }
}

void print_load_report(const Crowd& crowd, const LoadtestRequest& request) {
    const CrowdReport& report = crowd.report();
    const double overdue_share = static_cast<double>(report.turns_late) / static_cast<double>(report.turns);
    for (const auto& [reason, count] : report.dropped) {
        fmt::print(stderr, "{} dropped: {}\n", count, printable(reason));
    }
    if (overdue_share > 0.001) {
        warn({fmt::format(
            "loadtest itself ran a tick behind in {:.1f}% of its turns, so late inputs may be its "
            "own doing; give it a core to itself, or run several",
            100 * overdue_share)});
    }
    if (request.json) {
        Json refused;
        refused.set(name_of(CloseReason::overloaded), 0);
        for (const auto& [reason, count] : report.refused) {
            refused.set(reason, count);
        }
        Json{}
            .set("clients", crowd.size())
            .set("clients_raced", crowd.racers())
            .set("connections", report.connections)
            .set("dropped", report.dropped_count())
            .set("refused", std::move(refused))
            .set("ticks_received", report.seen.ticks_received)
            .set("late_input_ratio", late_input_share(report.seen))
            .set("overdue_turn_ratio", overdue_share)
            .print();
        return;
    }
    fmt::print("Clients: {}, of which {} raced; {} connections, {} dropped\n", crowd.size(), crowd.racers(),
               report.connections, report.dropped_count());
    for (const auto& [reason, count] : report.refused) {
        fmt::print("Refused: {} as {}\n", count, reason);
    }
    fmt::print("Ticks:   {} received; {:.4f}% without the client's input\n", report.seen.ticks_received,
               100 * late_input_share(report.seen));
}

ExitStatus run_loadtest(const LoadtestRequest& request) {
    Crowd crowd{resolve(request.server).front(), std::chrono::seconds{request.stay_seconds}};
    const std::size_t clients = learn_room_seats(crowd, request) * static_cast<std::size_t>(request.rooms);
    Instant joins_at = real_time();
    while (crowd.size() < clients) {
        joins_at += Duration{std::chrono::seconds{1}} / request.joins_per_second;
        crowd.add_client(joins_at);
    }
    run_crowd(crowd, joins_at + std::chrono::seconds{request.seconds});
    crowd.disperse();
    print_load_report(crowd, request);
    const bool all_well = crowd.report().dropped.empty() && crowd.racers() == crowd.size();
    return all_well ? ExitStatus::success : ExitStatus::check_failed;
}

}  // namespace

void add_loadtest_command(const Options& program) {
    const auto request = std::make_shared<LoadtestRequest>();
    const Options options = program.subcommand("loadtest", "Fill an open server's rooms with light clients");
    options.text("server", request->server, "HOST:PORT of a server that is yours to load");
    options.integer("--rooms", request->rooms, 1, 10'000, "How many rooms to keep full");
    options.integer("--seconds", request->seconds, 1, 86'400, "How long to go on once all have joined");
    options.integer("--stay", request->stay_seconds, 0, 86'400,
                    "Seconds after which a client leaves and another joins; 0 stays to the end of the race");
    options.integer("--join-rate", request->joins_per_second, 1, 100'000, "Clients that start in a second");
    options.flag("--json", request->json, "Print the figures as JSON");
    options.on_run([request] { return run_loadtest(*request); });
}

}  // namespace kartstep
