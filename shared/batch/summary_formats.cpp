#include "batch/summary_formats.hpp"

#include <fmt/format.h>

#include <algorithm>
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
    set_estimate(json, "rating", entrant.rating);
    set_estimate(json, "mean_lap", entrant.mean_lap_s, "_s");
    json.set("best_lap_s", figure_json(entrant.best_lap_s))
        .set("eliminations", entrant.eliminations)
        .set("mean_score", figure_json(entrant.mean_score))
        .set("mean_items_used", figure_json(entrant.mean_items_used))
        .set("mean_hits_taken", figure_json(entrant.mean_hits_taken));
    return json;
}

/// A game's table leaves out what never happened in it.
struct SummaryColumns {
    bool laps = true;
    bool score = false;
    bool items = false;
    bool eliminations = false;
};

SummaryColumns columns_for(const Summary& summary) {
    SummaryColumns columns{.laps = !summary.has_game, .items = summary.has_game};
    for (const EntrantSummary& entrant : summary.grid_slots) {
        columns.laps |= !std::isnan(entrant.best_lap_s);
        columns.score |= std::abs(entrant.mean_score) > 0;
        columns.eliminations |= entrant.eliminations != 0;
    }
    return columns;
}

/// Its cells, or else their headings.
TableRow entrant_row(const EntrantSummary& entrant, const SummaryColumns& columns, bool as_headings = false) {
    TableRow row{entrant.name};
    const auto add = [&](bool shown, const char* heading, const std::string& cell) {
        if (shown) {
            row.push_back(as_headings ? heading : cell);
        }
    };
    const auto of_starts = [&](std::uint64_t count) {
        return percent_text(static_cast<double>(count) /
                            static_cast<double>(std::max<std::uint64_t>(entrant.starts, 1)));
    };
    const Estimate& wins = entrant.win_rate;
    const Estimate& place = entrant.mean_place;
    add(true, "Starts", std::to_string(entrant.starts));
    add(true, "Wins", std::to_string(entrant.wins));
    add(true, "Win rate", percent_text(wins.value));
    add(true, "", fmt::format("({:.1f}-{:.1f})", 100 * wins.low, 100 * wins.high));
    add(true, "Place", figure_text(place.value, 2));
    add(true, "", fmt::format("({:.2f}-{:.2f})", place.low, place.high));
    add(true, "Rating", figure_text(entrant.rating.value, 0));
    add(true, "", fmt::format("({:.0f}-{:.0f})", entrant.rating.low, entrant.rating.high));
    add(columns.laps, "Mean lap", figure_text(entrant.mean_lap_s.value, 3));
    add(columns.laps, "Best lap", figure_text(entrant.best_lap_s, 3));
    add(columns.laps, "Finished", of_starts(entrant.finishes));
    add(columns.eliminations, "Put out", of_starts(entrant.eliminations));
    add(columns.score, "Score", figure_text(entrant.mean_score, 2));
    add(columns.items, "Items", figure_text(entrant.mean_items_used, 1));
    add(columns.items, "Hits taken", figure_text(entrant.mean_hits_taken, 1));
    return row;
}

std::string grid_remark(const Summary& summary) {
    if (!summary.grid_dominates) {
        return {};
    }
    const EntrantSummary& best = *std::ranges::max_element(summary.grid_slots, {}, &EntrantSummary::wins);
    return fmt::format(
        "\nThe grid explains more than the entrants do: {} of the variance in places, against {}.{}\n",
        percent_text(summary.explained_by_grid), percent_text(summary.explained_by_entrants),
        best.wins == 0 ? "" : fmt::format(" Slot {} won {} of the races.", best.name, best.wins));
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
    const SummaryColumns columns = columns_for(summary);
    std::vector<TableRow> rows;
    for (const Grouping grouping : {Grouping::driver, Grouping::vehicle}) {
        rows.emplace_back();
        rows.push_back(entrant_row({.name = std::string{names_of(grouping).heading}}, columns, true));
        for (const EntrantSummary& entrant : summary.by(grouping)) {
            rows.push_back(entrant_row(entrant, columns));
        }
    }
    const std::uint64_t unwon = summary.races_without_winner;
    return fmt::format("{} {}{}\n{}{}", summary.races, summary.races == 1 ? "race" : "races",
                       unwon == 0 ? "" : fmt::format(", {} of which nobody finished", unwon),
                       text_table(std::move(rows), "<>"), grid_remark(summary));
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
                       estimate_csv(entrant.win_rate), estimate_csv(entrant.mean_place), entrant.rating.value,
                       estimate_csv(entrant.mean_lap_s), figure_csv(entrant.best_lap_s));
}

std::string_view closing_csv_heading() {
    return "eliminations,mean_score,mean_items_used,mean_hits_taken,rating_low,rating_high";
}

std::string closing_csv(const EntrantSummary& entrant) {
    return fmt::format("{},{},{},{},{:.1f},{:.1f}", entrant.eliminations, figure_csv(entrant.mean_score),
                       figure_csv(entrant.mean_items_used), figure_csv(entrant.mean_hits_taken),
                       entrant.rating.low, entrant.rating.high);
}

std::string summary_csv_rows(const Summary& summary, std::string_view prefix) {
    std::string csv;
    for (const Grouping grouping : groupings) {
        for (const EntrantSummary& entrant : summary.by(grouping)) {
            csv += fmt::format("{}{},{}\n", prefix, entrant_csv(grouping, entrant), closing_csv(entrant));
        }
    }
    return csv;
}

std::string summary_csv(const Summary& summary) {
    return fmt::format("{},{}\n{}", summary_csv_heading(), closing_csv_heading(),
                       summary_csv_rows(summary, ""));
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
        .set("confidence", 0.95)
        .set("explained_by_grid", figure_json(summary.explained_by_grid))
        .set("explained_by_entrants", figure_json(summary.explained_by_entrants))
        .set("grid_dominates", summary.grid_dominates);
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
