#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <thread>
#include <utility>

#include "base/paths.hpp"
#include "batch/in_order.hpp"
#include "codec/error.hpp"
#include "leaderboard/ledger_file.hpp"
#include "replay/track_shelf.hpp"
#include "tools/cli/fleet.hpp"
#include "tools/cli/fleet_options.hpp"
#include "tools/commands.hpp"
#include "tools/replay/verify_inputs.hpp"
#include "tools/replay/verify_report.hpp"

namespace kartstep {
namespace {

constexpr int jobs_max = 256;
constexpr std::size_t replays_per_progress_line = 250;
constexpr std::size_t replays_per_group = 1000;

struct VerifyRequest {
    std::vector<std::string> paths;
    std::vector<std::string> track_folders;
    std::vector<std::string> trust;
    std::vector<std::string> rules;
    int karts = 1;
    int budget = 1;
    std::optional<std::string> ledger;
    BrokerSettings broker;
    int jobs = std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, jobs_max);
    bool json = false;
};

using ReportSink = std::function<void(VerdictReport)>;

void verify_here(VerifyWork& work, std::size_t jobs, const ReportSink& deliver) {
    const auto report = [&](std::size_t i) {
        const FoundReplay& file = work.files[i];
        const auto check = [&](const Bytes& bytes) {
            return verify_replay(bytes, work.tracks.own_tracks(), work.expected,
                                 work.tracks.tracks_beside(file.path));
        };
        return VerdictReport{file.path, *verdict_on_file(file, check), work.expected};
    };
    run_in_order(work.files.size(), jobs, report, deliver);
}

Database open_ledger(const std::optional<std::string>& name) {
    std::vector<std::string> notes;
    Database database = open_ledger_file(name ? std::optional{to_path(*name)} : std::nullopt, notes);
    warn(notes);
    return database;
}

/// Prints reports in groups, each once the ledger has all of it: a copy may come before its original.
class VerdictPrinter {
public:
    VerdictPrinter(const VerifyRequest& request, std::size_t total)
        : database_{open_ledger(request.ledger)}, total_{total}, json_{request.json} {}

    void add(VerdictReport report) {
        passed_ += report.passed() ? 1U : 0U;
        group_.push_back(std::move(report));
        ++done_;
        if (done_ % replays_per_progress_line == 0 && done_ < total_) {
            fmt::print(stderr, "checked {} of {} replays; {} failed\n", done_, total_, done_ - passed_);
        }
        if (group_.size() == replays_per_group) {
            flush();
        }
    }

    void flush() {
        std::vector<VerdictReport> group = std::exchange(group_, {});
        database_.write([&] {
            Ledger ledger{database_};
            for (VerdictReport& report : group) {
                report.enter(ledger);
            }
            for (VerdictReport& report : group) {
                copies_ += report.consult(ledger);
            }
        });
        for (VerdictReport& report : group) {
            fmt::print("{}", json_ ? std::move(report).json() : report.text(total_ == 1));
        }
        if (std::fflush(stdout) != 0) {
            throw InputError{"the output could not be written"};
        }
    }

    [[nodiscard]] std::size_t passed() const { return passed_; }
    [[nodiscard]] std::size_t copies() const { return copies_; }

private:
    Database database_;
    std::vector<VerdictReport> group_;
    std::size_t total_;
    std::size_t done_ = 0;
    std::size_t passed_ = 0;
    std::size_t copies_ = 0;
    bool json_;
};

ExitStatus verify(const VerifyRequest& request) {
    VerifyWork work{read_expectations(request.trust, request.rules, request.budget),
                    TrackShelf{read_track_folders(request.track_folders)}, list_replays(request.paths)};
    work.expected.karts = static_cast<std::size_t>(request.karts);
    const std::vector<FoundReplay>& files = work.files;
    const std::unique_ptr<Fleet> fleet =
        connect_fleet({request.broker, "kartstep verify",
                       [](const std::string& line) { fmt::print(stderr, "{}\n", line); }});
    VerdictPrinter printer{request, files.size()};
    const auto print = [&](VerdictReport report) { printer.add(std::move(report)); };
    try {
        if (fleet) {
            fleet->verify(work, [&](const std::filesystem::path& path, const Verification& checked) {
                print({path, checked, work.expected});
            });
        } else {
            verify_here(work, static_cast<std::size_t>(request.jobs), print);
        }
    } catch (const std::exception&) {
        printer.flush();
        throw;
    }
    printer.flush();
    if (files.size() > 1) {
        fmt::print(stderr, "{} of {} replays {}{}\n", printer.passed(), files.size(),
                   verdict_name(work.expected.trusted.empty() ? Verdict::reproduced : Verdict::witnessed),
                   printer.copies() == 0 ? "" : fmt::format("; copied runs: {}", printer.copies()));
    }
    return printer.passed() == files.size() ? ExitStatus::success : ExitStatus::check_failed;
}

}  // namespace

void add_verify_command(const Options& program) {
    const auto request = std::make_shared<VerifyRequest>();
    const Options options = program.subcommand("verify", "Race replays again, and check what they claim");
    options.texts("paths", request->paths, "Replays, and folders to search for .ksr files");
    options.texts("--trust", request->trust,
                  "Pass only what this server signed: its public key, or a file of keys. May be repeated");
    options.texts("--expect-rules", request->rules,
                  "Pass only races with this rules hash; without it, nothing is rankable. May be repeated");
    options.integer("--expect-karts", request->karts, 1, static_cast<int>(karts_max),
                    "Rank karts from races of up to this many");
    declare_budget_option(options, request->budget);
    options.text("--ledger", request->ledger, "A file that remembers runs, so that later copies are flagged");
    options.texts("--tracks", request->track_folders, "A folder of .kstrack files");
    options.integer("--jobs", request->jobs, 1, jobs_max, "Replays to verify at once");
    options.flag("--json", request->json, "Print a line of JSON for each replay");
    add_broker_options(options, request->broker, "Leave the racing to the workers of this fleet");
    options.on_run([request] { return verify(*request); });
}

}  // namespace kartstep
