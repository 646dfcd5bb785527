#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "bot/driver.hpp"
#include "net/row_history.hpp"
#include "race/events.hpp"
#include "race/race.hpp"
#include "race/state.hpp"
#include "server/seat.hpp"

namespace kartstep {

/// The authoritative race, with no network or clock. Players have the first karts and bots the rest.
class Match {
public:
    /// `skills` has an entry for each kart; a player's is for the bot that may have to take over.
    Match(Race race, std::shared_ptr<const RacingLine> line, std::vector<BotSkill> skills,
          std::size_t seat_count);

    void offer(std::size_t kart, std::uint32_t tick, Input input) { seats_[kart].offer(tick, input); }
    /// Makes the next row from whatever has arrived, and applies it. The race must not be over.
    void commit();

    [[nodiscard]] const Race& race() const { return race_; }
    [[nodiscard]] const RaceState& state() const { return state_; }
    /// Those of the last row.
    [[nodiscard]] const Events& events() const { return events_; }
    [[nodiscard]] const RowHistory& rows() const { return rows_; }
    /// Of the state at a tick from `rows().begin()` to `rows().end()`.
    [[nodiscard]] std::uint64_t hash_at(std::uint32_t tick) const { return hashes_[tick % hashes_.size()]; }
    [[nodiscard]] std::span<const Seat> seats() const { return seats_; }

private:
    Race race_;
    std::shared_ptr<const RacingLine> line_;
    std::vector<BotSkill> skills_;
    std::vector<Seat> seats_;
    std::vector<std::optional<Driver>> drivers_;
    RaceState state_;
    Events events_;
    RowHistory rows_;
    std::array<std::uint64_t, history_ticks + 1> hashes_{};
};

}  // namespace kartstep
