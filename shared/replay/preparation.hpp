#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "codec/track_codec.hpp"
#include "race/race.hpp"
#include "replay/budget.hpp"
#include "replay/replay.hpp"

// From a replay to its race. A track that came with the replay, in it or beside it, is built only within its
// budget.

namespace kartstep {

/// The caller's own track with that hash, or where it was looked for.
using TrackFinder = std::function<Result<LoadedTrack>(const Digest& hash)>;

using TrackOrFault = std::variant<LoadedTrack, Fault>;

/// What `read_track_beside` gives for the replay, perhaps from a cache; empty if there is no such file.
using BesideFinder = std::function<std::optional<TrackOrFault>(const Digest& hash, std::uint64_t work_max)>;

/// `HASH.kstrack`.
[[nodiscard]] std::string track_file_name(const Digest& hash);
[[nodiscard]] std::string track_file_name(std::string_view hash_digits);

/// The file of that name in the replay's folder, if there is one.
[[nodiscard]] std::optional<std::filesystem::path> track_file_beside(const std::filesystem::path& replay,
                                                                     const Digest& hash);

/// Builds it only if it has the hash, and only within `work_max`, which is a `WorkBudget::track`.
[[nodiscard]] TrackOrFault read_track_beside(const std::filesystem::path& file, const Digest& hash,
                                             std::uint64_t work_max);

/// For a replay that embeds no track: the one beside it if that can be had, and else the caller's own.
[[nodiscard]] TrackOrFault find_named_track(const ReplayHeader& header, const WorkBudget& budget,
                                            const TrackFinder& find_track, const BesideFinder& beside);

struct PreparedRace {
    Race race;
    RaceMeter meter;
};

/// The race that a replay's rows belong to, or a `corrupt`, `track_missing`, `over_budget` or `untrusted`
/// fault. An embedded track is used without asking either finder.
[[nodiscard]] std::variant<PreparedRace, Fault> prepare_race(const Replay& replay,
                                                             const TrackFinder& find_track,
                                                             const Expectations& expected = {},
                                                             const BesideFinder& beside = {});

}  // namespace kartstep
