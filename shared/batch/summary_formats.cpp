#include "batch/summary_formats.hpp"

#include <fmt/format.h>

#include <cmath>

#include "report/csv.hpp"
#include "report/text_table.hpp"

namespace kartstep {
namespace {

/// Six decimals hold a time exactly. Adding zero turns -0 into 0.
double to_millionths(double figure) {
    return std::round(figure * 1e6) / 1e6 + 0.0;
}

Json figure_json(double figure) {
    return std::isnan(figure) ? Json{} : Json{to_millionths(figure)};
}

std::string figure_csv(double figure) {
    return std::isnan(figure) ? "" : fmt::format("{:.6f}", to_millionths(figure));
}

Json entrant_json(const EntrantSummary& entrant) {
    Json json;
    json.set("name", entrant.name)
        .set("races", entrant.races)
        .set("starts", entrant.starts)
        .set("wins", entrant.wins)
        .set("finishes", entrant.finishes)
        .set("respawns", entrant.respawns);
    set_estimate(json, "win_rate", entrant.win_rate);
    set_estimate(json, "mean_place", entrant.mean_place);
    json.set("rating", figure_json(entrant.rating));
    set_estimate(json, "mean_lap", entrant.mean_lap_s, "_s");
    json.set("best_lap_s", figure_json(entrant.best_lap_s));
    return json;
}

TableRow entrant_row(const EntrantSummary& entrant) {
    const Estimate& wins = entrant.win_rate;
    const Estimate& place = entrant.mean_place;
    return {entrant.name,
            std::to_string(entrant.starts),
            std::to_string(entrant.wins),
            percent_text(wins.value),
            fmt::format("({:.1f}-{:.1f})", 100 * wins.low, 100 * wins.high),
            figure_text(place.value, 2),
            fmt::format("({:.2f}-{:.2f})", place.low, place.high),
            figure_text(entrant.rating, 0),
            figure_text(entrant.mean_lap_s.value, 3),
            figure_text(entrant.best_lap_s, 3),
            percent_text(static_cast<double>(entrant.finishes) / static_cast<double>(entrant.starts))};
}

}  // namespace

GroupingNames names_of(Grouping grouping) {
    constexpr std::array<GroupingNames, groupings.size()> names{{{"Bot", "bot", "bots"},
                                                                 {"Vehicle", "vehicle", "vehicles"},
                                                                 {"Grid slot", "grid_slot", "grid_slots"}}};
    return names[static_cast<std::size_t>(grouping)];
}

std::string figure_text(double figure, int decimals) {
    return std::isnan(figure) ? "-" : fmt::format("{:.{}f}", figure, decimals);
}

std::string percent_text(double share) {
    return figure_text(100 * share, 1) + '%';
}

std::string summary_rows(const Summary& summary) {
    std::vector<TableRow> rows;
    for (const Grouping grouping : {Grouping::driver, Grouping::vehicle}) {
        rows.emplace_back();
        rows.push_back({std::string{names_of(grouping).heading}, "Starts", "Wins", "Win rate", "", "Place",
                        "", "Rating", "Mean lap", "Best lap", "Finished"});
        for (const EntrantSummary& entrant : summary.by(grouping)) {
            rows.push_back(entrant_row(entrant));
        }
    }
    const std::uint64_t unwon = summary.races_without_winner;
    return fmt::format("{} {}{}\n{}", summary.races, summary.races == 1 ? "race" : "races",
                       unwon == 0 ? "" : fmt::format(", {} of which nobody finished", unwon),
                       text_table(std::move(rows), "<>"));
}

std::string_view summary_note() {
    return "\nA win rate is wins per start. Brackets hold 95% confidence intervals. Laps are in seconds.\n";
}

std::string summary_table(const Summary& summary) {
    return summary_rows(summary).append(summary_note());
}

std::string_view summary_csv_heading() {
    return "group,name,races,starts,wins,finishes,respawns,win_rate,win_rate_low,win_rate_high,mean_place,"
           "mean_place_low,mean_place_high,rating,mean_lap_s,mean_lap_low_s,mean_lap_high_s,best_lap_s";
}

std::string estimate_csv(const Estimate& estimate) {
    return fmt::format("{},{},{}", figure_csv(estimate.value), figure_csv(estimate.low),
                       figure_csv(estimate.high));
}

std::string entrant_csv(Grouping grouping, const EntrantSummary& entrant) {
    return fmt::format("{},{},{},{},{},{},{},{},{},{:.1f},{},{}", names_of(grouping).csv,
                       grouping == Grouping::grid_slot ? entrant.name : csv_text(entrant.name), entrant.races,
                       entrant.starts, entrant.wins, entrant.finishes, entrant.respawns,
                       estimate_csv(entrant.win_rate), estimate_csv(entrant.mean_place), entrant.rating,
                       estimate_csv(entrant.mean_lap_s), figure_csv(entrant.best_lap_s));
}

std::string summary_csv(const Summary& summary) {
    std::string csv = std::string{summary_csv_heading()} + '\n';
    for (const Grouping grouping : groupings) {
        for (const EntrantSummary& entrant : summary.by(grouping)) {
            csv += entrant_csv(grouping, entrant) + '\n';
        }
    }
    return csv;
}

void set_estimate(Json& json, const std::string& stem, const Estimate& estimate, const std::string& unit) {
    json.set(stem + unit, figure_json(estimate.value))
        .set(stem + "_low" + unit, figure_json(estimate.low))
        .set(stem + "_high" + unit, figure_json(estimate.high));
}

Json summary_json(const Summary& summary) {
    Json json;
    json.set("races", summary.races)
        .set("races_without_winner", summary.races_without_winner)
        .set("confidence", 0.95);
    for (const Grouping grouping : groupings) {
        Json entrants = Json::array();
        for (const EntrantSummary& entrant : summary.by(grouping)) {
            entrants.push(entrant_json(entrant));
        }
        json.set(names_of(grouping).json, std::move(entrants));
    }
    return json;
}

}  // namespace kartstep
