#include "batch/sweep_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "batch/summary_formats.hpp"
#include "codec/text.hpp"
#include "report/csv.hpp"
#include "report/text_table.hpp"

namespace kartstep {
namespace {

/// Two cells: the figure, and its interval.
void add_change(TableRow& row, const Estimate& change, double scale, int decimals) {
    row.push_back(fmt::format("{:+.{}f}", scale * change.value, decimals));
    row.push_back(
        fmt::format("({0:+.{2}f} to {1:+.{2}f})", scale * change.low, scale * change.high, decimals));
}

TableRow comparison_row(const std::string& values, const EntrantSummary& entrant, const Change* change) {
    TableRow row{change != nullptr ? "" : entrant.name, values,
                 std::string{change != nullptr ? change->verdict() : ""},
                 percent_text(entrant.win_rate.value)};
    if (change != nullptr) {
        add_change(row, change->win_rate, 100, 1);
    } else {
        row.resize(row.size() + 2);
    }
    row.push_back(figure_text(entrant.mean_place.value, 2));
    if (change != nullptr) {
        add_change(row, change->mean_place, 1, 2);
    } else {
        row.resize(row.size() + 2);
    }
    row.push_back(figure_text(entrant.mean_lap_s.value, 3));
    return row;
}

Json changes_json(const Summary& summary, const Comparison& comparison) {
    Json json;
    for (const Grouping grouping : groupings) {
        Json entrants = Json::array();
        for (const EntrantSummary& entrant : summary.by(grouping)) {
            const Change change = comparison.change(grouping, entrant.name);
            Json entry;
            entry.set("name", entrant.name).set("verdict", change.verdict());
            set_estimate(entry, "win_rate_change", change.win_rate);
            set_estimate(entry, "mean_place_change", change.mean_place);
            entrants.push(std::move(entry));
        }
        json.set(names_of(grouping).json, std::move(entrants));
    }
    return json;
}

}  // namespace

SweepReport::SweepReport(const std::vector<BatchVariant>& variants) {
    for (const BatchVariant& variant : variants) {
        variants_.push_back({.setting = variant.settings, .values = variant.values});
    }
}

void SweepReport::add(std::span<const KartResult> race) {
    pending_.emplace_back(race.begin(), race.end());
    if (pending_.size() < variants_.size()) {
        return;
    }
    for (std::size_t i = 0; i < variants_.size(); ++i) {
        variants_[i].tally.add(pending_[i]);
        if (i > 0) {
            variants_[i].with_first.add(pending_.front(), pending_[i]);
        }
    }
    pending_.clear();
    has_a_seed_ = true;
}

std::string SweepReport::table() const {
    if (!is_sweep()) {
        return summary_rows(variants_.front().tally.summary());
    }
    std::string text;
    std::vector<Summary> summaries;
    for (const Variant& variant : variants_) {
        text += fmt::format("{}{}: ", summaries.empty() ? "" : "\n", printable(variant.setting));
        text += summary_rows(summaries.emplace_back(variant.tally.summary()));
    }
    return text.append(variants_.size() > 1 ? comparison_table(summaries) : "");
}

std::string SweepReport::comparison_table(const std::vector<Summary>& summaries) const {
    std::vector<TableRow> rows;
    for (const Grouping grouping : {Grouping::driver, Grouping::vehicle}) {
        const std::vector<EntrantSummary>& entrants = summaries.front().by(grouping);
        // A lone bot has nobody to gain on. A lone vehicle stays, for its laps.
        if (grouping == Grouping::driver && entrants.size() == 1) {
            continue;
        }
        rows.emplace_back();
        rows.push_back({std::string{names_of(grouping).heading}, "Value", "Verdict", "Win rate", "Change", "",
                        "Place", "Change", "", "Mean lap"});
        for (const EntrantSummary& first : entrants) {
            rows.push_back(comparison_row(variants_.front().values, first, nullptr));
            for (std::size_t i = 1; i < variants_.size(); ++i) {
                const Change change = variants_[i].with_first.change(grouping, first.name);
                const auto entrant =
                    std::ranges::find(summaries[i].by(grouping), first.name, &EntrantSummary::name);
                rows.push_back(comparison_row(variants_[i].values, *entrant, &change));
            }
        }
    }
    return fmt::format("\nCompared with {}, seed by seed\n{}", printable(variants_.front().setting),
                       text_table(std::move(rows), "<<<>"));
}

std::string SweepReport::csv_heading() const {
    if (!is_sweep()) {
        return fmt::format("{},{}\n", summary_csv_heading(), closing_csv_heading());
    }
    return fmt::format(
        "sweep,{},verdict,win_rate_change,win_rate_change_low,win_rate_change_high,mean_place_change,"
        "mean_place_change_low,mean_place_change_high,{}\n",
        summary_csv_heading(), closing_csv_heading());
}

std::string SweepReport::csv_rows(const std::string& prefix) const {
    if (!is_sweep()) {
        return summary_csv_rows(variants_.front().tally.summary(), prefix);
    }
    std::string csv;
    for (const Variant& variant : variants_) {
        const bool first = &variant == &variants_.front();
        const Summary summary = variant.tally.summary();
        for (const Grouping grouping : groupings) {
            for (const EntrantSummary& entrant : summary.by(grouping)) {
                const Change change = first ? Change{} : variant.with_first.change(grouping, entrant.name);
                csv += fmt::format("{}{},{},{},{},{},{}\n", prefix, csv_text(variant.setting),
                                   entrant_csv(grouping, entrant), first ? "" : change.verdict(),
                                   estimate_csv(change.win_rate), estimate_csv(change.mean_place),
                                   closing_csv(entrant));
            }
        }
    }
    return csv;
}

std::string SweepReport::json(const std::optional<std::string>& track) const {
    std::string lines;
    for (const Variant& variant : variants_) {
        const Summary summary = variant.tally.summary();
        Json json;
        if (track) {
            json.set("track", *track);
        }
        if (is_sweep()) {
            json.set("sweep", variant.setting);
        }
        json.set("summary", summary_json(summary));
        if (&variant != &variants_.front()) {
            json.set("changes", changes_json(summary, variant.with_first));
        }
        lines += json.text() + '\n';
    }
    return lines;
}

}  // namespace kartstep
