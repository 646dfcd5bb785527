#pragma once

#include <span>
#include <string>
#include <string_view>

namespace kartstep {

/// The end of a message about an unknown name: `; the nearest is 'seats'`. Empty unless one of `known` is a
/// likely meaning, since a far-off guess would mislead.
[[nodiscard]] std::string hint_for(std::string_view name, std::span<const std::string> known);

}  // namespace kartstep
