#include "batch/batch_report.hpp"

#include <fmt/format.h>

#include "batch/summary_formats.hpp"
#include "codec/text.hpp"
#include "report/csv.hpp"

namespace kartstep {

BatchReport::BatchReport(const BatchPlan& plan) : whole_{plan.variants()} {
    if (plan.tracks().size() > 1) {
        for (const BatchTrack& track : plan.tracks()) {
            tracks_.push_back({track.name, whole_});
        }
    }
}

void BatchReport::add(std::span<const KartResult> race, std::size_t track) {
    whole_.add(race);
    if (!tracks_.empty()) {
        tracks_[track].report.add(race);
    }
}

std::string BatchReport::table() const {
    std::string text;
    for (const auto& [name, report] : tracks_) {
        if (report.has_a_seed()) {
            text += fmt::format("On {}\n{}\n", printable(name), report.table());
        }
    }
    return fmt::format("{}{}{}{}", text, tracks_.empty() ? "" : "On all tracks\n", whole_.table(),
                       summary_note());
}

std::string BatchReport::csv() const {
    std::string rows = (tracks_.empty() ? "" : "track,") + whole_.csv_heading();
    for (const auto& [name, report] : tracks_) {
        if (report.has_a_seed()) {
            rows += report.csv_rows(csv_text(name) + ',');
        }
    }
    return rows + whole_.csv_rows(tracks_.empty() ? "" : ",");
}

std::string BatchReport::json() const {
    std::string lines;
    for (const auto& [name, report] : tracks_) {
        if (report.has_a_seed()) {
            lines += report.json(name);
        }
    }
    return lines + whole_.json();
}

}  // namespace kartstep
