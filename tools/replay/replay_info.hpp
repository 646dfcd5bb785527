#pragma once

#include "tools/replay/opened_replay.hpp"

namespace kartstep {

/// Prints what the file says of its race and, if its track is to be had, the standings that its rows give.
[[nodiscard]] ExitStatus print_replay_info(const OpenedReplay& opened, bool json);

}  // namespace kartstep
