#pragma once

#include "server/fleet/broker_settings.hpp"
#include "tools/cli/options.hpp"

namespace kartstep {

/// Adds --nats, with that help, and the options that go with it.
void add_broker_options(const Options& command, BrokerSettings& settings, const std::string& help);

}  // namespace kartstep
