#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "server/rooms/cup.hpp"
#include "server/rooms/row_sender.hpp"

namespace kartstep {

/// What tells one of a room's races from the others.
struct RaceGrant {
    RaceNumber number = 1;
    std::string id;
    std::uint64_t seed = 0;
    SecretRandom secrets;
};

/// One of a room's races, from its offer until everyone has seen its end.
struct RoomRace {
    /// Gives the first karts to the roster's players. `roster` and `statistics` must outlive it.
    RoomRace(const RoomSpec& spec, Roster& roster, const Cup& cup, RaceGrant grant,
             ShardStatistics& statistics);
    /// The sender points at the match and the clock.
    RoomRace(const RoomRace&) = delete;
    RoomRace& operator=(const RoomRace&) = delete;

    /// The first of so many consecutive karts that a newcomer could take over, if there are any. They are
    /// among the spec's seats, still in the race, and a bot's or, failing that, a yielding member's. There
    /// are none once a kart has finished.
    [[nodiscard]] std::optional<std::uint8_t> find_free_karts(const RoomSpec& spec, const Roster& roster,
                                                              std::size_t count) const;
    /// Gives a newcomer the karts from `first` on, with their vehicles and teams.
    void hand_over(std::uint8_t first, Member& newcomer);
    /// For a `message::Seating`.
    [[nodiscard]] std::vector<Takeover> latest_takeovers() const;

    Occasion occasion;
    SeatStatistics counted;  ///< The part of the seats' statistics that is in the shard's.
    RaceClock clock;
    Match match;
    RowSender sender;
    Bytes encoded_setup;
    /// For the offer, from which a delayed spectator must not learn the race's result.
    std::optional<CupTable> cup_before;
};

}  // namespace kartstep
