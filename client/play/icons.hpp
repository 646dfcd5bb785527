#pragma once

#include <kartstep.h>

#include "client/play/theme.hpp"

namespace kartstep::play {

/// The kind's own model, about `side` across.
void draw_icon(const Canvas& canvas, ImVec2 centre, float side, const kartstep_kind& kind, float opacity = 1);

}  // namespace kartstep::play
