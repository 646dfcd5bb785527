#pragma once

#include <cstdint>

#include "net/time.hpp"

namespace kartstep {

/// Says when to read the controls for each tick, so that inputs reach the server a safe margin early.
///
/// It works from estimates of the *last call*: the local time at which an input for tick 0 would have had
/// to leave to arrive just in time. Unlike the lead itself, that does not move when the clock is trimmed, so
/// the delay in hearing of it cannot make the clock oscillate.
class InputClock {
public:
    static constexpr Duration margin_min = duration_of_ticks(2);
    static constexpr Duration margin_max = duration_of_ticks(8);
    /// The most that one tick is stretched or shortened.
    static constexpr Duration trim_max = tick_period * 4 / 100;
    /// A clock this far ahead pauses. One with under a tick to spare runs several ticks together.
    static constexpr Duration jump_min = duration_of_ticks(4);

    explicit InputClock(Instant last_call) : last_call_{last_call}, origin_{last_call - margin_min} {}

    /// This many estimates in a row, all far off the same way, show a change of route or a stopped clock.
    static constexpr int outliers_to_believe = 4;

    /// `loss` is the share of inputs that go missing, in 256ths, and `stride` the ticks between datagrams.
    void observe(Instant last_call, std::uint8_t loss, int stride = 1);
    /// To be called once a tick.
    void trim();

    [[nodiscard]] Instant time_of(std::int64_t tick) const { return origin_ + duration_of_ticks(tick); }
    /// How early it aims for inputs to arrive.
    [[nodiscard]] Duration margin() const { return margin_; }

private:
    [[nodiscard]] Duration error() const { return last_call_ - margin_ - origin_; }

    Instant last_call_;
    int samples_ = 0;   ///< In the average, up to its span.
    int outliers_ = 0;  ///< In a row; negative if they were early.
    Duration deviation_{};
    Duration margin_ = margin_min;
    Instant origin_;
};

}  // namespace kartstep
