#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <kartstep.h>

#include "client/play/scene/geometry.hpp"

namespace kartstep::play::scene {

inline constexpr std::size_t object_look_count = KARTSTEP_LOOK_RING + 1;

/// A look that a later library has added is drawn as a ball.
[[nodiscard]] constexpr std::size_t known_look(std::int32_t look) {
    return static_cast<std::size_t>(look >= 0 && look <= KARTSTEP_LOOK_RING ? look : KARTSTEP_LOOK_BALL);
}

/// About a metre across, round the origin, with its nose toward +Z. The kind's colour is its livery.
[[nodiscard]] std::vector<Face> object_model(std::size_t look);

}  // namespace kartstep::play::scene
