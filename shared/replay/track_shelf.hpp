#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "codec/track_codec.hpp"
#include "race/race.hpp"
#include "replay/preparation.hpp"

// Replays on disk, and the tracks that they name by hash.

namespace kartstep {

/// Saves the race's track in `folder` as `HASH.kstrack`, unless it is built in or already there. Throws
/// `InputError`.
void save_track_for_replays(const std::filesystem::path& folder, const Race& race);

/// Saves the track beside `path` in that way, and then the replay. Throws `InputError`.
void save_replay(const std::filesystem::path& path, const Race& race, ByteView replay);

/// Finds the tracks of replays, and keeps the last few loaded. Threads may share it.
class TrackShelf {
public:
    /// In `folders`, baked tracks are found whatever their names.
    explicit TrackShelf(std::vector<std::filesystem::path> folders = {}) : folders_{std::move(folders)} {}

    /// Looks among the built-in tracks, then in the folders. The shelf must outlive it, and the next.
    [[nodiscard]] TrackFinder own_tracks();
    [[nodiscard]] BesideFinder tracks_beside(std::filesystem::path replay);

private:
    struct Wanted {
        std::filesystem::path path;
        /// For a file that came with a replay, as is the next.
        std::optional<Digest> hash{};
        std::uint64_t work_max = 0;

        friend bool operator==(const Wanted&, const Wanted&) = default;
    };

    [[nodiscard]] TrackOrFault load(const Wanted& wanted);
    [[nodiscard]] Result<LoadedTrack> load_own(const std::filesystem::path& path);
    [[nodiscard]] std::optional<std::filesystem::path> search_folders(const Digest& hash);

    std::mutex mutex_;
    std::vector<std::filesystem::path> folders_;
    std::optional<std::map<Digest, std::filesystem::path>> index_;  ///< Of the folders; made on first need.
    /// By path and budget, not hash, so that no replay's verdict depends on which others were verified before
    /// it.
    std::deque<std::pair<Wanted, TrackOrFault>> recent_;
};

}  // namespace kartstep
