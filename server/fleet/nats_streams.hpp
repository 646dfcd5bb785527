#pragma once

#include <vector>

#include "server/fleet/nats_connection.hpp"

// For nats_*.cpp only.

namespace kartstep {

/// As `Broker::ensure_streams`, with the namespace already in each name and subject. `replicas` is as in
/// `BrokerSettings`.
void ensure_nats_streams(const NatsConnection& connection, jsCtx* jet_stream,
                         const std::vector<StreamSpec>& specs, int replicas);

/// False if there is no such stream.
[[nodiscard]] bool read_nats_stream(const NatsConnection& connection, jsCtx* jet_stream,
                                    const std::string& name, jsOptions* options, NatsStreamInfo& info);

}  // namespace kartstep
