#pragma once

#include <string>
#include <string_view>

namespace kartstep {

/// People's text as a CSV cell that a spreadsheet takes for neither a formula nor a number.
[[nodiscard]] std::string csv_text(std::string_view text);

}  // namespace kartstep
