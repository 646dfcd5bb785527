#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "net/cup_table.hpp"
#include "server/room_spec.hpp"
#include "server/rooms/match.hpp"
#include "server/rooms/roster.hpp"

namespace kartstep {

/// What a room remembers from race to race: which tracks it has raced, and the points.
class Cup {
public:
    /// `spec` must outlive it. If that has no cup, neither has this.
    explicit Cup(const RoomSpec& spec);

    /// The race that would be offered now.
    [[nodiscard]] const Race& next_race(const Roster& roster) const;
    /// The same, with its arena. No track comes again until all have been raced. Only for a cup.
    [[nodiscard]] const CupTrack& take_next_track(const Roster& roster);
    /// Gives each kart the points of its place as it stands.
    void score(const Match& match, const Roster& roster);

    [[nodiscard]] bool is_open(std::size_t track) const { return !raced_[track]; }
    /// Empty if the room runs no cup.
    [[nodiscard]] const std::optional<CupTable>& table() const { return table_; }
    /// The index in the table of whoever has this kart now; beyond its end for one who has yet to score.
    [[nodiscard]] std::size_t rank_of(const Roster& roster, std::size_t kart) const;

private:
    /// The open track with the most votes, and of those the first.
    [[nodiscard]] std::size_t next_track(const Roster& roster) const;
    [[nodiscard]] CupKart entry_of(const Roster& roster, std::size_t kart) const;

    const RoomSpec* spec_;
    std::vector<bool> raced_;
    std::optional<CupTable> table_;
};

}  // namespace kartstep
