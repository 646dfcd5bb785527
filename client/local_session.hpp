#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "client/current_race.hpp"
#include "client/presenter.hpp"

namespace kartstep {

/// The clock of an offline race or a replay, which moves only by the time that it is given. A tick runs as
/// its time begins, and is shown as that time passes, so an input starts to show in the frame that reads it.
class LocalSession {
public:
    LocalSession(const LocalSession&) = delete;
    LocalSession& operator=(const LocalSession&) = delete;
    virtual ~LocalSession() = default;

    /// Once a frame: runs the ticks that fall due in `elapsed`, which counts as 0 if it is negative.
    void update(std::chrono::nanoseconds elapsed);
    /// As a `ClientSession`'s: `Loaded`, then confirmed events, then `Finished`.
    [[nodiscard]] std::optional<Notice> poll_notice() { return notices_.poll(); }

    [[nodiscard]] virtual CurrentRace current_race() const = 0;
    [[nodiscard]] const Presenter& presenter() const { return presenter_; }
    [[nodiscard]] bool has_ended() const;

protected:
    LocalSession(const Race& race, const RaceState& first) : trail_{race, first} {}

    /// The derived constructor's last step.
    void start();
    /// Sets the clock without reporting events. For a jump, the race must already be at the tick's whole
    /// part.
    void move_to(PlayoutClock::Moment moment);
    [[nodiscard]] double clock_tick() const;
    void notify(const Notice& notice) { notices_.push(notice); }

private:
    /// Runs the next tick of a race that has not ended.
    virtual const Events& advance() = 0;
    [[nodiscard]] virtual std::string stop_reason() const { return {}; }

    void run_to(std::chrono::nanoseconds time, bool report);
    void report_any_end();

    std::chrono::nanoseconds time_{};  ///< An integer, so that it adds up alike on every machine.
    PoseTrail trail_;
    Presenter presenter_;
    NoticeQueue notices_;
};

}  // namespace kartstep
