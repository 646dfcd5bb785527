#pragma once

#include <optional>

#include "replay/replay.hpp"
#include "replay/verdict.hpp"

namespace kartstep {

struct ReplayReading {
    std::optional<Replay> replay;  ///< Up to the last good chunk; empty if even the header is not.
    std::optional<Fault> fault;    ///< `incomplete`, `corrupt` or `unsupported`; empty for a whole file.
};

/// Safe on any bytes. It checks the container and every limit, but simulates nothing.
[[nodiscard]] ReplayReading read_replay(ByteView file);

}  // namespace kartstep
