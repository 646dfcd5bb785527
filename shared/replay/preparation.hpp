#pragma once

#include <variant>

#include "race/race.hpp"
#include "replay/verifier.hpp"

namespace kartstep {

/// Whether these bytes are a baked track that gives another hash as its own. A hostile track can take minutes
/// to build, so ask this first: `decode_track` holds a track to the hash that it gives before it builds it.
[[nodiscard]] bool is_another_track(const Bytes& baked, const Digest& hash);

/// The race that a replay's rows belong to, or a `corrupt` or `track_missing` fault. An embedded track is
/// used without asking `find_track`, and is built only if it has the hash in the header.
[[nodiscard]] std::variant<Race, Fault> prepare_race(const Replay& replay, const TrackFinder& find_track);

}  // namespace kartstep
