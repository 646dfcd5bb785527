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

bool names_a_kind(EventKind kind) {
    return kind == EventKind::item_used || kind == EventKind::item_ready || kind == EventKind::hit ||
           kind == EventKind::blocked || kind == EventKind::blast;
}

/// Converts a notice to an event, and puts its bytes in `data`.
struct EventMaker {
    const kartstep_session& session;
    std::string& data;

    static kartstep_event of_session(std::int32_t kind, std::uint32_t value = 0, std::uint32_t tick = 0) {
        return {.kind = kind,
                .certainty = KARTSTEP_CONFIRMED,
                .kart = -1,
                .tick = tick,
                .value = value,
                .other = -1,
                .object_kind = -1};
    }

    kartstep_event operator()(const notice::RaceEvent& notice) const {
        const auto& [event, certainty] = notice;
        const kartstep_game game = session.game().value();
        kartstep_event made{.kind = static_cast<std::int32_t>(event.kind),
                            .id = event.id(),
                            .certainty = certainty == Certainty::confirmed   ? KARTSTEP_CONFIRMED
                                         : certainty == Certainty::predicted ? KARTSTEP_PREDICTED
                                                                             : KARTSTEP_CANCELLED,
                            .kart = event.kart,
                            .tick = event.tick,
                            .value = event.value,
                            .other = event.other ? *event.other : -1,
                            .object_kind = names_a_kind(event.kind) ? session.kind_index(event.value) : -1};
        if (event.kind == EventKind::command) {
            data = event.value < command_names.size() ? command_names[event.value] : "";
        } else if (event.kind == EventKind::item_used) {
            const bool is_pickup = game.is_classic != 0 && event.value < pickup_names.size();
            made.value = static_cast<std::uint32_t>(is_pickup ? to_c(static_cast<PickupKind>(event.value))
                                                              : std::int32_t{KARTSTEP_ITEM_NONE});
        } else if (event.kind == EventKind::pickup && game.is_classic == 0) {
            // Its value need not be one of the track's pickups, which a program would take it for.
            made.kind = KARTSTEP_EVENT_COLLECTED;
        } else if (event.kind == EventKind::score) {
            made.value = static_cast<std::uint32_t>(std::int32_t{static_cast<std::int16_t>(event.value)});
        }
        return made;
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
    kartstep_event event = std::visit(EventMaker{*this, event_data_}, merged->notice);
    event.fresh = flag(merged->fresh);
    event.data = event_data_.c_str();
    event.data_size = count_of(event_data_);
    return event;
}
