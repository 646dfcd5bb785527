#pragma once

#include "math/fixed.hpp"

namespace kartstep {

/// For plots and reports only.
[[nodiscard]] constexpr double to_double(Fixed value) {
    return static_cast<double>(value.raw()) / static_cast<double>((1_fx).raw());
}

}  // namespace kartstep
