#pragma once

#include <string_view>

#include "client/play/controls.hpp"
#include "client/play/game_session.hpp"
#include "client/play/minimap.hpp"
#include "client/play/theme.hpp"

namespace kartstep::play {

/// Everything about the followed kart. `left` is the width that a panel takes at the window's left edge.
void draw_hud(const Canvas& canvas, const GameSession& session, const Minimap& minimap, float left);

/// The line of controls along the bottom.
void draw_hints(const Canvas& canvas, const GameSession& session, bool has_gamepad, bool has_mouse);

/// The pointer's field, and the pointer in it.
void draw_pointer(const Canvas& canvas, Pointer pointer);

/// A passing message.
void draw_toast(const Canvas& canvas, std::string_view text, float opacity);

}  // namespace kartstep::play
