#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "client/c/session.hpp"

namespace kartstep::capi {

/// A session whose only clock is the time that it is given. Each tick runs as its time begins, and is shown
/// as that time passes, so an input starts to show in the frame in which it is read.
class LocalSession : public kartstep_session {
public:
    void update(double seconds) final;
    [[nodiscard]] std::int32_t phase() const final;

protected:
    /// The constructor's last step.
    void start(const RaceView& race);
    /// Sets the clock, from the first tick, and runs the ticks that are due by then.
    void run_to(std::chrono::nanoseconds time, bool report);
    /// The clock in ticks.
    [[nodiscard]] double clock_tick() const;

private:
    /// Runs a tick, which there must be, and records it in the trail.
    virtual const Events& advance() = 0;
    [[nodiscard]] virtual std::string stop_reason() const { return {}; }
    void report_any_end(const RaceView& race);

    /// Whole numbers add up alike on every machine.
    std::chrono::nanoseconds time_{};
};

[[nodiscard]] inline std::chrono::nanoseconds nanoseconds_in(double seconds) {
    return std::chrono::round<std::chrono::nanoseconds>(std::chrono::duration<double>{seconds});
}

}  // namespace kartstep::capi
