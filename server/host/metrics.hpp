#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "server/host/host.hpp"

namespace kartstep {

/// Of the results that wait on the disk for a broker.
struct OutboxStatistics {
    std::uint64_t results = 0;
    std::uint64_t bytes = 0;
    std::uint64_t results_published = 0;
    std::uint64_t results_lost = 0;
    std::uint64_t replays_lost = 0;  ///< Of results that were kept.
};

struct FleetStatistics {
    bool connected = false;
    bool offering = false;
    std::uint64_t rooms_granted = 0;
    std::uint64_t requests_passed_on = 0;
    std::uint64_t requests_refused = 0;
    OutboxStatistics outbox;
};

/// What only the program around a host knows.
struct OutputStatistics {
    std::uint64_t log_lines_lost = 0;
    std::uint64_t result_lines_lost = 0;
    std::uint64_t admin_refusals = 0;
    std::optional<FleetStatistics> fleet{};
};

/// In Prometheus's text format. Throws `OperationError` if a shard does not answer.
[[nodiscard]] std::string metrics_text(const Host& host, const OutputStatistics& output);

}  // namespace kartstep
