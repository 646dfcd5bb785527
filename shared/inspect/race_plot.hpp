#pragma once

#include <span>
#include <string>

#include "replay/player.hpp"

namespace kartstep {

/// An SVG picture of these karts' lines on the track's map, their speeds, and their gaps to the leader of
/// the whole field, or their scores. A game's items, hits and eliminations are marked. It leaves the player
/// at the end.
[[nodiscard]] std::string plot_race(ReplayPlayer& player, std::span<const std::size_t> karts);

}  // namespace kartstep
