#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <string>

#include "client/session.hpp"
#include "client/udp_transport.hpp"
#include "server/report/json.hpp"
#include "server/server.hpp"
#include "tools/options.hpp"

// What `serve`, `join`, `netsim` and `demo` have in common.

namespace kartstep {

/// A bad network, as typed. Change a default before declaring them.
struct LinkOptions {
    int rtt_ms = 0;
    int jitter_ms = 0;
    double loss_percent = 0;
    double duplicate_percent = 0;
    double reorder_percent = 0;

    [[nodiscard]] LinkProfile profile() const;
    /// Such as `100 ms round trip, ±20 ms jitter, 5% loss`.
    [[nodiscard]] std::string text() const;
};

void declare_link_options(const Options& command, LinkOptions& target);

/// Throws `InputError`, blaming `option`, if there are more players than karts.
void check_players_fit(std::string_view option, int players, int karts);

/// Set by SIGINT or SIGTERM from the first call on.
[[nodiscard]] std::atomic<bool>& stop_requested();

/// Settings that know the built-in tracks.
[[nodiscard]] ClientSettings client_settings(std::string name);

/// Lets bots drive a session until it closes or `stop` is set.
void play_as_bot(ClientSession& session, UdpTransport& transport, BotSkill skill,
                 const std::atomic<bool>& stop, const std::function<void(const Notice&)>& on_notice = {});

/// Runs a whole server on this thread until it is done, or `should_stop` says so and it is shut down.
void serve_on_socket(Server& server, UdpSocket& socket, const std::function<bool()>& should_stop);

/// 0 of nothing is 0.
[[nodiscard]] double share(std::uint64_t part, std::uint64_t whole);

/// The counts of desyncs, snapshots and rollbacks.
void set_prediction_keys(Json& json, const ClientStatistics& statistics);
[[nodiscard]] std::string prediction_text(const ClientStatistics& statistics);

/// How the network treated one race, summed over its players.
struct NetworkReport {
    std::uint64_t inputs_due = 0;
    std::uint64_t inputs_late = 0;
    std::uint64_t takeovers = 0;
    std::size_t clients = 0;
    std::size_t clients_agreeing = 0;  ///< Those that reached the server's final hash.
    ClientStatistics prediction;       ///< Only its counts of rollbacks, desyncs and snapshots.

    explicit NetworkReport(const RaceRecord& record);
    void add_client(const ClientSession& session);

    [[nodiscard]] double late_input_ratio() const { return share(inputs_late, inputs_due); }
    [[nodiscard]] bool in_step() const { return clients_agreeing == clients && prediction.desyncs == 0; }
    /// Leaves out the clients' part if none was added.
    void set_keys(Json& json) const;
    [[nodiscard]] std::string text() const;
};

}  // namespace kartstep
