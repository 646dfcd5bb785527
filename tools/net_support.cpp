#include "tools/net_support.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <csignal>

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
    return {.name = std::move(name), .find_track = [](const Digest& hash) {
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

void serve_on_socket(Server& server, UdpSocket& socket, const std::function<bool()>& should_stop) {
    constexpr Duration stop_check_period = std::chrono::milliseconds{20};
    constexpr int datagrams_per_pass_max = 256;
    for (bool stopping = false; !stopping && !server.done();) {
        socket.wait_until(std::min(server.next_deadline(), real_time() + stop_check_period));
        const Instant now = real_time();
        for (int count = 0; count < datagrams_per_pass_max; ++count) {
            const std::optional<Datagram> datagram = socket.receive();
            if (!datagram) {
                break;
            }
            server.handle_datagram(now, real_wall_time(), *datagram);
        }
        server.handle_timeout(now);
        stopping = should_stop();
        if (stopping) {
            server.shard().shut_down(now);
        }
        while (const std::optional<Datagram> datagram = server.poll_datagram()) {
            socket.send(*datagram);
        }
    }
}

double share(std::uint64_t part, std::uint64_t whole) {
    return static_cast<double>(part) / static_cast<double>(std::max<std::uint64_t>(whole, 1));
}

void set_prediction_keys(Json& json, const ClientStatistics& statistics) {
    json.set("desyncs", statistics.desyncs)
        .set("snapshots", statistics.snapshots)
        .set("rollbacks", statistics.rollbacks)
        .set("deepest_rollback", statistics.deepest_rollback);
}

std::string prediction_text(const ClientStatistics& statistics) {
    return fmt::format("{} desyncs, {} rollbacks of up to {} ticks", statistics.desyncs, statistics.rollbacks,
                       statistics.deepest_rollback);
}

NetworkReport::NetworkReport(const RaceRecord& record) {
    for (const SeatStatistics& seat : record.seats) {
        inputs_due += seat.due_ticks;
        inputs_late += seat.late_ticks;
        takeovers += seat.takeovers;
    }
}

void NetworkReport::add_client(const ClientSession& session) {
    ++clients;
    clients_agreeing += session.result() ? 1U : 0U;
    const ClientStatistics own = session.statistics();
    prediction.rollbacks += own.rollbacks;
    prediction.deepest_rollback = std::max(prediction.deepest_rollback, own.deepest_rollback);
    prediction.desyncs += own.desyncs;
    prediction.snapshots += own.snapshots;
}

void NetworkReport::set_keys(Json& json) const {
    json.set("late_input_ratio", late_input_ratio()).set("bot_takeovers", takeovers);
    if (clients != 0) {
        json.set("clients", std::uint64_t{clients}).set("clients_agreeing", std::uint64_t{clients_agreeing});
        set_prediction_keys(json, prediction);
    }
}

std::string NetworkReport::text() const {
    std::string lines =
        fmt::format("Inputs:  {:.2f}% late, {} bot takeovers\n", 100 * late_input_ratio(), takeovers);
    if (clients != 0) {
        lines += fmt::format("Clients: {} of {} reached that hash; {}\n", clients_agreeing, clients,
                             prediction_text(prediction));
    }
    return lines;
}

}  // namespace kartstep
