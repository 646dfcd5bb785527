#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "content/changed_vehicles.hpp"
#include "race/rules.hpp"
#include "report/race_report.hpp"
#include "report/team_results.hpp"
#include "report/text_table.hpp"

// The standings for people. Which columns there are depends on the track and the game.

namespace kartstep {
namespace {

std::string gap_text(const Standing& standing, const Standing& leader) {
    if (!standing.finished) {
        return fmt::format("+{} m", std::max<std::int64_t>((leader.distance - standing.distance).round(), 0));
    }
    const std::int64_t milliseconds = standing.time / 1000 - leader.time / 1000;
    return fmt::format("{}{}.{:03}", milliseconds < 0 ? '-' : '+',
                       std::max(milliseconds, -milliseconds) / 1000,
                       std::max(milliseconds, -milliseconds) % 1000);
}

/// The finishing time, when the kart was put out, or how far it has got.
std::string outcome_text(const Race& race, const RaceState& state, const Standing& standing) {
    if (const std::optional<Microseconds> out = elimination_time(race, state, standing.kart)) {
        return "out at " + clock_text(*out);
    }
    if (standing.finished) {
        return clock_text(standing.time);
    }
    return race.track().data().layout == Layout::circuit
               ? fmt::format("lap {}/{}", standing.laps_done + 1, race.setup().laps)
               : fmt::format("{} m", std::max<std::int64_t>(standing.distance.round(), 0));
}

std::string teams_table(const Race& race, const RaceState& state, bool by_score) {
    std::vector<TableRow> rows{{},
                               {"Place", "Team", by_score ? "Score" : "Mean place", "Items", "Hits taken"}};
    int place = 0;
    for (const TeamResult& team : team_results(race, state)) {
        rows.push_back({std::to_string(++place), std::to_string(team.team),
                        by_score ? std::to_string(team.score) : fmt::format("{:.2f}", team.mean_place),
                        std::to_string(team.items_used), std::to_string(team.hits_taken)});
    }
    return place == 0 ? "" : text_table(std::move(rows), ">");
}

}  // namespace

std::string standings_table(const Race& race, const RaceState& state, const RaceInfo& info) {
    const std::vector<Standing> table = standings(race, state);
    const Layout layout = race.track().data().layout;
    const bool by_score = race.rules().view(race, state).ranks_by_score;
    const bool has_game = !race.setup().game.is_classic();
    const auto tally = [&](const Standing& row) { return state.karts[row.kart].tally; };
    const auto lives = [&](const Standing& row) { return race.rules().view_of(race, state, row.kart).lives; };
    const auto is_out = [&](const Standing& row) { return tally(row).eliminated(); };
    const auto any = [&](const auto& holds) { return std::ranges::any_of(table, holds); };

    std::vector<TableRow> rows(table.size() + 1);
    std::string sides;
    const auto column = [&](bool shown, std::string heading,
                            const std::function<std::string(const Standing&)>& cell, char side = '>') {
        if (!shown) {
            return;
        }
        sides += side;
        rows.front().push_back(std::move(heading));
        for (std::size_t i = 0; i < table.size(); ++i) {
            rows[i + 1].push_back(cell(table[i]));
        }
    };
    column(true, "Place", [](const Standing& row) { return std::to_string(row.place); });
    column(true, "Kart", [](const Standing& row) { return std::to_string(row.kart); });
    column(race.setup().teams != 0, "Team", [&](const Standing& row) {
        const int team = race.setup().karts[row.kart].team;
        return team != 0 ? std::to_string(team) : "-";
    });
    column(by_score || any([&](const Standing& row) { return tally(row).score != 0; }), "Score",
           [&](const Standing& row) { return std::to_string(tally(row).score); });
    column(any([&](const Standing& row) { return lives(row).has_value(); }), "Lives",
           [&](const Standing& row) { return std::to_string(lives(row).value_or(0)); });
    column(by_score && any(is_out), "Out at", [&](const Standing& row) {
        const std::optional<Microseconds> out = elimination_time(race, state, row.kart);
        return out ? clock_text(*out) : "-";
    });
    column(!by_score, layout == Layout::arena ? "Driven" : "Time",
           [&](const Standing& row) { return outcome_text(race, state, row); });
    column(!by_score && layout != Layout::arena, "Gap", [&](const Standing& row) {
        return row.place == 1 || is_out(row) ? "" : gap_text(row, table.front());
    });
    column(!by_score && layout == Layout::circuit, "Best lap",
           [](const Standing& row) { return row.best_lap > 0 ? clock_text(row.best_lap) : "-"; });
    column(has_game, "Items", [&](const Standing& row) { return std::to_string(tally(row).items_used); });
    column(has_game, "Hits taken",
           [&](const Standing& row) { return std::to_string(tally(row).hits_taken); });
    column(true, "Respawns", [](const Standing& row) { return std::to_string(row.respawns); });
    column(true, "Vehicle", [&](const Standing& row) { return vehicle_label(race.vehicle(row.kart)); }, '<');
    column(
        !info.players.empty(), "Driver", [&](const Standing& row) { return info.player(row.kart).name; },
        '<');
    return text_table(std::move(rows), sides) + teams_table(race, state, by_score);
}

}  // namespace kartstep
