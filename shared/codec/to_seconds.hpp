#pragma once

#include "race/state.hpp"

namespace kartstep {

/// For results and displays. Nothing that feeds the simulation may use it.
[[nodiscard]] inline double to_seconds(Microseconds time) {
    return static_cast<double>(time) / 1e6;
}

}  // namespace kartstep
