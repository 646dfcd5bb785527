#pragma once

#include <memory>
#include <optional>

#include "server/fleet/server_offer.hpp"
#include "server/fleet/server_publisher.hpp"
#include "tools/serve/serve_options.hpp"

namespace kartstep {

/// Throws `InputError` if the fleet's options are wrong, or given without `--nats`.
void check_fleet_options(const ServeOptions& options);

/// The part of `serve --nats` that starts before the host and ends after it.
struct ServeFleet {
    /// Throws `InputError`, and `BrokerError` if the broker refuses the credentials or cannot keep results.
    ServeFleet(const ServeOptions& options, Log& log);

    /// As `ResultPublisher::finish`. False if a result or a replay was lost, or the server had to stop.
    [[nodiscard]] bool finish(Duration time);

    ResultOutbox outbox;
    std::unique_ptr<Broker> broker;
    ResultPublisher publisher;
};

/// The address that players are given, once the host has its port.
[[nodiscard]] std::string advertised_address(const ServeOptions& options, const Address& listening);

}  // namespace kartstep
