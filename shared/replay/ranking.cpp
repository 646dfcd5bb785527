#include "replay/ranking.hpp"

namespace kartstep {

std::vector<Objection> objections_to(const Verification& checked, std::size_t kart) {
    std::vector<Objection> objections;
    const auto object_if = [&](bool applies, Objection objection) {
        if (applies) {
            objections.push_back(objection);
        }
    };
    object_if(checked.verdict != Verdict::witnessed, Objection::not_witnessed);
    if (!checked.header || !checked.simulated) {
        object_if(true, Objection::did_not_finish);
        return objections;
    }
    const Occasion& occasion = checked.header->occasion;
    const Simulated& run = *checked.simulated;
    object_if(occasion.room == RoomKind::local, Objection::local_race);
    object_if(occasion.room == RoomKind::open, Objection::open_room);
    object_if(occasion.strict, Objection::strict_room);
    object_if(!run.state.over() || checked.verdict == Verdict::incomplete, Objection::race_not_over);
    object_if(!run.state.karts.at(kart).progress.finished, Objection::did_not_finish);
    object_if(run.assistance[kart].bot_ticks != 0, Objection::bot_assisted);
    object_if(run.assistance[kart].commands != 0, Objection::server_commands);
    return objections;
}

}  // namespace kartstep
