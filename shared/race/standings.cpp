#include "race/standings.hpp"

#include <algorithm>
#include <tuple>

#include "race/rules.hpp"

namespace kartstep {

std::vector<Standing> standings(const Race& race, const RaceState& state) {
    std::vector<Standing> table;
    fill_standings(race, state, table);
    return table;
}

void fill_standings(const Race& race, const RaceState& state, std::vector<Standing>& table) {
    const Fixed race_length = race.track().driveline().lap_length() * race.setup().laps;
    table.clear();
    table.reserve(race.kart_count());
    for (std::size_t kart = 0; kart < race.kart_count(); ++kart) {
        const Progress& progress = state.karts[kart].progress;
        table.push_back({.kart = static_cast<std::uint8_t>(kart),
                         .finished = progress.finished,
                         .laps_done = progress.laps_done,
                         .time = progress.finished ? progress.lap_start : 0,
                         .best_lap = progress.best_lap,
                         .respawns = progress.respawns,
                         .distance = progress.finished ? race_length : progress.distance});
    }
    std::ranges::sort(table, {}, [&](const Standing& row) {
        const Tally& tally = state.karts[row.kart].tally;
        // An eliminated kart drives on, so its distance no longer counts.
        return std::tuple{!row.finished,
                          tally.eliminated(),
                          -std::int64_t{tally.eliminated_tick},
                          row.time,
                          tally.eliminated() ? Fixed{} : -row.distance,
                          row.kart};
    });
    race.rules().rank(race, state, table);
    for (std::size_t i = 0; i < table.size(); ++i) {
        table[i].place = static_cast<std::uint8_t>(i + 1);
    }
}

}  // namespace kartstep
