#include "report/team_results.hpp"

#include <algorithm>

#include "race/standings.hpp"

namespace kartstep {

std::vector<TeamResult> team_results(const Race& race, const RaceState& state) {
    std::vector<TeamResult> teams;
    for (const Standing& standing : standings(race, state)) {
        const std::uint8_t team = race.setup().karts[standing.kart].team;
        if (team == 0) {
            continue;
        }
        const auto found = std::ranges::find(teams, team, &TeamResult::team);
        TeamResult& result = found != teams.end() ? *found : teams.emplace_back();
        const Tally& tally = state.karts[standing.kart].tally;
        result.team = team;
        result.karts.push_back(standing.kart);
        result.score += tally.score;
        result.items_used += tally.items_used;
        result.hits_taken += tally.hits_taken;
        result.mean_place += standing.place;
    }
    for (TeamResult& result : teams) {
        result.mean_place /= static_cast<double>(result.karts.size());
    }
    return teams;
}

}  // namespace kartstep
