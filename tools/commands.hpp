#pragma once

#include "tools/options.hpp"

// Each adds its command to the program.

namespace kartstep {}  // namespace kartstep
