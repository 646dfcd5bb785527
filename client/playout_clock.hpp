#pragma once

#include <array>
#include <cstdint>

#include "client/session.hpp"

namespace kartstep {

/// Says which moment of an online race to draw, in ticks. It never runs backward, or past what is known.
/// One serves one race.
///
/// A player sees the newest predicted tick unfold. A spectator is kept just far enough behind the rows that
/// jitter, loss and thinned datagrams do not make the race stutter.
class PlayoutClock {
public:
    /// From further behind the newest tick than this, it jumps instead of hurrying.
    static constexpr double lag_max = 30;

    struct Moment {
        double tick = 0;
        bool jumped = false;
    };

    /// Once a frame, after the inputs are submitted; `seconds` have passed since the last call. The session
    /// has a race.
    [[nodiscard]] Moment advance(const ClientSession& session, Instant now, double seconds);

private:
    /// How many ticks a spectator should move on while `ticks` of real time pass.
    [[nodiscard]] double spectator_step(double newest, double ticks);

    double tick_ = 0;
    double elapsed_ = 0;  ///< Ticks of real time since the last jump.
    /// The least that the newest tick has led `elapsed_` by, in this window of time and in the one before.
    std::array<double, 2> least_leads_{};
    std::int64_t window_ = 0;
};

}  // namespace kartstep
