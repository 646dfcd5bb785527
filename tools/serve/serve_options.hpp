#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "server/fleet/broker_settings.hpp"
#include "server/host/catalog.hpp"
#include "server/host/host.hpp"
#include "server/host/http_server.hpp"
#include "server/host/private_room_maker.hpp"
#include "tools/cli/race_options.hpp"

namespace kartstep {

inline constexpr int day_seconds = 24 * 60 * 60;

/// The options of `serve`, as typed. Those of the limits take their defaults from the library's.
struct ServeOptions {
    ServeOptions();

    std::optional<std::string> config;
    std::string listen = "127.0.0.1:7777";
    int threads = 1;
    std::uint64_t races = 0;
    std::optional<std::string> replays;
    bool embed_track = false;
    std::optional<std::string> key;
    std::optional<std::string> token_key;
    int drain_time_s = 600;
    int exit_delay_s = 0;
    int poller_time_s = 30;
    bool json = false;
    std::string log_format = "text";
    std::string log_level = "info";

    RaceRules race;
    int players = 1;
    bool no_quick_match = false;
    bool strict = false;
    bool fixed_seed = false;
    int strict_timeout_ms = 1000;
    std::optional<std::uint32_t> room_races;
    int spectators = 16;
    int spectator_delay_s = 0;
    int gather_time_s = 0;
    int ready_time_s = 30;
    int results_time_s = 5;
    int idle_time_s = 60;
    int player_window_s = 45;
    bool takeover = false;
    std::string room_data;

    std::vector<std::string> cup;
    bool vote = false;
    std::vector<std::string> points;
    std::string grid = "standing";

    bool private_rooms = false;
    PrivateRoomRules private_rules;

    std::optional<std::string> admin;
    std::optional<std::string> admin_token_file;
    std::optional<std::string> admin_tls_cert;
    std::optional<std::string> admin_tls_key;
    bool admin_no_tls = false;
    std::vector<std::string> admin_hosts;

    BrokerSettings broker;
    std::optional<std::string> advertise;
    std::string pool = "default";
    std::optional<std::string> outbox;
    int outbox_mib_max = 1024;
    int drain_lobby_time_s = 30;
    int flush_time_s = 10;

    bool limit_loopback = false;
    std::vector<std::string> gateways;
    std::vector<int> limits;  ///< One for each `--max-` option and the like.
};

/// `target` must outlive parsing, as `Options` says.
void declare_serve_options(const Options& command, ServeOptions& target);

// What the options come to. These throw `InputError`.

[[nodiscard]] Limits room_limits(const ServeOptions& options);
/// `catalog` must have its usual cup, and outlive the settings.
[[nodiscard]] HostSettings host_settings(const ServeOptions& options, const Catalog& catalog);
[[nodiscard]] LogSettings log_settings(const ServeOptions& options);
/// Empty without `--admin`. Its token is empty without `--admin-token-file`.
[[nodiscard]] std::optional<HttpSettings> admin_settings(const ServeOptions& options);

}  // namespace kartstep
