#include <fmt/format.h>

#include <memory>

#include "codec/text.hpp"
#include "replay/replay_file.hpp"
#include "replay/track_shelf.hpp"
#include "report/race_report.hpp"
#include "server/recorder.hpp"
#include "tools/cli/link_options.hpp"
#include "tools/cli/race_options.hpp"
#include "tools/commands.hpp"
#include "tools/network_simulation.hpp"
#include "tools/online/network_report.hpp"
#include "tools/online/prediction_meter.hpp"

namespace kartstep {
namespace {

struct NetsimRequest {
    RaceRules race;
    std::optional<std::string> out;
    int clients = 0;
    LinkOptions link{.rtt_ms = 100, .jitter_ms = 20, .loss_percent = 5};
    bool json = false;
};

/// One simulated race, with its traffic from the first row to the last.
class Trial final : public RaceCollector {
public:
    Trial(const RacePlan& plan, std::size_t clients)
        : network{quick_match_server({.race = plan.race, .skills = plan.bots, .seats = clients}, 1,
                                     SecretRandom::seeded(plan.race.setup().seed)),
                  *this, plan.race.setup().seed} {}

    void on_row(Room& room) override {
        Recorder::on_row(room);
        if (room.match().state().tick == 1) {
            at_start_ = network.traffic();
        }
    }

    NetworkSimulation network;
    double up_kbit_s = 0;
    double down_kbit_s = 0;

private:
    void on_recorded(const Room& room, std::shared_ptr<const RaceRecord> record) override {
        const std::uint64_t client_ticks = network.clients().size() * (std::max(record->state.tick, 1U) - 1);
        constexpr double kbit_s_per_byte_a_tick = 8.0 / 1000 * ticks_per_second;
        up_kbit_s = share(network.traffic().up - at_start_.up, client_ticks) * kbit_s_per_byte_a_tick;
        down_kbit_s = share(network.traffic().down - at_start_.down, client_ticks) * kbit_s_per_byte_a_tick;
        RaceCollector::on_recorded(room, std::move(record));
    }

    Traffic at_start_;
};

/// Why the first client that failed did so, if any did.
std::optional<std::string> first_failure(const NetworkSimulation& network) {
    for (const SimulatedClient& client : network.clients()) {
        if (client.session.closed() && !client.session.result()) {
            return printable(client.session.closed()->text);
        }
    }
    return std::nullopt;
}

ExitStatus run_netsim(const NetsimRequest& request) {
    if (request.out) {
        check_output(*request.out, replay_file);
    }
    const RacePlan plan = plan_race(request.race);
    check_players_fit("--clients", request.clients, plan.race);
    const std::size_t clients =
        request.clients != 0 ? static_cast<std::size_t>(request.clients) : plan.bots.size();
    PredictionMeter meter;
    Trial trial{plan, clients};
    for (std::size_t client = 0; client < clients; ++client) {
        meter.watch(trial.network.add_client(
            request.link.profile(), {.name = fmt::format("client {}", client + 1)}, plan.bots[client]));
    }
    // If one fails to join, the others would wait for it for ever.
    const Shard& shard = trial.network.server().shard();
    while (trial.races().empty() &&
           (shard.statistics().races_started != 0 || !first_failure(trial.network))) {
        trial.network.run_for(std::chrono::seconds{1});
    }
    if (trial.races().empty()) {
        fmt::print(stderr, "kartstep: a client could not join over this link: {}\n",
                   *first_failure(trial.network));
        return ExitStatus::check_failed;
    }
    trial.network.run();

    const auto& [record, replay] = trial.races().front();
    NetworkReport report{*record};
    for (const SimulatedClient& client : trial.network.clients()) {
        report.add_client(client.session);
    }
    const bool has_game = !record->race.setup().game.is_classic();
    if (request.json) {
        Json json = race_json(record->race, record->state, record->times, record->occasion.info,
                              record->occasion.seed_is_fixed);
        report.set_keys(json);
        meter.set_keys(json);
        if (has_game) {
            meter.item_figures().set_keys(json);
        }
        json.set("down_kbit_s", trial.down_kbit_s).set("up_kbit_s", trial.up_kbit_s).print();
    } else {
        fmt::print("{}{}{}{}Link:    {}; {:.1f} kbit/s down and {:.1f} up for each client\n",
                   race_text(record->race, record->state, record->occasion.info), report.text(), meter.text(),
                   has_game ? meter.item_figures().text() : "", request.link.text(), trial.down_kbit_s,
                   trial.up_kbit_s);
    }
    if (request.out) {
        save_replay(*request.out, record->race, replay);
    }
    return report.in_step() ? ExitStatus::success : ExitStatus::check_failed;
}

}  // namespace

void add_netsim_command(const Options& program) {
    const auto request = std::make_shared<NetsimRequest>();
    const Options options = program.subcommand(
        "netsim", "Race a server and its clients over a simulated network, in virtual time");
    options.integer("--clients", request->clients, 0, static_cast<int>(karts_max),
                    "Karts driven over the network; 0 for all of them");
    declare_link_options(options, request->link);
    declare_race_options(options, request->race);
    options.text("--out", request->out, "Save the replay to this .ksr file");
    options.flag("--json", request->json, "Print the results as one line of JSON");
    options.on_run([request] { return run_netsim(*request); });
}

}  // namespace kartstep
