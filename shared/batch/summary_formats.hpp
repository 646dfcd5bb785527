#pragma once

#include <array>
#include <string>
#include <string_view>

#include "batch/summary.hpp"

// The pieces of a summary's table, CSV and JSON, which a sweep's share.

namespace kartstep {

struct GroupingNames {
    std::string_view heading;
    std::string_view csv;
    std::string_view json;
};
[[nodiscard]] GroupingNames names_of(Grouping grouping);

/// With that many decimals, or "-" for `no_figure`.
[[nodiscard]] std::string figure_text(double figure, int decimals);
/// A share as a percentage.
[[nodiscard]] std::string percent_text(double share);

/// `summary_table` without its note, and the note.
[[nodiscard]] std::string summary_rows(const Summary& summary);
[[nodiscard]] std::string_view summary_note();

/// Neither ends its line.
[[nodiscard]] std::string_view summary_csv_heading();
[[nodiscard]] std::string entrant_csv(Grouping grouping, const EntrantSummary& entrant);
/// The columns that end every row.
[[nodiscard]] std::string_view closing_csv_heading();
[[nodiscard]] std::string closing_csv(const EntrantSummary& entrant);
/// `summary_csv` without its heading, and with `prefix` before each row.
[[nodiscard]] std::string summary_csv_rows(const Summary& summary, std::string_view prefix);
/// Three cells.
[[nodiscard]] std::string estimate_csv(const Estimate& estimate);

/// Sets `STEM`, `STEM_low` and `STEM_high`, each followed by `unit`.
void set_estimate(Json& json, const std::string& stem, const Estimate& estimate,
                  const std::string& unit = {});

}  // namespace kartstep
