#pragma once

#include <span>
#include <string>

#include "codec/takeover.hpp"
#include "report/json.hpp"

namespace kartstep {

/// A list of `tick`, `kart`, `name` and `player_id`, which is null for a guest.
[[nodiscard]] Json takeovers_json(std::span<const Takeover> takeovers);
/// A line for each, which is safe to show.
[[nodiscard]] std::string takeovers_text(std::span<const Takeover> takeovers);

}  // namespace kartstep
