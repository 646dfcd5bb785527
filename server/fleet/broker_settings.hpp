#pragma once

#include <optional>
#include <string>
#include <vector>

namespace kartstep {

/// How to reach a fleet's NATS servers.
struct BrokerSettings {
    /// `[nats://|tls://][USER:PASSWORD@|TOKEN@]HOST[:PORT]`, or several joined by commas. Absent for no
    /// fleet. It may hold a secret: show `BrokerAddress::shown` instead.
    std::optional<std::string> url;
    /// Starts every subject and stream's name, so that several fleets can share a broker.
    std::string name_space = "kartstep";
    std::string credentials_file;
    std::string ca_file;
    std::string certificate_file;
    std::string key_file;
    int replicas = 0;  ///< Of each stream, at least; 0 for three on a cluster and one elsewhere.
};

struct BrokerAddress {
    std::vector<std::string> servers;  ///< URLs without their secrets.
    std::string shown;                 ///< The same, joined by commas.
    bool tls = false;
    std::string user;
    std::string password;
    std::string token;
};

/// Checks the settings. If the URL has no secret, KARTSTEP_NATS_USER and KARTSTEP_NATS_PASSWORD, or
/// KARTSTEP_NATS_TOKEN, may. Throws an `InputError` that quotes no part of the URL.
[[nodiscard]] BrokerAddress broker_address(const BrokerSettings& settings);

}  // namespace kartstep
