#pragma once

#include <cstdint>
#include <string>

#include "server/host/host.hpp"

namespace kartstep {

/// What only the program around a host knows.
struct OutputStatistics {
    std::uint64_t log_lines_lost = 0;
    std::uint64_t result_lines_lost = 0;
    std::uint64_t admin_refusals = 0;
};

/// In Prometheus's text format. Throws `OperationError` if a shard does not answer.
[[nodiscard]] std::string metrics_text(const Host& host, const OutputStatistics& output);

}  // namespace kartstep
