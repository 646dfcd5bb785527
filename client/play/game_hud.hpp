#pragma once

#include "client/play/game_session.hpp"
#include "client/play/theme.hpp"

// The parts of the HUD that a game's rules fill.

namespace kartstep::play {

/// Along the top: the held item or its roulette, bananas, lives, and the teams' scores.
void draw_belongings(const Canvas& canvas, const GameSession& session);

/// Who hit whom, and who is out, down from `top_right`.
void draw_incidents(const Canvas& canvas, const GameSession& session, ImVec2 top_right);

/// The warning of whatever is homing on the followed kart.
void draw_threat(const Canvas& canvas, const GameSession& session);

void draw_heart(const Canvas& canvas, ImVec2 centre, float radius, ImU32 colour);

}  // namespace kartstep::play
