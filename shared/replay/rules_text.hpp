#pragma once

#include <string>

#include "replay/replay.hpp"

namespace kartstep {

/// All that the rules hash covers, in words. It quotes the file: show it through `printable`.
[[nodiscard]] std::string rules_text(const ReplayHeader& header);

}  // namespace kartstep
