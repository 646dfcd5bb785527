#include "tools/replay_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "codec/error.hpp"
#include "codec/files.hpp"
#include "codec/text.hpp"
#include "content/tracks.hpp"
#include "replay/preparation.hpp"
#include "replay/replay_file.hpp"

namespace kartstep {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t recent_tracks_max = 32;
constexpr std::string_view track_extension = ".kstrack";

std::string track_file_name(const Digest& hash) {
    return to_hex(hash).append(track_extension);
}

bool is_file(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

Result<LoadedTrack> read_track(const fs::path& path, const std::optional<Digest>& hash) {
    try {
        return value_or_throw(decode_track(read_file(path, baked_track_bytes_max), hash), path.string());
    } catch (const InputError& error) {
        return Problem{error.what()};
    }
}

}  // namespace

void save_track_for_replays(const fs::path& folder, const Race& race) {
    const Digest& hash = race.setup().track_hash;
    if (builtin_track(hash)) {
        return;
    }
    const fs::path path = folder / track_file_name(hash);
    // A damaged copy is replaced.
    if (!read_track(path, hash)) {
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

Result<LoadedTrack> TrackShelf::find(const Digest& hash, const fs::path& replay) {
    const std::scoped_lock lock{mutex_};
    Problem problem{
        fmt::format("put {} beside the replay, or give its folder with --tracks", track_file_name(hash))};
    if (const fs::path beside = replay.parent_path() / track_file_name(hash); is_file(beside)) {
        // It may have come from a stranger, with the replay.
        Result<LoadedTrack> track = load({beside, hash});
        if (track) {
            return track;
        }
        problem = track.problem();
    }
    if (std::optional<LoadedTrack> builtin = builtin_track(hash)) {
        return *std::move(builtin);
    }
    const std::optional<fs::path> elsewhere = search_folders(hash);
    return elsewhere ? load({*elsewhere}) : problem;
}

Result<LoadedTrack> TrackShelf::load(const Wanted& wanted) {
    const auto known =
        std::ranges::find_if(recent_, [&](const auto& entry) { return entry.first == wanted; });
    if (known != recent_.end()) {
        return known->second;
    }
    if (recent_.size() == recent_tracks_max) {
        recent_.pop_front();
    }
    return recent_.emplace_back(wanted, read_track(wanted.path, wanted.hash)).second;
}

std::optional<fs::path> TrackShelf::search_folders(const Digest& hash) {
    for (const fs::path& folder : folders_) {
        if (fs::path path = folder / track_file_name(hash); is_file(path)) {
            if (const Result<LoadedTrack> track = load({path}); track && track->hash == hash) {
                return path;
            }
        }
    }
    if (!index_) {
        index_.emplace();
        for (const fs::path& folder : folders_) {
            std::error_code unreadable;
            for (const fs::path& path : fs::directory_iterator{folder, unreadable}) {
                if (path.extension() != track_extension || !is_file(path)) {
                    continue;
                }
                if (const Result<LoadedTrack> track = load({path})) {
                    index_->emplace(track->hash, path);
                }
            }
        }
    }
    const auto found = index_->find(hash);
    return found != index_->end() ? std::optional{found->second} : std::nullopt;
}

}  // namespace kartstep
