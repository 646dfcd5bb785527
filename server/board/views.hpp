#pragma once

#include <span>

#include "report/json.hpp"
#include "server/board/run.hpp"

// What a board's API says, as docs/board-openapi.yaml describes it.

namespace kartstep {

[[nodiscard]] Json category_json(Database& database, const Category& category);

/// Enough for a line of a table.
[[nodiscard]] Json run_summary_json(const StoredRun& stored);
/// With its laps, its evidence and its standing in each category. Only a moderator sees an original that is
/// hidden.
[[nodiscard]] Json run_json(Database& database, const StoredRun& stored, bool for_moderator);

/// Summaries, with ranks if `ranking` is given.
[[nodiscard]] Json times_json(Database& database, std::span<const RankedRun> runs, const Ranking* ranking);

/// `row` is one of the table `log`.
[[nodiscard]] Json log_line_json(const Rows& row);

}  // namespace kartstep
