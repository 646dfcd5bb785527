#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "local/row_filler.hpp"
#include "server/rooms/seat.hpp"
#include "server/rooms/timeline.hpp"

namespace kartstep {

/// The authoritative race, with no network or clock. Players have the first karts and bots the rest.
class Match {
public:
    static constexpr std::size_t waiting_commands_max = 64;

    /// `skills` has an entry for each kart; a player's is for the bot that may have to take over.
    Match(Race race, std::shared_ptr<const RacingLine> line, std::vector<BotSkill> skills,
          std::size_t seat_count);

    [[nodiscard]] Seat& seat(std::size_t kart) { return seats_[kart]; }
    /// Puts a command into the next row that has room. False if it is of no known kind or kart, or too many
    /// wait.
    [[nodiscard]] bool issue(const Command& command);
    /// Makes the next row from whatever has arrived, and applies it. The race must not be over.
    void commit();

    [[nodiscard]] const Race& race() const { return race_; }
    [[nodiscard]] const Timeline& timeline() const { return timeline_; }
    [[nodiscard]] const RaceState& state() const { return timeline_.state(); }
    [[nodiscard]] const RowHistory& rows() const { return timeline_.rows(); }
    [[nodiscard]] std::uint64_t hash_at(std::uint32_t tick) const { return timeline_.hash_at(tick); }
    /// Those of the last row.
    [[nodiscard]] const Events& events() const { return events_; }
    [[nodiscard]] std::span<const Seat> seats() const { return seats_; }

private:
    Race race_;
    std::shared_ptr<const RacingLine> line_;
    std::vector<BotSkill> skills_;
    std::vector<Seat> seats_;
    RowFiller filler_{*line_};
    std::deque<Command> commands_;
    Timeline timeline_;
    Events events_;
};

}  // namespace kartstep
