#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <new>
#include <thread>

#include "codec/error.hpp"
#include "codec/files.hpp"
#include "replay/chunks.hpp"
#include "server/batch/in_order.hpp"
#include "tools/commands.hpp"
#include "tools/replay_files.hpp"
#include "tools/verify_inputs.hpp"
#include "tools/verify_report.hpp"

namespace kartstep {
namespace {

constexpr int jobs_max = 256;
constexpr std::size_t replays_per_progress_line = 250;

struct VerifyRequest {
    std::vector<std::string> paths;
    std::vector<std::string> track_folders;
    std::vector<std::string> trust;
    std::vector<std::string> rules;
    std::optional<std::string> ledger;
    int jobs = std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, jobs_max);
    bool json = false;
};

Verification verify_file(const FoundReplay& file, TrackShelf& tracks, const Expectations& expected) {
    if (!file.obstacle.empty()) {
        return {.verdict = Verdict::corrupt, .reason = file.obstacle};
    }
    try {
        return verify_replay(
            read_file(file.path, replay_bytes_max),
            [&](const Digest& hash) { return tracks.find(hash, file.path); }, expected);
    } catch (const InputError& error) {
        return {.verdict = Verdict::corrupt, .reason = error.what()};
    } catch (const std::bad_alloc&) {
        return {.verdict = Verdict::corrupt, .reason = "it needs more memory than is free"};
    }
}

ExitStatus verify(const VerifyRequest& request) {
    const Expectations expected = read_expectations(request.trust, request.rules);
    TrackShelf tracks{read_track_folders(request.track_folders)};
    const std::vector<FoundReplay> files = list_replays(request.paths);
    Ledger ledger{request.ledger};
    std::size_t done = 0;
    std::size_t passed = 0;
    std::size_t resubmitted = 0;
    run_in_order(
        files.size(), static_cast<std::size_t>(request.jobs),
        [&](std::size_t i) {
            return VerdictReport{files[i].path, verify_file(files[i], tracks, expected), expected};
        },
        [&](VerdictReport report) {
            resubmitted += report.consult(ledger);
            passed += report.passed() ? 1U : 0U;
            fmt::print("{}", request.json ? std::move(report).json() : report.text(files.size() == 1));
            std::fflush(stdout);
            ++done;
            if (done % replays_per_progress_line == 0 && done < files.size()) {
                fmt::print(stderr, "checked {} of {} replays; {} failed\n", done, files.size(),
                           done - passed);
            }
        });
    ledger.sync();
    if (files.size() > 1) {
        fmt::print(stderr, "{} of {} replays {}{}\n", passed, files.size(),
                   verdict_name(expected.trusted.empty() ? Verdict::reproduced : Verdict::witnessed),
                   resubmitted == 0 ? "" : fmt::format("; resubmitted runs: {}", resubmitted));
    }
    return passed == files.size() ? ExitStatus::success : ExitStatus::check_failed;
}

}  // namespace

void add_verify_command(const Options& program) {
    const auto request = std::make_shared<VerifyRequest>();
    const Options options = program.subcommand("verify", "Race replays again, and check what they claim");
    options.texts("paths", request->paths, "Replays, and folders to search for .ksr files");
    options.texts("--trust", request->trust,
                  "Pass only what this server signed: its public key, or a file of keys. May be repeated");
    options.texts("--expect-rules", request->rules, "Pass only races with this rules hash. May be repeated");
    options.text("--ledger", request->ledger, "A file that remembers who first submitted each run");
    options.texts("--tracks", request->track_folders, "A folder of .kstrack files");
    options.integer("--jobs", request->jobs, 1, jobs_max, "Replays to verify at once");
    options.flag("--json", request->json, "Print a line of JSON for each replay");
    options.on_run([request] { return verify(*request); });
}

}  // namespace kartstep
