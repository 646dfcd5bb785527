#pragma once

#include <optional>
#include <string>

#include "track/centre_line.hpp"

namespace kartstep::baker {

/// "line 12" if the point comes from a file, and otherwise "point 3", counting from 1.
[[nodiscard]] std::string point_label(const CentreLine& centre_line, std::size_t point);
[[nodiscard]] std::string anchor_label(const Anchor& anchor);

/// The first value that is out of range, if any. The rest of the baker relies on these ranges.
[[nodiscard]] std::optional<Problem> check_ranges(const CentreLine& centre_line);

}  // namespace kartstep::baker
