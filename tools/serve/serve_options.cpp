#include "tools/serve/serve_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/unicode.hpp"
#include "codec/files.hpp"
#include "codec/text.hpp"
#include "net/udp/socket.hpp"
#include "server/host/admin_api.hpp"
#include "tools/cli/fleet_options.hpp"
#include "tools/serve/bearer_token.hpp"
#include "tools/serve/serve_rooms.hpp"

namespace kartstep {
namespace {

constexpr int serve_count_max = 10'000'000;

/// Every limit that an option sets.
struct ServeLimits {
    Limits rooms;
    GateLimits gate;
    Rate packets = ShardSettings{}.packets;
    HostLimits host;
    std::size_t log_queue_max = LogSettings{}.queued_max;
    std::size_t admin_requests_max = HttpSettings{}.threads;
    std::size_t admin_queue_max = HttpSettings{}.queued_max;
    std::size_t admin_connections_max = HttpSettings{}.connections_max;
};

/// Calls `visit(option, field, min, max, help)` for each, so that each is listed once.
template <class Visit>
void for_each_limit(ServeLimits& limits, Visit visit) {
    constexpr int many = serve_count_max;
    visit("--max-rooms", limits.rooms.rooms_max, 1, many, "Rooms at once");
    visit("--max-connections", limits.rooms.connections_max, 1, many, "Clients at once");
    visit("--max-spectators", limits.rooms.spectators_max, 0, 65'536, "The most that any room may allow");
    visit("--max-spectator-delay", limits.rooms.spectator_delay_max, 0, 3600,
          "Seconds; the most that any room may have");
    visit("--max-bans", limits.rooms.bans_max, 1, many, "Kicked players that a room remembers");
    visit("--max-loading-time", limits.rooms.loading_time_max, 1, 3600,
          "Seconds that a race waits for clients to load");
    visit("--max-linger-time", limits.rooms.linger_time_max, 1, 3600,
          "Seconds that clients have to catch up with a race's end");
    visit("--max-message-rate", limits.rooms.messages_per_second_max, 1, many,
          "Reliable messages a second from one client");
    visit("--max-packet-rate", limits.packets.per_second, 1, many, "Datagrams a second from one client");
    visit("--max-packet-burst", limits.packets.burst, 1, many, "The same, at once");
    visit("--max-handshake-rate", limits.gate.handshakes.per_second, 1, many, "Handshakes a second in all");
    visit("--max-handshake-burst", limits.gate.handshakes.burst, 1, many, "The same, at once");
    visit("--max-address-rate", limits.gate.handshakes_per_address.per_second, 1, many,
          "Handshakes a second from one IPv4 address or IPv6 /64");
    visit("--max-address-burst", limits.gate.handshakes_per_address.burst, 1, many, "The same, at once");
    visit("--max-address-connections", limits.gate.connections_per_address_max, 1, many,
          "Clients at once from one address");
    visit("--max-private-rooms", limits.rooms.private_rooms_max, 1, many, "Private rooms at once");
    visit("--max-address-rooms", limits.rooms.private_rooms_per_address_max, 1, many,
          "Those opened from one address");
    visit("--max-player-rooms", limits.rooms.private_rooms_per_player_max, 1, many,
          "Those opened by one player");
    visit("--max-wrong-codes", limits.rooms.wrong_codes_max, 1, many,
          "Codes of no room that one address or player may try at once; then one a second");
    visit("--max-results", limits.host.results_max, 1, 1'000'000,
          "The latest results, kept for the admin API");
    visit("--max-shard-queue", limits.host.shard_queue_max, 1, many, "New clients that wait for one thread");
    visit("--max-disk-queue", limits.host.disk_queue_max, 1, many,
          "Chunks of replays that wait for the disk");
    visit("--max-log-queue", limits.log_queue_max, 1, many, "Lines that wait for stderr, or for stdout");
    visit("--max-admin-requests", limits.admin_requests_max, 1, 256,
          "Admin requests that are served at once");
    visit("--max-admin-queue", limits.admin_queue_max, 1, 65'536, "Admin requests that wait their turn");
    visit("--max-admin-connections", limits.admin_connections_max, 1, 65'536, "Open admin connections");
    visit("--max-stride", limits.host.stride_max, 1, stride_max,
          "Ticks between datagrams that a busy thread may go to");
    visit("--receive-buffer", limits.host.receive_buffer_bytes, 4096, 1 << 29,
          "Bytes to ask the system for, for each socket");
}

template <class Field>
using LimitUnit = std::conditional_t<std::is_same_v<Field, Duration>, std::chrono::seconds, Field>;

ServeLimits limits_in(const ServeOptions& options) {
    ServeLimits limits;
    auto value = options.limits.begin();
    for_each_limit(limits, [&]<class Field>(const char*, Field& field, int, int, const char*) {
        field = static_cast<LimitUnit<Field>>(*value++);
    });
    limits.rooms.races_max = options.races;
    limits.gate.exempt_loopback = !options.limit_loopback;
    return limits;
}

template <class Choice>
Choice serve_choice(std::string_view option, const std::string& name,
                    std::span<const std::string_view> names) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
        throw InputError{option, fmt::format("'{}' is none of {}", name, fmt::join(names, ", "))};
    }
    return static_cast<Choice>(found - names.begin());
}

/// Empty if the option was not given. A script's unset variable must not turn off TLS or replays.
std::string serve_path(std::string_view option, const std::optional<std::string>& path) {
    if (path && path->empty()) {
        throw InputError{option, "the path is empty"};
    }
    return path.value_or("");
}

std::vector<Address> gateway_addresses(const std::vector<std::string>& hosts) {
    std::vector<Address> addresses;
    for (const std::string& host : hosts) {
        try {
            // Brackets suit any host, and IPv6 needs them.
            const std::vector<Address> found =
                resolve(host.starts_with('[') ? host + ":0" : "[" + host + "]:0");
            addresses.insert(addresses.end(), found.begin(), found.end());
        } catch (const InputError&) {
            throw InputError{
                "--gateway",
                fmt::format("'{}' is neither an IP address nor a known host; give it without a port",
                            printable(host))};
        }
    }
    return addresses;
}

void declare_admin_options(const Options& command, ServeOptions& target) {
    command.text("--admin", target.admin, "HOST:PORT for the HTTP admin API, /healthz, /readyz and /metrics");
    command.text("--admin-token-file", target.admin_token_file,
                 "A file with the bearer token that admin requests must carry; without it, one is made");
    command.text("--admin-tls-cert", target.admin_tls_cert,
                 "A PEM certificate chain, to serve the admin API over TLS");
    command.text("--admin-tls-key", target.admin_tls_key, "Its PEM key");
    command.flag("--admin-no-tls", target.admin_no_tls,
                 "Allow plain HTTP off loopback, on a private network");
    command.texts("--admin-host", target.admin_hosts, "A DNS name by which the admin API may be called");
}

void declare_fleet_options(const Options& command, ServeOptions& target) {
    add_broker_options(command, target.broker, "Offer rooms and publish results through this broker");
    command.text("--advertise", target.advertise,
                 "The HOST:PORT that players are given; port 0 is that of --listen");
    command.text("--pool", target.pool,
                 "The group of servers, such as a region, whose requests this one takes");
    command.text("--outbox", target.outbox, "A folder in which results and replays wait for the broker");
    command.integer("--max-outbox", target.outbox_mib_max, 1, serve_count_max, "MiB that may wait there");
    command.integer("--drain-lobby-time", target.drain_lobby_time_s, 0, day_seconds,
                    "Seconds that rooms which were handed out get to start, after SIGTERM");
    command.integer("--flush-time", target.flush_time_s, 0, day_seconds,
                    "Seconds that the outbox gets to empty before the server exits");
}

}  // namespace

ServeOptions::ServeOptions() {
    ServeLimits defaults;
    for_each_limit(defaults, [&]<class Field>(const char*, const Field& field, int, int, const char*) {
        limits.push_back(static_cast<int>(field / LimitUnit<Field>{1}));
    });
}

void declare_serve_options(const Options& command, ServeOptions& target) {
    command.text("--config", target.config, "A TOML file that sets any of these options; flags override it");
    command.text("--listen", target.listen,
                 "HOST:PORT; port 0 takes any that is free, and [::] every address");
    command.integer("--threads", target.threads, 1, static_cast<int>(shards_max), "Threads that run rooms");
    command.integer("--races", target.races, "Stop after this many races; 0 never stops");
    command.text("--replays", target.replays, "Save each race's replay in this folder");
    command.flag("--embed-track", target.embed_track, "Put the track inside each replay");
    command.text("--key", target.key, "The server's key file (see 'keygen'); without it, a new key each run");
    command.text("--token-key", target.token_key, "Admit only holders of tokens made with this key file");
    command.integer("--drain-time", target.drain_time_s, 0, day_seconds,
                    "Seconds that running races get after SIGTERM");
    command.integer("--exit-delay", target.exit_delay_s, 0, day_seconds,
                    "Seconds that the admin API stays up after the last race, whoever may call");
    command.integer("--poller-time", target.poller_time_s, 0, day_seconds,
                    "Seconds that a backend which polls for results gets to fetch the last ones");
    command.flag("--json", target.json, "Print the address, then each race's results, as lines of JSON");
    command.text("--log-format", target.log_format, "text or json");
    command.text("--log-level", target.log_level, "info, warning or error");
    declare_room_options(command, target);
    declare_admin_options(command, target);
    declare_fleet_options(command, target);
    ServeLimits unused;
    auto value = target.limits.begin();
    for_each_limit(unused, [&](const char* name, const auto& /*field*/, int min, int max, const char* help) {
        command.integer(name, *value++, min, max, help);
    });
    command.flag("--limit-loopback", target.limit_loopback, "Apply the limits per address to loopback too");
    command.texts("--gateway", target.gateways,
                  "The IP address or host name of a gateway, to which the limits per address do not apply");
}

Limits room_limits(const ServeOptions& options) {
    return limits_in(options).rooms;
}

HostSettings host_settings(const ServeOptions& options, const Catalog& catalog) {
    if (options.no_quick_match && !options.admin && !options.broker.url && !options.private_rooms) {
        throw InputError{"--no-quick-match",
                         "without --admin, --nats or --private-rooms no room could ever open"};
    }
    if (options.embed_track && !options.replays && !options.broker.url) {
        throw InputError{"--embed-track", "needs --replays or --nats"};
    }
    const ServeLimits limits = limits_in(options);
    const PrivateRoomRules& choices = options.private_rules;
    if (!options.private_rooms &&
        !(choices.tracks.empty() && choices.games.empty() && choices.vehicles.empty())) {
        throw InputError{"--private-track, --private-game and --private-vehicle need --private-rooms"};
    }
    SecretRandom random = SecretRandom::system();
    HostSettings settings{
        .gate = {.key = options.key ? read_server_key(*options.key) : ServerKey::generate(random),
                 .token_key =
                     options.token_key ? std::optional{read_token_key(*options.token_key)} : std::nullopt,
                 .limits = limits.gate},
        .shard = {.quick_match = options.no_quick_match ? std::nullopt : std::optional{catalog.usual()},
                  .limits = limits.rooms,
                  .packets = limits.packets},
        .listen = options.listen,
        .threads = static_cast<std::size_t>(options.threads),
        .replays = serve_path("--replays", options.replays),
        .limits = limits.host,
        .embed_tracks = options.embed_track};
    settings.gate.limits.gateways = gateway_addresses(options.gateways);
    if (options.private_rooms) {
        settings.shard.private_room = PrivateRoomMaker{catalog, choices};
    }
    return settings;
}

LogSettings log_settings(const ServeOptions& options) {
    return {.format = serve_choice<LogFormat>("--log-format", options.log_format, log_format_names),
            .level = serve_choice<LogLevel>("--log-level", options.log_level, log_level_names),
            .queued_max = limits_in(options).log_queue_max};
}

std::optional<HttpSettings> admin_settings(const ServeOptions& options) {
    if (!options.admin) {
        return std::nullopt;
    }
    const ServeLimits limits = limits_in(options);
    return HttpSettings{
        .listen = *options.admin,
        .bearer_token = options.admin_token_file ? read_bearer_token(*options.admin_token_file) : "",
        .tls_certificate = serve_path("--admin-tls-cert", options.admin_tls_cert),
        .tls_key = serve_path("--admin-tls-key", options.admin_tls_key),
        .tls_waived = options.admin_no_tls,
        .host_names = options.admin_hosts,
        .paths_without_token = AdminApi::paths_without_token(),
        .threads = limits.admin_requests_max,
        .queued_max = limits.admin_queue_max,
        .connections_max = limits.admin_connections_max};
}

}  // namespace kartstep
