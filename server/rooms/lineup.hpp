#pragma once

#include <cstdint>

#include "server/room_spec.hpp"
#include "server/rooms/cup.hpp"
#include "server/rooms/roster.hpp"

// Who gets which kart, team and grid slot. Players have the first karts, in the order in which they came.

namespace kartstep {

/// Gives a newcomer the team that the spec's lineup has for it, if any.
void apply_lineup(const RoomSpec& spec, Member& newcomer);

/// Whether the teams have room for these wishes in place of the member's present ones. A team has as many
/// karts as the spec's race gives it.
[[nodiscard]] bool teams_have_room(const RoomSpec& spec, const Roster& roster, const Member& member,
                                   const Bytes& wishes);

/// A team for each of the member's seats, were the race to start now. Empty in a room without teams.
[[nodiscard]] Bytes teams_of(const RoomSpec& spec, const Roster& roster, const Member& member);

/// The spec's race with the roster's players in it. It tells each member its karts and, in a cup, fixes its
/// teams.
[[nodiscard]] Setup line_up(const RoomSpec& spec, Roster& roster, const Cup& cup);

}  // namespace kartstep
