#include "leaderboard/ledger.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "leaderboard/similarity.hpp"

namespace kartstep {

const std::string_view ledger_schema = R"(
CREATE TABLE submissions (
    run INTEGER PRIMARY KEY,
    fingerprint TEXT NOT NULL, driver TEXT NOT NULL, witnessed INTEGER NOT NULL, rankable INTEGER NOT NULL,
    name TEXT NOT NULL, player_id TEXT NOT NULL, race_id TEXT NOT NULL, file TEXT NOT NULL,
    signed_at_ms INTEGER NOT NULL, track INTEGER NOT NULL, rules INTEGER NOT NULL, time_us INTEGER NOT NULL,
    by_bot INTEGER NOT NULL, original INTEGER, share REAL, same_path INTEGER, upheld INTEGER NOT NULL,
    steering BLOB NOT NULL);
CREATE INDEX submissions_by_path ON submissions (fingerprint, driver, race_id);
CREATE INDEX originals_by_path ON submissions (fingerprint) WHERE original IS NULL OR upheld;
CREATE INDEX originals_by_time ON submissions (rules, witnessed, time_us) WHERE original IS NULL OR upheld;
CREATE INDEX copies ON submissions (original) WHERE original IS NOT NULL;
CREATE TABLE outlines (outline INTEGER, run INTEGER, PRIMARY KEY (outline, run)) WITHOUT ROWID;
)";

namespace {

// These bound the work of comparing a run, however many the ledger has.

/// An outline that so many runs have tells nothing, and gets no more.
constexpr int runs_per_outline_max = 8;
constexpr std::size_t indexed_candidates_max = 24;
/// Of the witnessed, and of the others. They are worth copying, so no edit may hide a copy from them.
constexpr int fastest_candidates = 16;
constexpr int same_path_candidates_max = 16;

/// What a run that is not entered is numbered.
constexpr RunId latest = std::numeric_limits<RunId>::max();

/// Less is better.
auto claim_of(RunId run, const Submission& submission) {
    return std::tuple{!submission.rankable, !submission.witnessed, submission.signed_at, run};
}

/// Whether the driver of `first` cannot have seen `second`.
bool came_before(RunId first_run, const Submission& first, RunId second_run, const Submission& second) {
    return first.witnessed && second.witnessed ? first.signed_at < second.signed_at : first_run < second_run;
}

/// For the same run. One from release 1 has no time, and gains what it lacks when its replay comes again.
bool improves_on(const Submission& again, const Submission& before) {
    return claim_of(0, again) < claim_of(0, before) ||
           (before.time == 0 && again.time != 0 && again.witnessed == before.witnessed);
}

/// Runs that are not witnessed have keys of their own, so that they can crowd none out that is.
std::int64_t outline_key(Outline outline, const Submission& submission, bool witnessed) {
    return static_cast<std::int64_t>(outline * 2 + (witnessed ? 1 : 0)) ^ submission.track;
}

ByteView bytes_of_steering(const SteeringTrace& steering) {
    return {reinterpret_cast<const std::uint8_t*>(steering.data()), steering.size()};
}

void collect(Rows rows, auto& runs) {
    while (rows.next()) {
        runs.insert(runs.end(), rows.integer(0));
    }
}

}  // namespace

Ledger::Entry Ledger::enter(const Submission& submission) {
    const std::optional<Known> before = find(submission);
    if (before && !improves_on(submission, before->submission)) {
        return {before->run};
    }
    Known run{.submission = submission};
    run.submission.rankable |= before && before->submission.rankable;
    run.run = store(before ? std::optional{before->run} : std::nullopt, run.submission);
    Entry entry{run.run};
    settle(run, entry.revised);
    if (before) {
        settle_copies_of(run.run, entry.revised);
    }
    return entry;
}

std::vector<RunId> Ledger::uphold(RunId run, bool is_upheld) {
    database_->run("UPDATE submissions SET upheld = ? WHERE run = ?", is_upheld, run);
    std::vector<RunId> revised;
    if (is_upheld) {
        index({run, submission(run)});
    } else if (copying_of(run)) {
        settle_copies_of(run, revised);
    }
    return revised;
}

