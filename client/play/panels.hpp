#pragma once

#include "client/play/game_session.hpp"
#include "client/play/options.hpp"

namespace kartstep::play {

/// What the player asked for by pressing a panel's button.
enum class Request { none, resume, restart, save, menu, start, end_race, quit };

inline constexpr float network_panel_width = 310;
inline constexpr float cup_panel_width = 260;

/// Whichever of connecting, the lobby, loading, the results and a closed connection is due, if any.
[[nodiscard]] Request show_phase_panel(GameSession& session, bool is_beside_network);
/// Whether that would show anything.
[[nodiscard]] bool has_phase_panel(const GameSession& session);

/// Within a panel: the race's standings, as its mode ranks them.
void show_results(const GameSession& session);

/// Within a panel: the members, the vote, and the player's own choices.
void show_lobby(GameSession& session);

/// Between the races of a cup, once one has been scored.
[[nodiscard]] bool has_cup_panel(const GameSession& session);
void show_cup_panel(const GameSession& session);

/// Pause, speed, the time line and the choice of kart.
void show_replay_panel(GameSession& session);

void show_network_panel(GameSession& session, bool& draws_confirmed);

}  // namespace kartstep::play
