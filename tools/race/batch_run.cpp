#include "tools/race/batch_run.hpp"

#include <fmt/format.h>

#include <deque>
#include <exception>
#include <utility>

#include "base/paths.hpp"
#include "base/stdio_file.hpp"
#include "batch/batch_journal.hpp"
#include "batch/batch_report.hpp"
#include "batch/in_order.hpp"
#include "batch/journal_cache.hpp"
#include "codec/error.hpp"
#include "codec/files.hpp"
#include "codec/text.hpp"
#include "replay/replay_file.hpp"
#include "replay/track_shelf.hpp"
#include "tools/cli/fleet.hpp"
#include "tools/cli/stop_signals.hpp"
#include "tools/race/batch_progress.hpp"

namespace kartstep {
namespace {

void print_now(const std::string& text) {
    if (std::fputs(text.c_str(), stdout) < 0 || std::fflush(stdout) != 0) {
        throw InputError{"the output could not be written"};
    }
}

/// Unlike `warn` it never throws, because a batch should outlive its log.
void tell(const std::string& line) {
    std::fputs((with_flags(line) + '\n').c_str(), stderr);
}

/// Unwinds the batch, which waits for the races under way, so that no file is left half written.
struct BatchStopped : std::exception {};

class BatchRun {
public:
    explicit BatchRun(const BatchRequest& request)
        : request_{request},
          plan_{request.race, request.sweeps, request.tracks},
          report_{plan_},
          total_{static_cast<std::uint64_t>(request.races) * plan_.variants().size()} {
        warn(plan_.warnings());
        if (plan_.tracks().size() > 1 && std::cmp_less(request.races, plan_.seeds_in_a_tour())) {
            warn({fmt::format("--races must be at least {} for every track to have a whole round of grids",
                              plan_.seeds_in_a_tour())});
        }
        for (const BatchTrack& track : plan_.tracks()) {
            lines_.emplace_back(track.plan.race.track());
        }
        fleet_ = connect_fleet({request.broker, "kartstep batch", tell, [this] { check_signals(); }});
    }

    ExitStatus run() {
        signals_.emplace(StopSignals::Ending::by_signal);
        try {
            prepare_replay_folder();
            if (request_.journal) {
                journal_.emplace(to_path(*request_.journal), plan_);
                check_journal();
            } else if (!request_.no_journal) {
                open_cached_journal();
            }
            if (journal_) {
                keeping_ = true;
                deliver_journal();
            }
            race_the_rest();
        } catch (const BatchStopped&) {
            explain_interruption();
            return ExitStatus::check_failed;
        }
        if (request_.journal) {
            journal_->sync();
        }
        print_now(request_.json ? report_.json() : request_.csv ? report_.csv() : report_.table());
        if (journal_ && !request_.journal) {
            journal_->remove_if_spent();
        }
        return ExitStatus::success;
    }

private:
    void prepare_replay_folder() const {
        if (!request_.replays) {
            return;
        }
        const std::filesystem::path folder = to_path(*request_.replays);
        make_folder(folder);
        check_writable(folder);
        for (const BatchTrack& track : plan_.tracks()) {
            save_track_for_replays(folder, track.plan.race);
        }
    }

    /// The hash keeps one batch from replacing another's replays.
    [[nodiscard]] std::filesystem::path replay_path(std::uint64_t index, const JobRecord& record) const {
        const std::size_t variants = plan_.variants().size();
        return to_path(*request_.replays) /
               to_path(fmt::format("{:06}{}-{}.ksr", request_.race.seed + index / variants,
                                   request_.sweeps.empty() ? "" : fmt::format("-{:02}", index % variants + 1),
                                   to_hex(record.final_hash)));
    }

    /// Any thread may call it.
    [[nodiscard]] JobRecord race(std::uint64_t index, bool with_replay) const {
        check_signals();
        const std::size_t track = plan_.track_of(index);
        JobOutcome outcome =
            run_job(plan_.job(index), plan_.tracks()[track].plan.track.track, lines_[track], with_replay);
        if (with_replay) {
            write_output(replay_path(index, outcome.record), replay_file, outcome.replay);
        }
        return std::move(outcome.record);
    }

    /// Brings `kept` up to date.
    void race_again(std::uint64_t index, JobRecord& kept, bool with_replay) const {
        JobRecord fresh = race(index, with_replay);
        if (!kept.agrees_with(fresh)) {
            throw InputError{path_text(journal_->path()),
                             fmt::format("was written by a build that races differently, as seed {} shows; "
                                         "finish it with that build, or delete it",
                                         plan_.job(index).setup.seed)};
        }
        kept = std::move(fresh);
    }

    /// Reads the journal a few races at a time, so that all jobs can `work` on them; `then` has each in
    /// order.
    void for_each_kept(const auto& work, const auto& then) {
        constexpr std::size_t records_held_max = 256;
        std::vector<JobRecord> held;
        std::uint64_t first = 0;
        const auto finish_held = [&] {
            const auto work_on = [&](std::size_t i) {
                check_signals();
                work(first + i, held[i]);
                return i;
            };
            run_in_order(held.size(), jobs(), work_on, [&](std::size_t i) { then(held[i]); });
            first += held.size();
            held.clear();
        };
        journal_->read(total_, [&](std::uint64_t, JobRecord record) {
            held.push_back(std::move(record));
            if (held.size() == records_held_max) {
                finish_held();
            }
        });
        finish_held();
    }

