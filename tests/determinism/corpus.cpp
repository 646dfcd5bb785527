#include "tests/determinism/corpus.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "codec/error.hpp"
#include "codec/files.hpp"
#include "content/tracks.hpp"
#include "race/state_fields.hpp"
#include "replay/reader.hpp"
#include "replay/verifier.hpp"

namespace kartstep::determinism {
namespace {

constexpr std::size_t kept_bytes_max = std::size_t{1} << 20;

Result<LoadedTrack> find_builtin(const Digest& hash) {
    if (std::optional<LoadedTrack> track = builtin_track(hash)) {
        return *std::move(track);
    }
    return Problem{"no built-in track bakes to that hash any more"};
}

std::string result_text(std::string_view name, const Race& race, const RaceState& state,
                        const Occasion& occasion) {
    std::string text = fmt::format(
        "{}: {} after {} ticks\n  track {:02x}\n  rules {:02x}\n  setup {:02x}\n  state {:016x}\n", name,
        race_end_names[static_cast<std::size_t>(state.end)], state.tick,
        fmt::join(track_hash(race.track().data()), ""),
        fmt::join(rules_hash(race.setup(), occasion.seed_is_fixed), ""),
        fmt::join(setup_digest(race.setup(), occasion.info), ""), hash_state(race, state));
    for (const Standing& standing : standings(race, state)) {
        text += fmt::format(
            "  {}. kart {}, {}: laps {}, time {} us, best lap {} us, distance {} m, respawns {}\n",
            standing.place, standing.kart, race.vehicle(standing.kart).name, standing.laps_done,
            standing.time, standing.best_lap, standing.distance.floor(), standing.respawns);
    }
    return text;
}

}  // namespace

std::filesystem::path version_folder(const std::filesystem::path& corpus, int physics_version) {
    return corpus / fmt::format("physics-{}", physics_version);
}

std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder, std::string_view extension) {
    std::vector<std::filesystem::path> files;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator{folder, error}) {
        if (entry.path().extension() == extension) {
            files.push_back(entry.path());
        }
    }
    if (files.empty()) {
        throw InputError{folder.string(), fmt::format("there are no {} files", extension)};
    }
    std::ranges::sort(files);
    return files;
}

std::vector<KeptRace> verify_folder(const std::filesystem::path& folder) {
    std::vector<KeptRace> races;
    for (const std::filesystem::path& path : files_in(folder, ".ksr")) {
        const Bytes file = read_file(path, kept_bytes_max);
        const Verification verification = verify_replay(file, find_builtin);
        const std::optional<Replay> replay = read_replay(file).replay;
        if (verification.verdict != Verdict::reproduced || !verification.simulated || !replay) {
            throw InputError{path.string(),
                             fmt::format("{}: {}", verdict_name(verification.verdict), verification.reason)};
        }
        const std::string name = path.stem().string();
        const Race& race = verification.simulated->race;
        races.push_back({name, race, replay->rows,
                         result_text(name, race, verification.simulated->state, replay->header.occasion)});
    }
    return races;
}

std::vector<KeptRace> check_folder(const std::filesystem::path& folder) {
    const std::filesystem::path path = folder / results_file;
    const Bytes bytes = read_file(path, kept_bytes_max);
    std::string recorded{bytes.begin(), bytes.end()};
    std::erase(recorded, '\r');
    std::vector<KeptRace> races = verify_folder(folder);
    for (const KeptRace& race : races) {
        if (!recorded.starts_with(race.result)) {
            throw InputError{path.string(), "this build gives another result:\n" + race.result};
        }
        recorded.erase(0, race.result.size());
    }
    if (!recorded.empty()) {
        throw InputError{path.string(), "there is no replay for:\n" + recorded};
    }
    return races;
}

}  // namespace kartstep::determinism