std::optional<Copying> Ledger::copying_by(const Submission& submission) const {
    return compare({latest, submission}).copying;
}

Ledger::Findings Ledger::compare(const Known& run) const {
    const std::vector<Known> candidates = candidates_for(run);
    const auto copying_between = [&](const Known& original, const Known& copy) -> std::optional<Copying> {
        const Submission& first = original.submission;
        const Submission& second = copy.submission;
        if (first.fingerprint == second.fingerprint) {
            return first.driver != second.driver ? std::optional{Copying{original.run}} : std::nullopt;
        }
        if (second.by_bot || second.has_player_of(first)) {
            return std::nullopt;
        }
        std::vector<const SteeringTrace*> others;
        for (const Known& other : candidates) {
            const Submission& third = other.submission;
            if (!third.has_player_of(first) && !third.has_player_of(second) &&
                (third.witnessed || !second.witnessed) &&
                came_before(other.run, third, original.run, first)) {
                others.push_back(&third.steering);
            }
        }
        const double share = repeated_share(first.steering, second.steering, others);
        if (share < near_copy_share) {
            return std::nullopt;
        }
        // A copy that is upheld must not flag its victim's next run.
        const std::optional<Copying> source = copying_of(original.run);
        return source && second.has_player_of(submission(source->original))
                   ? std::nullopt
                   : std::optional{Copying{original.run, share, false}};
    };
    Findings found;
    for (const Known& other : candidates) {
        if (claim_of(other.run, other.submission) > claim_of(run.run, run.submission)) {
            if (const std::optional<Copying> copying = copying_between(run, other)) {
                found.copies.emplace_back(other.run, *copying);
            }
        } else if (const std::optional<Copying> copying = copying_between(other, run)) {
            const auto closeness = [](const Copying& each) {
                return std::pair{each.is_same_path, each.share};
            };
            if (!found.copying || closeness(*copying) > closeness(*found.copying)) {
                found.copying = copying;
            }
        }
    }
    return found;
}

std::vector<Ledger::Known> Ledger::candidates_for(const Known& run) const {
    const Submission& own = run.submission;
    std::set<RunId> runs;
    collect(database_->query(
                "SELECT run FROM submissions WHERE fingerprint = ? AND (original IS NULL OR upheld) LIMIT ?",
                own.fingerprint, same_path_candidates_max),
            runs);
    // A bot's run is no near copy, and only a witnessed one can make another a copy afterwards.
    if (!own.steering.empty() && (!own.by_bot || own.witnessed)) {
        for (const bool witnessed : {true, false}) {
            collect(database_->query("SELECT run FROM submissions WHERE rules = ? AND witnessed = ? AND "
                                     "(original IS NULL OR upheld) ORDER BY time_us LIMIT ?",
                                     own.rules, witnessed, fastest_candidates),
                    runs);
        }
        const std::vector<RunId> indexed = runs_with_outlines_of(own);
        runs.insert(indexed.begin(), indexed.end());
    }
    std::vector<Known> candidates;
    for (const RunId other : runs) {
        if (other != run.run &&
            database_->has("SELECT 1 FROM submissions WHERE run = ? AND (original IS NULL OR upheld)",
                           other)) {
            candidates.push_back({other, submission(other)});
        }
    }
    return candidates;
}

std::vector<RunId> Ledger::runs_with_outlines_of(const Submission& submission) const {
    std::map<RunId, double> votes;
    std::vector<RunId> holders;
    for (const Outline outline : outlines_to_seek(submission.steering)) {
        holders.clear();
        const std::int64_t key = outline_key(outline, submission, false);
        collect(database_->query("SELECT run FROM outlines WHERE outline BETWEEN ? AND ?", key & ~1, key | 1),
                holders);
        for (const RunId holder : holders) {
            votes[holder] += 1 / static_cast<double>(holders.size());
        }
    }
    std::vector<RunId> runs;
    runs.reserve(votes.size());
    for (const auto& [run, vote] : votes) {
        runs.push_back(run);
    }
    std::ranges::stable_sort(runs, std::greater{}, [&](RunId run) { return votes[run]; });
    runs.resize(std::min(runs.size(), indexed_candidates_max));
    return runs;
}

