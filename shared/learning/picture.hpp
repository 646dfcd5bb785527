#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "learning/episode.hpp"

namespace kartstep::learning {

inline constexpr std::size_t picture_side = 320;  ///< Pixels.

/// The surroundings of a kart from above, with its nose pointing up: rows of red, green and blue bytes.
void draw_picture(const Episode& episode, const TrackAnalysis& analysis, std::size_t kart,
                  std::span<std::uint8_t> pixels);

}  // namespace kartstep::learning
