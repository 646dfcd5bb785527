#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "codec/secret_random.hpp"
#include "codec/takeover.hpp"
#include "local/row_filler.hpp"
#include "net/row_history.hpp"
#include "race/events.hpp"
#include "race/race.hpp"
#include "race/state.hpp"
#include "race/timing.hpp"
#include "server/rooms/intake.hpp"

namespace kartstep {

/// A race as far as it has been run: its state, and the latest rows with the hashes that they led to.
class Timeline {
public:
    explicit Timeline(const Race& race);

    /// `race` must be the one that it was made with, and not over.
    void advance(const Race& race, const Row& row, Events& events);

    [[nodiscard]] const RaceState& state() const { return state_; }
    [[nodiscard]] const RowHistory& rows() const { return rows_; }
    /// Of the state at a tick from `rows().begin()` to `rows().end()`.
    [[nodiscard]] std::uint64_t hash_at(std::uint32_t tick) const { return hashes_[tick % hashes_.size()]; }

private:
    RaceState state_;
    std::array<std::uint64_t, history_ticks + 1> hashes_{};
    RowHistory rows_;
};

/// The authoritative race, with no network or clock. Players have the first karts and bots the rest.
class Match {
public:
    static constexpr std::size_t waiting_commands_max = 64;

    /// `skills` has an entry for each kart; a player's is for the bot that may have to take over.
    /// `secrets` gives what the rows reveal to a game that draws.
    Match(Race race, std::shared_ptr<const RacingLine> line, std::vector<BotSkill> skills,
          std::size_t seat_count, SecretRandom secrets);

    [[nodiscard]] std::span<Seat> seats_of(KartRange karts) {
        return std::span{seats_}.subspan(karts.first, karts.count);
    }
    /// Gives the kart a seat, if it has none, and records who takes it.
    void hand_over(std::uint8_t kart, const Player& player);
    /// As `Seat::count_silence`, for every seat.
    void count_silence();
    /// Puts a command into the next row that has room. False if it is of no known kind or kart, is a
    /// `reveal`, or too many wait.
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
    /// For each kart, so far.
    [[nodiscard]] const std::vector<KartTimes>& times() const { return timing_.karts(); }
    [[nodiscard]] std::span<const Seat> seats() const { return seats_; }
    [[nodiscard]] const std::vector<Takeover>& takeovers() const { return takeovers_; }

private:
    // A tick reads a little of each, so the small ones lie together, and the large ones last.
    std::vector<Seat> seats_;
    std::vector<BotSkill> skills_;
    std::vector<Takeover> takeovers_;
    std::shared_ptr<const RacingLine> line_;
    RowFiller filler_{*line_};
    std::deque<Command> commands_;
    SecretRandom secrets_;
    Race race_;
    Timing timing_{race_};
    Events events_;
    Timeline timeline_{race_};
};

}  // namespace kartstep
