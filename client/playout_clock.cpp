#include "client/playout_clock.hpp"

#include <algorithm>
#include <cmath>

namespace kartstep {
namespace {

/// The fastest pace, as a multiple of real time, at which a player catches up with the input clock.
constexpr double hurry_max = 1.5;
/// Ticks: the time constant with which it nears the newest state in a strict room, which has no clock.
constexpr double unpaced_lag = 2;

/// A spectator's delay is set by the slowest datagram of the last one or two windows of this length.
constexpr double lead_window_ticks = 3 * ticks_per_second;
/// Ticks over which a spectator corrects its delay, and the most by which its pace changes meanwhile.
constexpr double settling_ticks = 20;
constexpr double pace_change_max = 0.25;
/// Ticks of extra delay, in case a datagram is slower still.
constexpr double spare_ticks = 3;
/// Nearer than this to the newest tick, it slows down, so as not to stop dead.
constexpr double braking_ticks = 1;

}  // namespace

PlayoutClock::Moment PlayoutClock::advance(const ClientSession& session, Instant now, double seconds) {
    const double newest = session.predictor()->predicted().tick;
    const double ticks = seconds * ticks_per_second;
    const std::optional<double> own = session.input_clock(now);
    if (newest - tick_ > lag_max + ticks) {
        tick_ = std::min(own.value_or(newest - spare_ticks), newest);
        elapsed_ = 0;
        window_ = 0;
        least_leads_.fill(newest);
        return {tick_, true};
    }
    if (own) {
        tick_ = std::clamp(*own, tick_, tick_ + ticks * hurry_max);
    } else if (session.membership()->strict) {
        tick_ -= (newest - tick_) * std::expm1(-ticks / unpaced_lag);
    } else {
        tick_ += spectator_step(newest, ticks);
    }
    tick_ = std::min(tick_, newest);
    return {tick_};
}

double PlayoutClock::spectator_step(double newest, double ticks) {
    if (newest == 0) {
        return 0;
    }
    const double target = elapsed_ + std::ranges::min(least_leads_) - spare_ticks;
    const double pace = 1 + std::clamp((target - tick_) / settling_ticks, -pace_change_max, pace_change_max);

    elapsed_ += ticks;
    const double lead = newest - elapsed_;
    if (const auto window = static_cast<std::int64_t>(elapsed_ / lead_window_ticks); window != window_) {
        window_ = window;
        least_leads_ = {lead, least_leads_[0]};
    }
    least_leads_[0] = std::min(least_leads_[0], lead);
    // The root brings it to the last tick in a finite time.
    return ticks * pace * std::sqrt(std::clamp((newest - tick_) / braking_ticks, 0.0, 1.0));
}

}  // namespace kartstep
