#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "server/room_spec.hpp"
#include "server/rooms/match.hpp"
#include "server/rooms/status.hpp"

namespace kartstep {

/// Says when a race's rows are due. A period begins 30 times a second, and in each a row is due; but in a
/// strict room a row is due as soon as every input is in.
class RaceClock {
public:
    /// Ticks before the first row, in which clients set their clocks and send their first inputs.
    static constexpr std::int32_t lead_in_ticks = ticks_per_second;
    /// A server that is this late has been held up, and so have the inputs. The race is then held up with it.
    static constexpr Duration stall_min = duration_of_ticks(3);
    /// A strict room stops waiting for a player after this many timeouts, until it hears from it again.
    static constexpr std::uint32_t strict_patience_ticks = 3;

    /// It counts stalls and lateness in `statistics`, which must outlive it.
    RaceClock(const RoomSpec& spec, ShardStatistics& statistics);

    /// Its periods will begin `phase` after whole periods of `Instant`.
    void start(Instant now, Duration phase);
    /// No more rows are due. Periods go on, so that the last rows are sent again.
    void stop();
    /// Puts the race off by however long the server has stalled.
    void allow_for_stall(Instant now);
    /// If it is true, the caller must commit a row. Call it until it is false.
    [[nodiscard]] bool take_due_row(Instant now, const Match& match);
    /// Whether a period has begun, or a row was due, since the last call.
    [[nodiscard]] bool take_due_send() { return std::exchange(send_is_due_, false); }

    [[nodiscard]] bool has_started() const { return origin_ != never; }
    /// These two are for a clock that has started.
    [[nodiscard]] Instant time_of(std::int64_t period) const { return origin_ + duration_of_ticks(period); }
    [[nodiscard]] Instant next_deadline() const { return std::min(time_of(next_period_), strict_deadline_); }
    [[nodiscard]] std::int64_t next_period() const { return next_period_; }
    /// Those that have passed: negative before the first row, and it runs on after the last.
    [[nodiscard]] std::int32_t ticks() const { return ticks_; }
    /// As in `RaceRecord`.
    [[nodiscard]] const std::array<Duration, karts_max>& time_lost() const { return time_lost_; }

private:
    [[nodiscard]] bool is_running() const { return ticks_ >= 0 && !stopped_; }
    [[nodiscard]] bool is_strict_row_due(Instant now, const Match& match, bool is_new_period) const;
    void count_time_lost(Instant now, const Match& match);

    ShardStatistics* statistics_;
    bool strict_;
    bool stopped_ = false;
    bool send_is_due_ = false;
    Instant origin_ = never;  ///< When period 0 begins.
    std::int64_t next_period_;
    std::int32_t ticks_;
    Duration strict_timeout_;
    Instant strict_deadline_ = never;
    Duration stalled_{};                ///< By how much the next row has been put off.
    Instant origin_at_signal_ = never;  ///< What `origin_` was when the countdown ended.
    std::array<Duration, karts_max> time_lost_{};
};

}  // namespace kartstep
