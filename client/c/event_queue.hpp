#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "client/c/kartstep.h"
#include "client/notices.hpp"

namespace kartstep::capi {

/// A session's notices as the C API's events. It loses its oldest if the game does not keep up.
class EventQueue {
public:
    void push(const Notice& notice);
    /// For when no more rows will come to settle them.
    void cancel_predictions();

    /// Its data lasts until the next call.
    [[nodiscard]] std::optional<kartstep_event> poll();

private:
    struct Entry {
        kartstep_event event;
        std::string data;
    };

    void add(const Notice& notice, bool fresh);
    /// Notes a report, and says whether it is the first of what it tells of.
    [[nodiscard]] bool note(const notice::RaceEvent& report);

    std::deque<Entry> entries_;
    std::string polled_data_;
    std::vector<Event> open_;  ///< Predicted, and not yet settled.
    /// Predictions that the game has acted on, and that no later report has taken the place of.
    std::vector<Event> unclaimed_;
};

}  // namespace kartstep::capi
