#pragma once

#include <vector>

#include "client/play/scene/gpu.hpp"
#include "client/play/scene/scene.hpp"

namespace kartstep::play::scene {

/// One mesh to draw with `Pattern::paint`.
struct Piece {
    const Mesh* mesh = nullptr;
    mat4 model{1};
};

/// A kart or an object.
struct Figure {
    std::vector<Piece> pieces;
    vec3 centre{};
    vec4 tint{1};
    KartStyle style = KartStyle::solid;
};

}  // namespace kartstep::play::scene
