#include "client/event_merger.hpp"

#include <algorithm>
#include <utility>

namespace kartstep {
namespace {

/// A rollback often moves an event by a few ticks. Up to this many, it is still the same one to a player.
constexpr std::uint32_t shift_ticks_max = 6;

/// A shot meets a kart that swerved, or fired, sooner or later than was guessed, so it moves further.
constexpr std::uint32_t hit_shift_ticks_max = 15;

bool is_alike(Event first, Event second) {
    const bool is_of_a_hit = first.kind == EventKind::hit || first.kind == EventKind::blocked ||
                             first.kind == EventKind::blast || first.kind == EventKind::score;
    const std::uint32_t shift = is_of_a_hit ? hit_shift_ticks_max : shift_ticks_max;
    return first.kart == second.kart && first.kind == second.kind && first.value == second.value &&
           first.other == second.other && first.tick <= second.tick + shift &&
           second.tick <= first.tick + shift;
}

}  // namespace

void EventMerger::push(Notice notice) {
    if (const auto* const report = std::get_if<notice::RaceEvent>(&notice)) {
        const bool fresh = record(*report);
        add(std::move(notice), fresh);
        return;
    }
    if (std::holds_alternative<notice::Finished>(notice) || std::holds_alternative<notice::Loaded>(notice)) {
        cancel_predictions();
    }
    add(std::move(notice), true);
}

void EventMerger::cancel_predictions() {
    for (const Event event : std::exchange(open_, {})) {
        add(notice::RaceEvent{event, Certainty::cancelled}, false);
    }
    unmatched_.clear();
}

bool EventMerger::record(const notice::RaceEvent& report) {
    const Event event = report.event;
    std::erase(open_, event);
    if (report.certainty == Certainty::cancelled) {
        return false;
    }
    // A prediction matches a similar one only once that is cancelled. A confirmation may match an open one,
    // because the predictor reports confirmations before cancellations.
    const bool predicted = report.certainty == Certainty::predicted;
    auto earlier = std::ranges::find(unmatched_, event);
    if (earlier == unmatched_.end()) {
        earlier = std::ranges::find_if(unmatched_, [&](Event other) {
            return is_alike(event, other) && (!predicted || std::ranges::find(open_, other) == open_.end());
        });
    }
    const bool fresh = earlier == unmatched_.end();
    if (!fresh) {
        unmatched_.erase(earlier);
    }
    std::erase_if(unmatched_, [&](Event old) {
        return old.tick + prediction_ticks_max + hit_shift_ticks_max < event.tick;
    });
    if (predicted) {
        open_.push_back(event);
        unmatched_.push_back(event);
    }
    return fresh;
}

void EventMerger::add(Notice notice, bool fresh) {
    if (queue_.size() == NoticeQueue::size_max) {
        queue_.pop_front();
    }
    queue_.push_back({std::move(notice), fresh});
}

}  // namespace kartstep
