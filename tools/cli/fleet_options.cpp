#include "tools/cli/fleet_options.hpp"

namespace kartstep {

void add_broker_options(const Options& command, BrokerSettings& settings, const std::string& help) {
    command.text("--nats", settings.url,
                 help + ": nats://HOST:PORT or tls://HOST:PORT, or several with commas");
    command.text("--nats-namespace", settings.name_space, "Which of the broker's fleets");
    command.text("--nats-creds", settings.credentials_file, "A NATS credentials file");
    command.text("--nats-ca", settings.ca_file, "Use TLS, and trust the certificates in this PEM file");
    command.text("--nats-cert", settings.certificate_file,
                 "Use TLS, and show the broker this PEM certificate");
    command.text("--nats-key", settings.key_file, "That certificate's private key");
    command.integer("--nats-replicas", settings.replicas, 0, 5,
                    "Copies of each stream, at least; 0 for 3 on a cluster and 1 elsewhere");
}

}  // namespace kartstep