    /// Before anything is printed. Bots have no version, so another build's races are all run again.
    void check_journal() {
        const std::uint64_t kept =
            journal_->read(total_, [this](std::uint64_t, const JobRecord&) { check_signals(); });
        if (kept > 0 && !journal_->is_of_this_build()) {
            tell(fmt::format("{} is from another build, so its {} races are checked by racing them again",
                             printable(path_text(journal_->path())), kept));
            for_each_kept([&](std::uint64_t index, JobRecord& record) { race_again(index, record, false); },
                          [](const JobRecord&) {});
            journal_->adopt();
        }
        if (kept > 0) {
            tell(fmt::format("{} has {} of the {} races", printable(path_text(journal_->path())), kept,
                             total_));
        }
    }

    /// Trouble with a journal that nobody asked for never stops a batch.
    void open_cached_journal() {
        try {
            const std::filesystem::path path = cached_journal_path(plan_);
            prune_journal_cache(path);
            journal_.emplace(path, plan_);
            try {
                check_journal();
            } catch (const InputError&) {
                tell(fmt::format(
                    "kartstep: warning: {} is damaged or from another build, so the batch starts afresh",
                    printable(path_text(path))));
                std::error_code ignored;
                std::filesystem::remove(path, ignored);
                journal_.emplace(path, plan_);
                check_journal();
            }
        } catch (const InputError& error) {
            journal_.reset();
            stop_keeping(error);
        }
    }

    void keep(const JobRecord& record) {
        try {
            if (!request_.journal && std::cmp_greater_equal(journal_->bytes(), journal_cache_bytes_max)) {
                throw InputError{path_text(journal_->path()), "has reached the cache's limit of 1 GiB"};
            }
            journal_->append(record);
        } catch (const InputError& error) {
            if (request_.journal) {
                throw;
            }
            stop_keeping(error);
        }
    }

    void stop_keeping(const InputError& cause) {
        keeping_ = false;
        tell(
            fmt::format("kartstep: warning: {}; an interruption loses the races from here on, unless you "
                        "give --journal FILE",
                        printable(cause.what())));
    }

    void deliver_journal() {
        const auto make_what_is_missing = [&](std::uint64_t index, JobRecord& record) {
            if (std::error_code ignored;
                request_.replays && !std::filesystem::exists(replay_path(index, record), ignored)) {
                race_again(index, record, true);
            } else if (request_.json && !record.has_every_key()) {
                race_again(index, record, false);
            }
        };
        for_each_kept(make_what_is_missing, [&](const JobRecord& record) { deliver(record); });
    }

    void race_the_rest() {
        const bool lines_on_screen = request_.json && is_terminal(stdout);
        BatchProgress progress{done_, total_, is_terminal(stderr) && !lines_on_screen};
        const bool with_replays = request_.replays.has_value();
        const auto accept = [&](const JobRecord& record) {
            if (keeping_) {
                keep(record);
            }
            deliver(record);
            progress.advance();
        };
        if (!fleet_) {
            run_in_order(
                total_ - done_, jobs(),
                [&, first = done_](std::size_t i) { return race(first + i, with_replays); }, accept);
            return;
        }
        fleet_->race(plan_, done_, total_, with_replays, [&](std::uint64_t index, const JobOutcome& outcome) {
            if (with_replays) {
                write_output(replay_path(index, outcome.record), replay_file, outcome.replay);
            }
            accept(outcome.record);
        });
    }

    void deliver(const JobRecord& record) {
        report_.add(record.karts, plan_.track_of(done_));
        if (request_.json) {
            print_now(record.json + '\n');
        }
        ++done_;
    }

    void check_signals() const {
        if (signals_ && signals_->requested()) {
            throw BatchStopped{};
        }
    }

    void explain_interruption() const {
        tell(fmt::format(
            "{}kartstep: interrupted after {} of {} races{}",
            done_ >= plan_.variants().size() ? report_.table() : "", done_, total_,
            journal_ ? "; the same command goes on from those in " + printable(path_text(journal_->path()))
                     : ""));
    }

    [[nodiscard]] std::size_t jobs() const { return static_cast<std::size_t>(request_.jobs); }

    const BatchRequest& request_;
    BatchPlan plan_;
    std::deque<RacingLine> lines_;  ///< For each track.
    BatchReport report_;
    std::unique_ptr<Fleet> fleet_;  ///< Null for a batch on this machine.
    std::optional<BatchJournal> journal_;
    bool keeping_ = false;  ///< Whether new races go into the journal.
    std::uint64_t total_;
    std::uint64_t done_ = 0;
    std::optional<StopSignals> signals_;
};

}  // namespace

ExitStatus run_batch(const BatchRequest& request) {
    return BatchRun{request}.run();
}

}  // namespace kartstep
