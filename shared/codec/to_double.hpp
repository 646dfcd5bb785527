#pragma once

#include "math/fixed.hpp"

namespace kartstep {

/// For drawing, reports and statistics. It must never find its way back into a race.
[[nodiscard]] constexpr double to_double(Fixed value) {
    return static_cast<double>(value.raw()) / static_cast<double>((1_fx).raw());
}

}  // namespace kartstep
