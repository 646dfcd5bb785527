#include "tools/net_support.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <random>

#include "client/autopilot.hpp"
#include "codec/error.hpp"
#include "content/tracks.hpp"

namespace kartstep {
namespace {

std::atomic<bool> stop_flag;
static_assert(std::atomic<bool>::is_always_lock_free, "a signal handler sets it");

void request_stop(int /*signal*/) {
    stop_flag = true;
}

int ppm_of(double percent) {
    return static_cast<int>(std::lround(percent * 10'000));
}

}  // namespace

LinkProfile LinkOptions::profile() const {
    return {.delay = Duration{std::chrono::milliseconds{rtt_ms}} / 2,
            .jitter = std::chrono::milliseconds{jitter_ms},
            .loss_ppm = ppm_of(loss_percent),
            .duplication_ppm = ppm_of(duplicate_percent),
            .straggler_ppm = ppm_of(reorder_percent)};
}

std::string LinkOptions::text() const {
    return fmt::format("{} ms round trip, ±{} ms jitter, {:g}% loss", rtt_ms, jitter_ms, loss_percent);
}

void declare_link_options(const Options& command, LinkOptions& target) {
    command.integer("--rtt", target.rtt_ms, 0, 1500, "Simulated round trip, in milliseconds");
    command.integer("--jitter", target.jitter_ms, 0, 500,
                    "Each way, delay varies by up to this many milliseconds");
    command.number("--loss", target.loss_percent, 0, 100, "Percentage of datagrams lost, each way");
    command.number("--duplicate", target.duplicate_percent, 0, 100, "Percentage that arrive twice");
    command.number("--reorder", target.reorder_percent, 0, 100, "Percentage held back by another 100 ms");
}

void check_players_fit(std::string_view option, int players, int karts) {
    if (players > karts) {
        throw InputError{option,
                         fmt::format("{} players do not fit in {} karts; raise --karts", players, karts)};
    }
}

std::uint64_t unguessable_number() {
    std::random_device device;
    return std::uniform_int_distribution<std::uint64_t>{}(device);
}

std::atomic<bool>& stop_requested() {
    std::signal(SIGINT, request_stop);
    std::signal(SIGTERM, request_stop);
#ifdef SIGPIPE
    // A reader of the results that goes away must not take running races with it.
    std::signal(SIGPIPE, SIG_IGN);
#endif
    return stop_flag;
}

ClientSettings client_settings(std::string name) {
    return {.name = std::move(name),
            .hello = {.nonce = unguessable_number()},
            .find_track = [](const Digest& hash) {
                const std::optional<LoadedTrack> builtin = builtin_track(hash);
                return builtin ? builtin->track : nullptr;
            }};
}

void play_as_bot(ClientSession& session, UdpTransport& transport, BotSkill skill,
                 const std::atomic<bool>& stop, const std::function<void(const Notice&)>& on_notice) {
    Autopilot pilot{skill};
    while (!session.closed()) {
        transport.wait(session);
        const Instant now = transport.receive(session);
        pilot.drive(now, session);
        if (stop) {
            session.leave(now);
        }
        transport.send(session);
        while (const std::optional<Notice> notice = session.poll_notice()) {
            if (on_notice) {
                on_notice(*notice);
            }
        }
    }
    transport.drain(session);
}

NetworkReport::NetworkReport(const Match& match) {
    for (const Seat& seat : match.seats()) {
        inputs_due += match.state().tick;
        inputs_late += seat.statistics().late_ticks;
        takeovers += seat.statistics().takeovers;
    }
}

void NetworkReport::add_client(const ClientSession& session) {
    ++clients;
    clients_agreeing += session.final_hash() ? 1U : 0U;
    if (const Predictor* const predictor = session.predictor()) {
        const PredictionStatistics& own = predictor->statistics();
        prediction.rollbacks += own.rollbacks;
        prediction.ticks_resimulated += own.ticks_resimulated;
        prediction.deepest_rollback = std::max(prediction.deepest_rollback, own.deepest_rollback);
        prediction.desyncs += own.desyncs;
        prediction.snapshots += own.snapshots;
    }
}

double NetworkReport::late_input_ratio() const {
    return static_cast<double>(inputs_late) / static_cast<double>(std::max<std::uint64_t>(inputs_due, 1));
}

void NetworkReport::set_keys(Json& json) const {
    json.set("late_input_ratio", late_input_ratio()).set("bot_takeovers", takeovers);
    if (clients != 0) {
        json.set("clients", std::uint64_t{clients})
            .set("clients_agreeing", std::uint64_t{clients_agreeing})
            .set("desyncs", prediction.desyncs)
            .set("snapshots", prediction.snapshots)
            .set("rollbacks", prediction.rollbacks)
            .set("deepest_rollback", prediction.deepest_rollback);
    }
}

std::string NetworkReport::text() const {
    std::string lines =
        fmt::format("Inputs:  {:.2f}% late, {} bot takeovers\n", 100 * late_input_ratio(), takeovers);
    if (clients != 0) {
        lines += fmt::format(
            "Clients: {} of {} reached that hash; {} desyncs, {} rollbacks of up to {} ticks\n",
            clients_agreeing, clients, prediction.desyncs, prediction.rollbacks, prediction.deepest_rollback);
    }
    return lines;
}

}  // namespace kartstep
