#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "server/rooms/delay_line.hpp"
#include "server/rooms/room_context.hpp"
#include "server/rooms/roster.hpp"

namespace kartstep {

/// Rounded up; none if the room has no spectators.
[[nodiscard]] std::uint32_t spectator_delay_ticks(const RoomSpec& spec);

/// One of a room's races, from its offer until everyone has seen its end: the clock, inputs in and rows out.
class Heat {
public:
    /// Ticks before the first row, in which clients set their clocks and send their first inputs.
    static constexpr std::int32_t lead_in_ticks = ticks_per_second;
    /// A server that is this late has been held up, and so have the inputs. The race is then held up with it.
    static constexpr Duration stall_min = duration_of_ticks(3);
    /// A strict room stops waiting for a player after this many timeouts, until it hears from it again.
    static constexpr std::uint32_t strict_patience_ticks = 3;

    /// Deals the first karts to the roster's players. All three references must outlive it.
    Heat(RoomContext& context, const RoomSpec& spec, Roster& roster, RaceNumber number, std::uint64_t seed);
    /// The delay line points at the match.
    Heat(const Heat&) = delete;
    Heat& operator=(const Heat&) = delete;

    void send_offer(Instant now, Member& member) const;
    void note_loaded(Member& member);
    void vacate(const Member& member);
    /// Its ticks will fall `phase` after whole periods of the clock.
    void start(Instant now, Duration phase);
    void handle_up(Instant now, Member& member, const Up& up);
    /// A hint that `handle_up` is about to be called.
    void warm_up(const Member& member) const;

    /// Commits one row if one is due. Call it until it is false, and then `send`.
    [[nodiscard]] bool advance(Instant now);
    void send(Instant now);
    /// Keeps a game's message for one delayed spectator, or for all, until they reach this moment. False if
    /// too many wait.
    [[nodiscard]] bool hold_back(std::optional<MemberId> to, const SharedBytes& message);
    /// Sends all that are held back. Only for when the spectators' delay has passed since the last row.
    void release_letters(Instant now);
    /// For when the race is over or, with a reason, to stop it.
    [[nodiscard]] std::shared_ptr<const RaceRecord> finish(Instant now, const std::string& stop_reason,
                                                           bool another_race);

    /// Of a race that has started.
    [[nodiscard]] Instant next_deadline() const;
    [[nodiscard]] bool is_delayed(const Member& member) const { return delayed_ && member.is_spectator(); }
    [[nodiscard]] bool have_all_loaded() const;
    /// Everyone who is there has acknowledged the last row.
    [[nodiscard]] bool have_all_seen_the_end() const;
    [[nodiscard]] Match& match() { return match_; }
    [[nodiscard]] const Match& match() const { return match_; }
    [[nodiscard]] const Occasion& occasion() const { return occasion_; }

private:
    [[nodiscard]] Instant time_of(std::int64_t beat) const { return origin_ + duration_of_ticks(beat); }
    [[nodiscard]] RaceView view_for(const Member& member) const;
    [[nodiscard]] bool is_strict_row_due(Instant now, bool on_beat) const;
    [[nodiscard]] bool take_inputs(Instant now, Member& member, const Up& up);
    [[nodiscard]] std::uint8_t stride() const;
    void allow_for_stall(Instant now);
    void commit(Instant now);
    void count_time_lost(Instant now);
    void count_inputs();
    void send_to(Instant now, Member& member);
    void deliver_letters(Instant now);

    RoomContext* context_;
    const RoomSpec* spec_;
    Roster* roster_;
    RaceNumber number_;
    Occasion occasion_;
    Match match_;
    Bytes encoded_setup_;
    std::unique_ptr<DelayLine> delayed_;  ///< Null without a delay.

    /// Beats come once a period. Each sends rows again and, unless the room is strict, commits one.
    Instant origin_ = never;
    std::int64_t next_beat_;
    std::int32_t clock_;  ///< As in `RaceView`.
    Instant strict_deadline_ = never;
    bool has_news_ = false;
    Duration stalled_{};      ///< By how much the next row has been put off.
    SeatStatistics counted_;  ///< The part of the seats' statistics that is in the shard's.
    SharedBytes outcome_;
    Instant origin_at_signal_ = never;  ///< What `origin_` was when the countdown ended.
    std::array<Duration, karts_max> time_lost_{};
};

}  // namespace kartstep
