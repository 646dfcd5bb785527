#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "learning/episode.hpp"

namespace kartstep::learning {

/// The surroundings of a kart from above, with its nose pointing up: `side` rows of as many pixels, each a
/// red, a green and a blue byte.
void draw_picture(const Episode& episode, std::size_t kart, std::size_t side, std::span<std::uint8_t> pixels);

}  // namespace kartstep::learning
