#include <optional>
#include <string>
#include <variant>

#include "client/c/boundary.hpp"
#include "client/c/session.hpp"
#include "codec/text.hpp"
#include "race/row.hpp"

using namespace kartstep;
using namespace kartstep::capi;

namespace {

/// Converts a notice to an event, and puts its bytes in `data`.
struct EventMaker {
    std::string& data;

    static kartstep_event of_session(std::int32_t kind, std::uint32_t value = 0, std::uint32_t tick = 0) {
        return {.kind = kind, .certainty = KARTSTEP_CONFIRMED, .kart = -1, .tick = tick, .value = value};
    }

    kartstep_event operator()(const notice::RaceEvent& notice) const {
        const auto& [event, certainty] = notice;
        if (event.kind == EventKind::command) {
            data = command_names[event.value];
        }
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
    kartstep_event operator()(notice::SeatingChanged /*notice*/) const {
        return of_session(KARTSTEP_EVENT_SEATING_CHANGED);
    }
};

}  // namespace

std::optional<kartstep_event> kartstep_session::poll_event() {
    const std::optional<MergedNotice> merged = events.poll();
    if (!merged) {
        return std::nullopt;
    }
    event_data_.clear();
    kartstep_event event = std::visit(EventMaker{event_data_}, merged->notice);
    event.fresh = flag(merged->fresh);
    event.data = event_data_.c_str();
    event.data_size = count_of(event_data_);
    return event;
}
