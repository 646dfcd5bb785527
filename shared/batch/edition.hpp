#pragma once

#include <string_view>

namespace kartstep {

/// A hash of the sources that decide what a race or a verification comes to, and of the `linked_games`. Bots
/// have no version, so only builds of one edition are known to give the same bytes.
[[nodiscard]] std::string_view build_edition();

}  // namespace kartstep
