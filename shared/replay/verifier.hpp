#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "codec/track_codec.hpp"
#include "race/race.hpp"
#include "replay/replay.hpp"
#include "replay/verdict.hpp"

namespace kartstep {

/// The track with that hash, or where it was looked for.
using TrackFinder = std::function<Result<LoadedTrack>(const Digest& hash)>;

/// Rows, counted from 0; both ends are included.
struct TickRange {
    std::uint32_t first = 0;
    std::uint32_t last = 0;
};

/// What a kart got, before it finished, that its player did not do.
struct Assistance {
    std::uint32_t bot_ticks = 0;
    std::uint32_t commands = 0;  ///< Server commands aimed at it.
};

/// What the rows gave. No part of it is copied from the file's claim.
struct Simulated {
    Race race;
    RaceState state;
    std::array<Assistance, karts_max> assistance{};
};

struct Verification {
    Verdict verdict = Verdict::corrupt;
    std::string reason;                  ///< It may quote the file: show it through `printable`.
    std::optional<TickRange> differing;  ///< For `mismatch`: the first rows that fail to give what is stored.
    std::optional<ReplayHeader> header;  ///< Once that could be read.
    std::optional<Digest> rules_hash;    ///< Likewise.
    std::optional<Simulated> simulated;  ///< For `reproduced` and, as far as the rows go, `incomplete`.
};

/// Races the file's rows again and compares every stored hash and the result. Safe on any bytes. A track
/// that the file embeds is used without asking `find_track`.
[[nodiscard]] Verification verify_replay(ByteView file, const TrackFinder& find_track);

}  // namespace kartstep
