#include "server/board/ranking.hpp"

#include <algorithm>
#include <limits>

namespace kartstep {
namespace {

// `best_counts` is a tree over a time's bits: for each shift, how many bests have each `time >> shift`. A
// rank then takes a few short sums, where counting rows would take longer the more players there are.
constexpr int bucket_bits = 6;
constexpr int shift_max = 30;
constexpr std::int64_t far_ahead = std::numeric_limits<std::int64_t>::max();

std::vector<RankedRun> ranked_runs_in(Rows rows) {
    std::vector<RankedRun> runs;
    while (rows.next()) {
        runs.push_back({rows.integer(0), rows.integer(1), rows.integer(2)});
    }
    return runs;
}

}  // namespace

void Ranking::set(const std::string& player, const RankedRun& run, bool is_ranked) {
    if (has(player, run) == is_ranked) {
        return;
    }
    const std::optional<RankedRun> best_before = best_of(player);
    database_->run(
        is_ranked
            ? "INSERT INTO entries VALUES (?, ?, ?, ?, ?)"
            : "DELETE FROM entries WHERE (category, player, time_us, raced_at_ms, run) = (?, ?, ?, ?, ?)",
        category_, player, run.time, run.raced_at, run.run);
    if (const std::optional<RankedRun> best = best_of(player); best != best_before) {
        if (best_before) {
            count_best(*best_before, -1);
        }
        if (best) {
            count_best(*best, 1);
        }
    }
    is_ranked ? offer_record(run) : withdraw_record(run);
}

void Ranking::count_best(const RankedRun& best, int change) {
    database_->run(change > 0
                       ? "INSERT INTO bests VALUES (?, ?, ?, ?)"
                       : "DELETE FROM bests WHERE (category, time_us, raced_at_ms, run) = (?, ?, ?, ?)",
                   category_, best.time, best.raced_at, best.run);
    for (int shift = 0; shift <= shift_max; shift += bucket_bits) {
        database_->run(
            "INSERT INTO best_counts VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET players = players + "
            "?4",
            category_, shift, best.time >> shift, change);
    }
}

void Ranking::offer_record(const RankedRun& run) {
    const std::optional<Microseconds> to_beat = database_->integer(
        "SELECT time_us FROM records WHERE category = ? AND (raced_at_ms, run) < (?, ?) "
        "ORDER BY raced_at_ms DESC, run DESC LIMIT 1",
        category_, run.raced_at, run.run);
    if (to_beat && *to_beat <= run.time) {
        return;
    }
    // It may have come late, and then some that followed it were never records.
    database_->run("DELETE FROM records WHERE category = ? AND (raced_at_ms, run) > (?, ?) AND time_us >= ?",
                   category_, run.raced_at, run.run, run.time);
    database_->run("INSERT INTO records VALUES (?, ?, ?, ?)", category_, run.raced_at, run.run, run.time);
}

void Ranking::withdraw_record(const RankedRun& run) {
    if (!database_->has("DELETE FROM records WHERE (category, raced_at_ms, run) = (?, ?, ?) RETURNING 1",
                        category_, run.raced_at, run.run)) {
        return;
    }
    Microseconds fastest = far_ahead;
    Rows later = database_->query(
        "SELECT time_us, raced_at_ms, run FROM entries WHERE category = ? AND (raced_at_ms, run) > (?, ?) "
        "ORDER BY raced_at_ms, run",
        category_, run.raced_at, run.run);
    // From the next record on, nothing changes.
    while (later.next() && later.integer(0) >= run.time) {
        if (later.integer(0) < fastest) {
            fastest = later.integer(0);
            offer_record({fastest, later.integer(1), later.integer(2)});
        }
    }
}

void Ranking::clear() {
    for (const std::string table : {"entries", "bests", "best_counts", "records"}) {
        database_->run("DELETE FROM " + table + " WHERE category = ?", category_);
    }
}

bool Ranking::has(const std::string& player, const RankedRun& run) const {
    return database_->has(
        "SELECT 1 FROM entries WHERE (category, player, time_us, raced_at_ms, run) = (?, ?, ?, ?, ?)",
        category_, player, run.time, run.raced_at, run.run);
}

std::optional<RankedRun> Ranking::best_of(const std::string& player) const {
    const std::vector<RankedRun> best = ranked_runs_in(
        database_->query("SELECT time_us, raced_at_ms, run FROM entries WHERE category = ? AND player = ? "
                         "ORDER BY time_us, raced_at_ms, run LIMIT 1",
                         category_, player));
    return best.empty() ? std::nullopt : std::optional{best.front()};
}

std::int64_t Ranking::rank_of(Microseconds time) const {
    std::int64_t rank = 1;
    for (int shift = 0; shift <= shift_max; shift += bucket_bits) {
        const std::int64_t bucket = time >> shift;
        rank +=
            database_
                ->integer(
                    "SELECT sum(players) FROM best_counts WHERE category = ? AND shift = ? AND "
                    "bucket >= ? AND bucket < ?",
                    category_, shift, shift == shift_max ? 0 : bucket >> bucket_bits << bucket_bits, bucket)
                .value_or(0);
    }
    return rank;
}

std::int64_t Ranking::players() const {
    return database_
        ->integer("SELECT sum(players) FROM best_counts WHERE category = ? AND shift = ?", category_,
                  shift_max)
        .value_or(0);
}

std::vector<RankedRun> Ranking::bests_after(const RankedRun& last, std::size_t count) const {
    return ranked_runs_in(
        database_->query("SELECT time_us, raced_at_ms, run FROM bests WHERE category = ? AND (time_us, "
                         "raced_at_ms, run) > (?, ?, ?) "
                         "ORDER BY time_us, raced_at_ms, run LIMIT ?",
                         category_, last.time, last.raced_at, last.run, count));
}

std::vector<RankedRun> Ranking::bests_before(const RankedRun& first, std::size_t count) const {
    std::vector<RankedRun> bests =
        ranked_runs_in(database_->query("SELECT time_us, raced_at_ms, run FROM bests WHERE category = ? AND "
                                        "(time_us, raced_at_ms, run) < (?, ?, ?) "
                                        "ORDER BY time_us DESC, raced_at_ms DESC, run DESC LIMIT ?",
                                        category_, first.time, first.raced_at, first.run, count));
    std::ranges::reverse(bests);
    return bests;
}

std::vector<RankedRun> Ranking::records_after(const RankedRun& last, std::size_t count) const {
    return ranked_runs_in(
        database_->query("SELECT time_us, raced_at_ms, run FROM records WHERE category = ? AND time_us > ? "
                         "ORDER BY raced_at_ms DESC, run DESC LIMIT ?",
                         category_, last.time, count));
}

}  // namespace kartstep
