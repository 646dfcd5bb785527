#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>

#include "server/rooms/race_clock.hpp"
#include "server/rooms/roster.hpp"

namespace kartstep {

/// Rounded up; none if the room has no spectators.
[[nodiscard]] std::uint32_t spectator_delay_ticks(const RoomSpec& spec);

/// Sends one race to a room's members: its rows, snapshots and outcome, live or after the spectators' delay.
class RowSender {
public:
    static constexpr std::size_t held_messages_max = 512;
    /// However often a client asks.
    static constexpr Duration snapshot_period_min = std::chrono::milliseconds{250};

    /// All but `spec` must outlive it. It reads the stride from `statistics`, and counts snapshots there.
    RowSender(const RoomSpec& spec, RaceNumber number, const Match& match, const RaceClock& clock,
              Roster& roster, ShardStatistics& statistics);

    /// After each row is committed.
    void note_row();
    /// Sends each member what it lacks, if its turn has come.
    void send(Instant now);
    /// Each member is sent the outcome when it has been sent the last row.
    void finish(Instant now, const message::Outcome& outcome);
    /// Keeps a game's message for one delayed spectator, or for all, until they reach this moment. False if
    /// too many wait.
    [[nodiscard]] bool hold_message(std::optional<MemberId> to, const SharedBytes& message);
    /// Sends those that were held at this tick of the clock, or before.
    void send_held_messages(Instant now, std::int32_t up_to_tick);

    [[nodiscard]] bool is_delayed(const Member& member) const { return delayed_ && member.is_spectator(); }
    /// As much of the race as the member may see.
    [[nodiscard]] const Timeline& timeline_for(const Member& member) const {
        return is_delayed(member) ? *delayed_ : match_->timeline();
    }
    /// Everyone who is there has acknowledged the last row.
    [[nodiscard]] bool have_all_seen_the_end() const;

private:
    class CodedRows;
    struct HeldMessage {
        std::int32_t tick = 0;
        std::optional<MemberId> to;  ///< Empty for every spectator.
        SharedBytes message;
    };

    /// Sends one if the client has asked or is too far behind.
    void send_snapshot(Instant now, MemberConnection& connection);
    void send_rows(Instant now, MemberConnection& connection, CodedRows& coded, std::uint8_t stride) const;

    RaceNumber number_;
    bool strict_;
    const Match* match_;
    const RaceClock* clock_;
    Roster* roster_;
    ShardStatistics* statistics_;
    SharedBytes outcome_;

    std::int32_t delay_ticks_;
    /// The race as it was that long ago, simulated a second time; null without a delay. Delayed spectators
    /// are served from this alone, so nothing newer can reach them.
    std::unique_ptr<Timeline> delayed_;
    std::deque<Row> held_rows_;
    std::deque<HeldMessage> held_messages_;
};

}  // namespace kartstep
