#include "server/rooms/race_clock.hpp"

namespace kartstep {

RaceClock::RaceClock(const RoomSpec& spec, ShardStatistics& statistics)
    : statistics_{&statistics},
      strict_{spec.strict},
      next_period_{spec.strict ? 0 : -lead_in_ticks},
      ticks_{static_cast<std::int32_t>(next_period_)},
      strict_timeout_{spec.strict_timeout} {}

void RaceClock::start(Instant now, Duration phase) {
    const Duration into_period = (now.time_since_epoch() + tick_period - phase) % tick_period;
    origin_ = now + (tick_period - into_period) + duration_of_ticks(-next_period_);
    origin_at_signal_ = origin_;
    if (strict_) {
        strict_deadline_ = origin_ + strict_timeout_;
    }
}

void RaceClock::stop() {
    stopped_ = true;
    strict_deadline_ = never;
}

void RaceClock::allow_for_stall(Instant now) {
    const Duration lateness = now - time_of(next_period_);
    if (lateness < stall_min) {
        return;
    }
    // Whole periods keep the rooms spread out. Going past the present lets the inputs that waited be read
    // first.
    const Duration shift = duration_of_ticks(lateness / tick_period + 1);
    origin_ += shift;
    if (ticks_ < 0) {
        origin_at_signal_ = origin_;
    }
    if (strict_deadline_ != never) {
        strict_deadline_ += shift;
    } else if (is_running()) {
        stalled_ += shift;
    }
    ++statistics_->clock_shifts;
}

bool RaceClock::is_strict_row_due(Instant now, const Match& match, bool is_new_period) const {
    const auto is_awaited = [](const Seat& seat) { return seat.is_awaited(strict_patience_ticks); };
    // With no player to wait for, the race runs in real time.
    return now >= strict_deadline_ ||
           (std::ranges::none_of(match.seats(), is_awaited) &&
            (is_new_period || std::ranges::any_of(match.seats(), &Seat::has_input)));
}

bool RaceClock::take_due_row(Instant now, const Match& match) {
    allow_for_stall(now);
    for (;;) {
        const Duration lateness = now - time_of(next_period_);
        const bool is_new_period = lateness >= Duration{};
        if (is_new_period) {
            ++next_period_;
            send_is_due_ = true;
        }
        if (is_running() && (strict_ ? is_strict_row_due(now, match, is_new_period) : is_new_period)) {
            if (strict_) {
                strict_deadline_ = now + strict_timeout_;
            } else {
                statistics_->tick_lateness.add(lateness + std::exchange(stalled_, {}));
            }
            count_time_lost(now, match);
            ++ticks_;
            send_is_due_ = true;
            return true;
        }
        if (!is_new_period) {
            return false;
        }
        ticks_ += is_running() ? 0 : 1;
    }
}

/// For the row that is about to be committed.
void RaceClock::count_time_lost(Instant now, const Match& match) {
    // A row that is late by less than a stall is made up for by the next, and lateness that adds up moves the
    // origin. A strict room's rows keep to no origin, so this takes the one that would put the row on time.
    const Instant origin = strict_ ? now - duration_of_ticks(ticks_) : origin_;
    if (std::cmp_less(ticks_, match.race().setup().countdown_ticks)) {
        origin_at_signal_ = origin;
        return;
    }
    for (std::size_t kart = 0; kart < match.race().kart_count(); ++kart) {
        if (!match.state().karts[kart].progress.finished) {
            time_lost_[kart] = std::max(origin - origin_at_signal_, Duration{});
        }
    }
}

}  // namespace kartstep
