#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "client/notices.hpp"

namespace kartstep {

struct MergedNotice {
    Notice notice;
    /// Play the sound or show the effect. False for a cancellation, and for a race event that was reported
    /// before, even if a rollback has since moved it by a few ticks.
    bool fresh = true;
};

/// Passes a session's notices on, and marks the first report of each thing that happened. Every prediction is
/// confirmed or cancelled, even if the race is cut short. It loses its oldest if the game does not keep up.
class EventMerger {
public:
    void push(Notice notice);
    /// Cancels those that are still open. Call it when the connection closes.
    void cancel_predictions();

    [[nodiscard]] std::optional<MergedNotice> poll() { return take_front(queue_); }

private:
    void add(Notice notice, bool fresh);
    /// Records a report, and returns whether it is fresh.
    [[nodiscard]] bool record(const notice::RaceEvent& report);

    std::deque<MergedNotice> queue_;
    std::vector<Event> open_;  ///< Predicted, and neither confirmed nor cancelled yet.
    /// Predictions that the game has been given, and that no later report has been matched with.
    std::vector<Event> unmatched_;
};

}  // namespace kartstep
