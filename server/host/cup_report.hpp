#pragma once

#include <optional>
#include <string>

#include "net/cup_table.hpp"
#include "report/json.hpp"

namespace kartstep {

/// These give null, and nothing, for a room that runs no cup.
[[nodiscard]] Json cup_json(const std::optional<CupTable>& cup);
[[nodiscard]] std::string cup_text(const std::optional<CupTable>& cup);

}  // namespace kartstep
