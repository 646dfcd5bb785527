#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <memory>
#include <thread>

#include "codec/error.hpp"
#include "codec/files.hpp"
#include "codec/text.hpp"
#include "replay/chunks.hpp"
#include "replay/verifier.hpp"
#include "server/report/race_report.hpp"
#include "tools/commands.hpp"
#include "tools/in_order.hpp"
#include "tools/replay_files.hpp"

namespace kartstep {
namespace {

namespace fs = std::filesystem;

constexpr int jobs_max = 256;

struct VerifyRequest {
    std::vector<std::string> paths;
    std::vector<std::string> track_folders;
    int jobs = std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, jobs_max);
    bool json = false;
};

bool is_replay_file(const fs::directory_entry& entry) {
    std::string extension = entry.path().extension().string();
    std::ranges::transform(extension, extension.begin(),
                           [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
    // Reading a pipe could block for ever. A broken link is kept, so that it gets a verdict.
    std::error_code ignored;
    return extension == ".ksr" && !entry.is_directory(ignored) && !entry.is_other(ignored);
}

/// At any depth, sorted by path.
std::vector<fs::path> replays_in(const fs::path& folder) {
    std::vector<fs::path> files;
    try {
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator{folder}) {
            if (is_replay_file(entry)) {
                files.push_back(entry.path());
            }
        }
    } catch (const fs::filesystem_error& error) {
        throw InputError{folder.string(), "cannot be searched: " + error.code().message()};
    }
    std::ranges::sort(files);
    return files;
}

std::vector<fs::path> list_replays(const std::vector<std::string>& paths) {
    std::vector<fs::path> files;
    for (const std::string& path : paths) {
        std::error_code error;
        const fs::file_status status = fs::status(path, error);
        if (error) {
            throw InputError{path, "cannot be read: " + error.message()};
        }
        const std::vector<fs::path> found =
            fs::is_directory(status) ? replays_in(path) : std::vector<fs::path>{path};
        files.insert(files.end(), found.begin(), found.end());
    }
    if (files.empty()) {
        throw InputError{paths.front(), "holds no .ksr files"};
    }
    return files;
}

TrackShelf open_shelf(const std::vector<std::string>& folders) {
    for (const std::string& folder : folders) {
        if (std::error_code ignored; !fs::is_directory(folder, ignored)) {
            throw InputError{"--tracks", fmt::format("'{}' is not a folder", folder)};
        }
    }
    return TrackShelf{{folders.begin(), folders.end()}};
}

Verification verify_file(const fs::path& path, TrackShelf& tracks) {
    try {
        return verify_replay(read_file(path, replay_bytes_max),
                             [&](const Digest& hash) { return tracks.find(hash, path); });
    } catch (const InputError& error) {
        return {.verdict = Verdict::corrupt, .reason = error.what()};
    }
}

Json results_json(const Simulated& run, const RaceInfo& info) {
    Json results = Json::array();
    for (const Standing& standing : standings(run.race, run.state)) {
        Json entry = standing_json(run.race, standing, info);
        entry.set("bot_ticks", run.assistance[standing.kart].bot_ticks)
            .set("commands", run.assistance[standing.kart].commands);
        results.push(std::move(entry));
    }
    return results;
}

Json verification_json(const fs::path& path, const Verification& checked) {
    Json json;
    json.set("file", path.string())
        .set("verdict", verdict_name(checked.verdict))
        .set("reason", checked.reason)
        .set("rules_hash", checked.rules_hash ? to_hex(*checked.rules_hash) : Json{});
    if (checked.differing) {
        json.set("first_tick", checked.differing->first).set("last_tick", checked.differing->last);
    }
    if (const std::optional<Simulated>& run = checked.simulated) {
        const RaceInfo& info = checked.header->occasion.info;
        set_race_keys(json, run->race, run->state, info);
        json.set("results", results_json(*run, info));
    } else {
        json.set("final_hash", {}).set("results", Json::array());
    }
    return json;
}

std::string verification_text(const fs::path& path, const Verification& checked, bool with_results) {
    std::string text = fmt::format("{}: {} ({})\n", printable(path.string()), verdict_name(checked.verdict),
                                   printable(checked.reason));
    if (with_results && checked.simulated) {
        text += race_text(checked.simulated->race, checked.simulated->state, checked.header->occasion.info);
        text += fmt::format("Rules hash {}\n", to_hex(*checked.rules_hash));
    }
    return text;
}

ExitStatus verify(const VerifyRequest& request) {
    TrackShelf tracks = open_shelf(request.track_folders);
    const std::vector<fs::path> files = list_replays(request.paths);
    struct Report {
        bool passed;
        std::string text;
    };
    std::size_t passed = 0;
    run_in_order(
        files.size(), static_cast<std::size_t>(request.jobs),
        [&](std::size_t i) {
            const Verification checked = verify_file(files[i], tracks);
            return Report{checked.verdict == Verdict::reproduced,
                          request.json ? verification_json(files[i], checked).text() + '\n'
                                       : verification_text(files[i], checked, files.size() == 1)};
        },
        [&](const Report& report) {
            passed += report.passed ? 1 : 0;
            fmt::print("{}", report.text);
            std::fflush(stdout);
        });
    if (files.size() > 1) {
        fmt::print(stderr, "{} of {} replays reproduced\n", passed, files.size());
    }
    return passed == files.size() ? ExitStatus::success : ExitStatus::check_failed;
}

}  // namespace

void add_verify_command(const Options& program) {
    const auto request = std::make_shared<VerifyRequest>();
    const Options options = program.subcommand("verify", "Race replays again, and check what they claim");
    options.texts("paths", request->paths, "Replays, and folders to search for .ksr files");
    options.texts("--tracks", request->track_folders, "A folder of .kstrack files");
    options.integer("--jobs", request->jobs, 1, jobs_max, "Replays to verify at once");
    options.flag("--json", request->json, "Print a line of JSON for each replay");
    options.on_run([request] { return verify(*request); });
}

}  // namespace kartstep
