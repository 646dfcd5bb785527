#include "client/play/incidents.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "client/play/api.hpp"

namespace kartstep::play {

void Incidents::hear(const kartstep_event& event, const kartstep_state& state) {
    constexpr std::array<std::int32_t, 6> kinds{KARTSTEP_EVENT_HIT,    KARTSTEP_EVENT_BLOCKED,
                                                KARTSTEP_EVENT_BLAST,  KARTSTEP_EVENT_ELIMINATED,
                                                KARTSTEP_EVENT_PICKUP, KARTSTEP_EVENT_COLLECTED};
    if (event.certainty == KARTSTEP_CANCELLED || std::ranges::count(kinds, event.kind) == 0) {
        return;
    }
    // A spectator hears of a tick before it is drawn, and a player may hear of one late.
    const double time = std::max(state.start_time + event.tick * tick_seconds, state.time);
    recent_.push_back({event, time});
    recent_.back().event.data = "";
}

void Incidents::advance(double time, const std::vector<kartstep_object>& before,
                        const std::vector<kartstep_object>& after) {
    for (const kartstep_object& object : before) {
        if (object.owner >= 0 && !std::ranges::binary_search(after, object.id, {}, &kartstep_object::id)) {
            gone_.push_back({object, time});
        }
    }
    const auto is_old = [&](const auto& entry) { return time - entry.time > kept_seconds; };
    std::erase_if(recent_, is_old);
    std::erase_if(gone_, is_old);
}

std::optional<kartstep_object> Incidents::source_of(const Incident& blast) const {
    double least_apart = 0.6;  // Seconds: a rollback may have taken it away before the blast was heard of.
    std::optional<kartstep_object> source;
    for (const auto& [object, time] : gone_) {
        if (object.owner == blast.event.kart &&
            static_cast<std::int32_t>(object.kind) == blast.event.object_kind &&
            std::abs(time - blast.time) < least_apart) {
            least_apart = std::abs(time - blast.time);
            source = object;
        }
    }
    return source;
}

}  // namespace kartstep::play
