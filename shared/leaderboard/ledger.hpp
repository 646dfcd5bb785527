#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "leaderboard/database.hpp"
#include "leaderboard/submission.hpp"
#include "replay/ranking.hpp"

namespace kartstep {

/// The tables that a `Ledger` needs in its database.
extern const std::string_view ledger_schema;

/// A run's number in a ledger. They count up from 1, in the order of entry.
using RunId = std::int64_t;

/// That one run repeats another player's, which has the better claim.
struct Copying {
    RunId original = 0;
    double share = 1;
    bool is_same_path = true;

    [[nodiscard]] Objection objection() const {
        return is_same_path ? Objection::resubmitted : Objection::near_copy;
    }
};

/// Remembers runs, and which of them repeat others. Of two that are alike, a rankable run has the better
/// claim, then a witnessed one, then the one that was signed first, and then the one that was entered first.
/// Use it within a transaction.
class Ledger {
public:
    struct Entry {
        RunId run = 0;
        std::vector<RunId> revised{};  ///< Earlier entries whose `copying_of` may now be another.
    };

    explicit Ledger(Database& database) : database_{&database} {}

    /// The same run of the same race, entered again, keeps its number.
    Entry enter(const Submission& submission);
    /// A copy is nobody's original, unless it is upheld as honest. Returns as `Entry::revised`.
    std::vector<RunId> uphold(RunId run, bool is_upheld);
    /// What `enter` would make of it, for a run that may claim nothing.
    [[nodiscard]] std::optional<Copying> copying_by(const Submission& submission) const;

    [[nodiscard]] std::optional<Copying> copying_of(RunId run) const;
    [[nodiscard]] Submission submission(RunId run) const;

private:
    struct Known {
        RunId run = 0;
        Submission submission;
    };
    struct Findings {
        std::optional<Copying> copying;
        std::vector<std::pair<RunId, Copying>> copies{};  ///< Earlier entries that repeat it.
    };

    [[nodiscard]] Findings compare(const Known& run) const;
    /// The runs on the same path, and those that may have the same steering. Each can be an original.
    [[nodiscard]] std::vector<Known> candidates_for(const Known& run) const;
    [[nodiscard]] std::vector<RunId> runs_with_outlines_of(const Submission& submission) const;
    [[nodiscard]] std::optional<Known> find(const Submission& submission) const;
    [[nodiscard]] RunId store(std::optional<RunId> run, const Submission& submission);
    void set_copying(RunId run, const std::optional<Copying>& copying);
    void index(const Known& run);
    /// Decides whether it is a copy, and else which runs are copies of it.
    void settle(const Known& run, std::vector<RunId>& revised);
    void settle_copies_of(RunId run, std::vector<RunId>& revised);

    Database* database_;
};

}  // namespace kartstep
