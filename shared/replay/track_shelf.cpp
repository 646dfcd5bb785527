#include "replay/track_shelf.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <variant>

#include "base/paths.hpp"
#include "codec/error.hpp"
#include "codec/files.hpp"
#include "codec/text.hpp"
#include "content/tracks.hpp"
#include "replay/replay_file.hpp"

namespace kartstep {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t recent_tracks_max = 32;
constexpr std::string_view track_extension = ".kstrack";

bool is_file(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

TrackOrFault read_track(const fs::path& path, const std::optional<Digest>& hash) {
    try {
        return value_or_throw(decode_track(read_file(path, baked_track_bytes_max), hash), path_text(path));
    } catch (const InputError& error) {
        return Fault{Verdict::track_missing, error.what()};
    }
}

}  // namespace

void save_track_for_replays(const fs::path& folder, const Race& race) {
    const Digest& hash = race.setup().track_hash;
    if (builtin_track(hash)) {
        return;
    }
    const fs::path path = folder / to_path(track_file_name(hash));
    // A damaged copy is replaced.
    if (std::holds_alternative<Fault>(read_track(path, hash))) {
        write_output(path, baked_track_file, encode_track(race.track().data()));
    }
}

void save_replay(const fs::path& path, const Race& race, ByteView replay) {
    // A pipe or a device has nothing beside it.
    if (std::error_code ignored; !fs::is_other(path, ignored)) {
        save_track_for_replays(path.parent_path(), race);
    }
    write_output(path, replay_file, replay);
}

TrackFinder TrackShelf::own_tracks() {
    return [this](const Digest& hash) -> Result<LoadedTrack> {
        if (std::optional<LoadedTrack> builtin = builtin_track(hash)) {
            return *std::move(builtin);
        }
        const std::scoped_lock lock{mutex_};
        if (const std::optional<fs::path> path = search_folders(hash)) {
            return load_own(*path);
        }
        return Problem{
            fmt::format("put {} beside the replay, or give its folder with `tracks`", track_file_name(hash))};
    };
}

BesideFinder TrackShelf::tracks_beside(fs::path replay) {
    return [this, replay = std::move(replay)](const Digest& hash,
                                              std::uint64_t work_max) -> std::optional<TrackOrFault> {
        const std::optional<fs::path> file = track_file_beside(replay, hash);
        if (!file) {
            return std::nullopt;
        }
        const std::scoped_lock lock{mutex_};
        return load({*file, hash, work_max});
    };
}

Result<LoadedTrack> TrackShelf::load_own(const fs::path& path) {
    const TrackOrFault track = load({path});
    if (const Fault* const fault = std::get_if<Fault>(&track)) {
        return Problem{fault->reason};
    }
    return std::get<LoadedTrack>(track);
}

TrackOrFault TrackShelf::load(const Wanted& wanted) {
    const auto known =
        std::ranges::find_if(recent_, [&](const auto& entry) { return entry.first == wanted; });
    if (known != recent_.end()) {
        return known->second;
    }
    if (recent_.size() == recent_tracks_max) {
        recent_.pop_front();
    }
    return recent_
        .emplace_back(wanted, wanted.hash ? read_track_beside(wanted.path, *wanted.hash, wanted.work_max)
                                          : read_track(wanted.path, {}))
        .second;
}

std::optional<fs::path> TrackShelf::search_folders(const Digest& hash) {
    for (const fs::path& folder : folders_) {
        if (fs::path path = folder / to_path(track_file_name(hash)); is_file(path)) {
            if (const Result<LoadedTrack> track = load_own(path); track && track->hash == hash) {
                return path;
            }
        }
    }
    if (!index_) {
        index_.emplace();
        for (const fs::path& folder : folders_) {
            std::error_code unreadable;
            for (const fs::path& path : fs::directory_iterator{folder, unreadable}) {
                if (path.extension() != to_path(track_extension) || !is_file(path)) {
                    continue;
                }
                if (const Result<LoadedTrack> track = load_own(path)) {
                    index_->emplace(track->hash, path);
                }
            }
        }
    }
    const auto found = index_->find(hash);
    return found != index_->end() ? std::optional{found->second} : std::nullopt;
}

}  // namespace kartstep
