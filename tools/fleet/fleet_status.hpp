#pragma once

#include <string>

#include "server/fleet/broker.hpp"

namespace kartstep {

/// What `fleet status` prints: tables, or one line of JSON. Servers and workers get `wait` to answer.
[[nodiscard]] std::string fleet_status(Broker& broker, Milliseconds wait, bool as_json);

}  // namespace kartstep