void Ledger::index(const Known& run) {
    for (const Outline outline : outlines_to_store(run.submission.steering)) {
        database_->run(
            "INSERT OR IGNORE INTO outlines SELECT ?1, ?2 WHERE (SELECT count(*) FROM outlines WHERE outline "
            "= ?1) < ?3",
            outline_key(outline, run.submission, run.submission.witnessed), run.run, runs_per_outline_max);
    }
}

void Ledger::settle(const Known& run, std::vector<RunId>& revised) {
    const Findings found = compare(run);
    set_copying(run.run, found.copying);
    if (found.copying) {
        return;
    }
    index(run);
    for (const auto& [copy, copying] : found.copies) {
        set_copying(copy, copying);
        revised.push_back(copy);
        // What was taken for a copy of the copy may be the true author's own.
        settle_copies_of(copy, revised);
    }
}

void Ledger::settle_copies_of(RunId run, std::vector<RunId>& revised) {
    std::vector<RunId> copies;
    collect(database_->query("SELECT run FROM submissions WHERE original = ?", run), copies);
    for (const RunId copy : copies) {
        revised.push_back(copy);
        settle({copy, submission(copy)}, revised);
    }
}

std::optional<Ledger::Known> Ledger::find(const Submission& submission) const {
    const std::optional<RunId> run =
        database_->integer("SELECT run FROM submissions WHERE fingerprint = ? AND driver = ? AND race_id = ?",
                           submission.fingerprint, submission.driver, submission.race_id);
    return run ? std::optional{Known{*run, this->submission(*run)}} : std::nullopt;
}

RunId Ledger::store(std::optional<RunId> run, const Submission& submission) {
    database_->run(
        "REPLACE INTO submissions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL, NULL, 0, ?)",
        run, submission.fingerprint, submission.driver, submission.witnessed, submission.rankable,
        submission.name, submission.player_id, submission.race_id, submission.file, submission.signed_at,
        submission.track, submission.rules, submission.time, submission.by_bot,
        bytes_of_steering(submission.steering));
    return database_->last_id();
}

Submission Ledger::submission(RunId run) const {
    Rows row = database_->query(
        "SELECT fingerprint, driver, witnessed, rankable, name, player_id, race_id, file, signed_at_ms, "
        "track, rules, time_us, steering, by_bot FROM submissions WHERE run = ?",
        run);
    row.next();
    const ByteView steering = row.bytes(12);
    return {.fingerprint = row.text(0),
            .driver = row.text(1),
            .witnessed = row.integer(2) != 0,
            .rankable = row.integer(3) != 0,
            .name = row.text(4),
            .player_id = row.text(5),
            .race_id = row.text(6),
            .file = row.text(7),
            .signed_at = row.integer(8),
            .track = row.integer(9),
            .rules = row.integer(10),
            .time = row.integer(11),
            .steering = {steering.begin(), steering.end()},
            .by_bot = row.integer(13) != 0};
}

void Ledger::set_copying(RunId run, const std::optional<Copying>& copying) {
    if (copying) {
        database_->run("UPDATE submissions SET original = ?, share = ?, same_path = ? WHERE run = ?",
                       copying->original, copying->share, copying->is_same_path, run);
    } else {
        database_->run("UPDATE submissions SET original = NULL, share = NULL, same_path = NULL WHERE run = ?",
                       run);
    }
}

std::optional<Copying> Ledger::copying_of(RunId run) const {
    Rows row = database_->query(
        "SELECT original, share, same_path FROM submissions WHERE run = ? AND original IS NOT NULL", run);
    return row.next() ? std::optional{Copying{row.integer(0), row.real(1), row.integer(2) != 0}}
                      : std::nullopt;
}

}  // namespace kartstep
