#pragma once

#include <cstdint>

#include "server/fleet/broker.hpp"

namespace kartstep {

/// How many results left the stream before that reader got them, since it last asked. The reader's note on
/// the broker remembers those that have been reported.
[[nodiscard]] std::uint64_t take_result_gap(Broker& broker, const ConsumerSpec& reader);

}  // namespace kartstep
