#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "codec/track_codec.hpp"
#include "race/race.hpp"
#include "race/timing.hpp"
#include "replay/driving.hpp"
#include "replay/expectations.hpp"
#include "replay/preparation.hpp"
#include "replay/replay.hpp"
#include "replay/verdict.hpp"

namespace kartstep {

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
    std::vector<KartTimes> times{};                ///< For each kart, as are the next two.
    std::vector<InputStatistics> inputs{};
    /// Empty for a bot that raced in company: there are many of those, and none is worth copying.
    std::vector<SteeringTrace> steering{};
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
    std::vector<Takeover> takeovers{};      ///< As the file has them, whenever there is `simulated`.
};

/// Whether the race's draws come from secrets in its rows, which whoever wrote the file could choose.
[[nodiscard]] bool has_secret_luck(const Setup& setup);

/// What the header alone shows. Its verdict is `wrong_rules`, or else is not yet settled.
[[nodiscard]] Verification verify_header(const ReplayHeader& header, const Expectations& expected);

/// Races the file's rows again and compares every stored hash and the result. Safe on any bytes, and
/// within the budget that `expected` gives. The track is found as by `prepare_race`.
[[nodiscard]] Verification verify_replay(ByteView file, const TrackFinder& find_track,
                                         const Expectations& expected = {}, const BesideFinder& beside = {});

}  // namespace kartstep
