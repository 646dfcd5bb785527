#include "tools/serve/serve_fleet.hpp"

#include <algorithm>

namespace kartstep {
namespace {

void check_advertised(const std::string& address) {
    const std::string host = value_or_throw(parse_host_and_port(address), "--advertise").host;
    if (host.find_first_not_of("0.:") == std::string::npos) {
        throw InputError{"--advertise",
                         "players cannot connect to " + host + "; give this machine's public address"};
    }
    const auto fits = [](unsigned char c) {
        return std::isalnum(c) != 0 || c == '.' || c == ':' || c == '-';
    };
    if (!std::ranges::all_of(host, fits)) {
        throw InputError{"--advertise", "the host must be a DNS name or an IP address"};
    }
}

}  // namespace

void check_fleet_options(const ServeOptions& options) {
    if (!options.broker.url) {
        if (options.outbox || options.advertise || options.pool != ServeOptions{}.pool) {
            throw InputError{"--outbox, --advertise and --pool need --nats"};
        }
        return;
    }
    static_cast<void>(broker_address(options.broker));
    static_cast<void>(rooms_subject(options.pool));
    if (options.outbox.value_or("").empty()) {
        throw InputError{"--nats", "needs --outbox, a folder in which results wait while the broker is away"};
    }
    if (options.advertise) {
        check_advertised(*options.advertise);
    } else if (resolve(options.listen).front().ip == Address{}.ip) {
        throw InputError{"--listen", "players cannot connect to " + options.listen +
                                         "; give this machine's public address with --advertise HOST:PORT"};
    }
}

ServeFleet::ServeFleet(const ServeOptions& options, Log& log)
    : outbox{options.outbox.value_or(""), static_cast<std::uint64_t>(options.outbox_mib_max) << 20, log},
      broker{connect_broker(options.broker, "kartstep serve", IfAway::keep_trying)},
      publisher{*broker, outbox, options.pool, log} {}

bool ServeFleet::finish(Duration time) {
    publisher.finish(time);
    const OutboxStatistics statistics = outbox.statistics();
    return statistics.results_lost == 0 && statistics.replays_lost == 0 && !publisher.must_stop();
}

std::string advertised_address(const ServeOptions& options, const Address& listening) {
    const std::string address = options.advertise.value_or(to_text(listening));
    const bool has_port = value_or_throw(parse_host_and_port(address), "--advertise").port != 0;
    return has_port ? address : address.substr(0, address.rfind(':') + 1) + std::to_string(listening.port);
}

}  // namespace kartstep
