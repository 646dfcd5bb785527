#pragma once

#include <variant>

#include "race/race.hpp"
#include "replay/verifier.hpp"

namespace kartstep {

/// The race that a replay's rows belong to, or a `corrupt` or `track_missing` fault. An embedded track is
/// used without asking `find_track`, and is built only if it has the hash in the header.
[[nodiscard]] std::variant<Race, Fault> prepare_race(const Replay& replay, const TrackFinder& find_track);

}  // namespace kartstep
