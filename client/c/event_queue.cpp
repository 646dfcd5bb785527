#include "client/c/event_queue.hpp"

#include <utility>

#include "client/c/boundary.hpp"
#include "codec/text.hpp"

namespace kartstep::capi {
namespace {

/// A rollback often moves an event by a few ticks. Up to this many, it is still the same one to a player.
constexpr std::uint32_t shift_ticks_max = 6;

bool is_alike(Event first, Event second) {
    return first.kart == second.kart && first.kind == second.kind && first.value == second.value &&
           first.tick <= second.tick + shift_ticks_max && second.tick <= first.tick + shift_ticks_max;
}

/// Makes a notice an event, whose bytes go to `data`.
struct EventMaker {
    std::string& data;

    static kartstep_event of_session(std::int32_t kind, std::uint32_t value = 0, std::uint32_t tick = 0) {
        return {.kind = kind, .certainty = KARTSTEP_CONFIRMED, .kart = -1, .tick = tick, .value = value};
    }

    kartstep_event operator()(const notice::RaceEvent& notice) const {
        const auto& [event, certainty] = notice;
        return {.kind = static_cast<std::int32_t>(event.kind),
                .id = event.id(),
                .certainty = certainty == Certainty::confirmed   ? KARTSTEP_CONFIRMED
                             : certainty == Certainty::predicted ? KARTSTEP_PREDICTED
                                                                 : KARTSTEP_CANCELLED,
                .kart = event.kart,
                .tick = event.tick,
                .value = event.kind == EventKind::item_used
                             ? static_cast<std::uint32_t>(to_c(static_cast<PickupKind>(event.value)))
                             : event.value};
    }
    kartstep_event operator()(notice::Joined /*notice*/) const { return of_session(KARTSTEP_EVENT_JOINED); }
    kartstep_event operator()(notice::LobbyChanged /*notice*/) const {
        return of_session(KARTSTEP_EVENT_LOBBY_CHANGED);
    }
    kartstep_event operator()(const notice::ChoiceRefused& notice) const {
        data = printable(notice.problem.message);
        return of_session(KARTSTEP_EVENT_CHOICE_REFUSED);
    }
    kartstep_event operator()(notice::Loaded notice) const {
        return of_session(KARTSTEP_EVENT_RACE_LOADED, notice.race);
    }
    kartstep_event operator()(const notice::Desynced& notice) const {
        return of_session(KARTSTEP_EVENT_DESYNCED, 0, notice.tick);
    }
    kartstep_event operator()(notice::Restored notice) const {
        return of_session(KARTSTEP_EVENT_RESTORED, 0, notice.tick);
    }
    kartstep_event operator()(const notice::Finished& notice) const {
        data = printable(notice.result->stop_reason);
        return of_session(KARTSTEP_EVENT_RACE_ENDED, notice.result->number, notice.result->state.tick);
    }
    kartstep_event operator()(const notice::GameMessage& notice) const {
        data = text_of(notice.data);
        return of_session(KARTSTEP_EVENT_MESSAGE);
    }
};

}  // namespace

void EventQueue::push(const Notice& notice) {
    if (const auto* const report = std::get_if<notice::RaceEvent>(&notice)) {
        add(notice, note(*report));
        return;
    }
    if (std::holds_alternative<notice::Finished>(notice) || std::holds_alternative<notice::Loaded>(notice)) {
        cancel_predictions();
    }
    add(notice, true);
}

void EventQueue::cancel_predictions() {
    for (const Event event : std::exchange(open_, {})) {
        add(notice::RaceEvent{event, Certainty::cancelled}, false);
    }
    unclaimed_.clear();
}

bool EventQueue::note(const notice::RaceEvent& report) {
    const Event event = report.event;
    std::erase(open_, event);
    if (report.certainty == Certainty::cancelled) {
        return false;
    }
    // A prediction replaces only one that was cancelled. A confirmation comes before the cancellation.
    const bool predicted = report.certainty == Certainty::predicted;
    auto earlier = std::ranges::find(unclaimed_, event);
    if (earlier == unclaimed_.end()) {
        earlier = std::ranges::find_if(unclaimed_, [&](Event other) {
            return is_alike(event, other) && (!predicted || std::ranges::find(open_, other) == open_.end());
        });
    }
    const bool fresh = earlier == unclaimed_.end();
    if (!fresh) {
        unclaimed_.erase(earlier);
    }
    std::erase_if(unclaimed_,
                  [&](Event old) { return old.tick + prediction_ticks_max + shift_ticks_max < event.tick; });
    if (predicted) {
        open_.push_back(event);
        unclaimed_.push_back(event);
    }
    return fresh;
}

void EventQueue::add(const Notice& notice, bool fresh) {
    Entry entry{};
    entry.event = std::visit(EventMaker{entry.data}, notice);
    entry.event.fresh = flag(fresh);
    if (entries_.size() == NoticeQueue::size_max) {
        entries_.pop_front();
    }
    entries_.push_back(std::move(entry));
}

std::optional<kartstep_event> EventQueue::poll() {
    std::optional<Entry> entry = take_front(entries_);
    if (!entry) {
        return std::nullopt;
    }
    polled_data_ = std::move(entry->data);
    entry->event.data = polled_data_.c_str();
    entry->event.data_size = count_of(polled_data_);
    return entry->event;
}

}  // namespace kartstep::capi
