#pragma once

#include "server/room_spec.hpp"
#include "server/rooms/cup.hpp"
#include "server/rooms/roster.hpp"

namespace kartstep {

/// The wait for one race: who drives what and in which team, the vote, who is ready, and when to start.
class Lobby {
public:
    /// Changes are sent together, so that no client can make the server flood the others.
    static constexpr Duration announcement_period = std::chrono::milliseconds{100};

    /// The references must outlive it. Nobody is ready or has voted at first, and all keep their vehicles.
    Lobby(Instant now, const RoomSpec& spec, Roster& roster, const Cup& cup, const MemberId& host,
          RaceNumber race);

    /// For a member who has just connected.
    void greet(Instant now, Member& member);
    /// After a player has come or gone.
    void recount(Instant now);
    /// False if the choice breaks the rules. A wish for a team that is full, or is not the member's to
    /// choose, breaks none and is left out.
    [[nodiscard]] bool choose(Member& member, const message::Choose& choice);
    /// Sends the lobby to those who have not seen it as it is, if it is time to.
    void announce(Instant now);

    [[nodiscard]] bool should_start(Instant now) const;
    [[nodiscard]] Instant next_deadline() const;

private:
    [[nodiscard]] Instant starts_at() const { return std::min(gathering_ends_, readying_ends_); }
    [[nodiscard]] SharedBytes describe(Instant now) const;
    void note_change();

    const RoomSpec* spec_;
    Roster* roster_;
    const Cup* cup_;
    const MemberId* host_;
    RaceNumber race_;
    Instant gathering_ends_ = never;
    Instant readying_ends_ = never;  ///< Set while the race needs no more players.
    bool has_changed_ = false;
    Instant next_announcement_;
};

}  // namespace kartstep
