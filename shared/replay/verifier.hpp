#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "codec/track_codec.hpp"
#include "race/race.hpp"
#include "replay/replay.hpp"
#include "replay/verdict.hpp"

namespace kartstep {

/// The track with that hash, or where it was looked for.
using TrackFinder = std::function<Result<LoadedTrack>(const Digest& hash)>;

/// What a leaderboard asks of a replay, beyond that it reproduces.
struct Expectations {
    std::vector<PublicKey> trusted{};  ///< Servers whose signature makes it `witnessed`.
    std::vector<Digest> rules{};       ///< If there are any, its rules hash must be one of them.
    std::size_t karts = 1;             ///< A kart is ranked only from a race of at most this many.

    /// Once any server is trusted, `reproduced` is not enough.
    [[nodiscard]] bool accepts(Verdict verdict) const {
        return verdict == Verdict::witnessed || (verdict == Verdict::reproduced && trusted.empty());
    }
};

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
    std::array<Digest, karts_max> fingerprints{};  ///< By `PathFingerprints`.
};

struct Verification {
    Verdict verdict = Verdict::corrupt;
    std::string reason;                  ///< It may quote the file: show it through `printable`.
    std::optional<TickRange> differing;  ///< For `mismatch`: the first rows that fail to give what is stored.
    std::optional<ReplayHeader> header;  ///< Once that could be read.
    std::optional<Digest> rules_hash;    ///< Likewise.
    std::optional<Simulated>
        simulated;  ///< For `witnessed`, `reproduced` and, as far as it goes, `incomplete`.
    std::optional<PublicKey> signer{};  ///< Whose genuine signature a reproduced race bears, trusted or not.
    std::vector<Microseconds> time_lost{};  ///< As in the `Claim` of a reproduced race.
    bool rules_were_expected = false;       ///< Its rules hash is one of `Expectations::rules`.
    std::size_t karts_expected = 1;         ///< From `Expectations::karts`.
};

/// What the header alone shows. Its verdict is `wrong_rules`, or else is not yet settled.
[[nodiscard]] Verification verify_header(const ReplayHeader& header, const Expectations& expected);

/// Races the file's rows again and compares every stored hash and the result. Safe on any bytes. A track
/// that the file embeds is used without asking `find_track`.
[[nodiscard]] Verification verify_replay(ByteView file, const TrackFinder& find_track,
                                         const Expectations& expected = {});

}  // namespace kartstep
