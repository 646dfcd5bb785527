#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "leaderboard/ledger.hpp"

namespace kartstep {

/// A ranked run. Less is better: of equal times, the earlier is listed first.
struct RankedRun {
    Microseconds time = 0;
    std::int64_t raced_at = 0;  ///< Milliseconds since 1970.
    RunId run = 0;

    friend auto operator<=>(const RankedRun&, const RankedRun&) = default;
};

/// One category's ranked runs, each player's best, and the record's history. No call takes longer for more
/// runs, but for `clear`, and taking away a run that was the record.
class Ranking {
public:
    Ranking(Database& database, std::int64_t category) : database_{&database}, category_{category} {}

    /// Adds or removes the run, unless it is so already.
    void set(const std::string& player, const RankedRun& run, bool is_ranked);
    void clear();

    [[nodiscard]] bool has(const std::string& player, const RankedRun& run) const;
    [[nodiscard]] std::optional<RankedRun> best_of(const std::string& player) const;
    /// One more than the players who are faster, so equal times share a rank.
    [[nodiscard]] std::int64_t rank_of(Microseconds time) const;
    [[nodiscard]] std::int64_t players() const;

    /// Players' bests, in order.
    [[nodiscard]] std::vector<RankedRun> bests_after(const RankedRun& last, std::size_t count) const;
    [[nodiscard]] std::vector<RankedRun> bests_before(const RankedRun& first, std::size_t count) const;
    /// The runs that were faster than all before them. The latest comes first, so this is in order too.
    [[nodiscard]] std::vector<RankedRun> records_after(const RankedRun& last, std::size_t count) const;

private:
    void count_best(const RankedRun& best, int change);
    void offer_record(const RankedRun& run);
    void withdraw_record(const RankedRun& run);

    Database* database_;
    std::int64_t category_;
};

}  // namespace kartstep
