#include "replay/ranking.hpp"

#include <algorithm>

namespace kartstep {
namespace {

bool ran_slow(const Verification& checked, std::size_t kart) {
    if (kart >= checked.time_lost.size()) {
        return false;
    }
    const std::vector<Standing> table = standings(checked.simulated->race, checked.simulated->state);
    const Standing& own = *std::ranges::find(table, kart, &Standing::kart);
    return own.finished && checked.time_lost[kart] > own.time * time_lost_percent_max / 100;
}

}  // namespace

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
    object_if(!checked.rules_were_expected, Objection::rules_unchecked);
    object_if(run.race.kart_count() > checked.karts_expected, Objection::other_karts);
    object_if(occasion.info.player(kart).id.empty(), Objection::no_player_id);
    object_if(ran_slow(checked, kart), Objection::slow_room);
    object_if(std::ranges::count(checked.takeovers, kart, &Takeover::kart) != 0, Objection::taken_over);
    object_if(checked.verdict != Verdict::witnessed && has_secret_luck(run.race.setup()),
              Objection::chosen_luck);
    return objections;
}

}  // namespace kartstep
