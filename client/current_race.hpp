#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "client/session.hpp"

namespace kartstep {

/// The race of an online session, an offline one or a replay. It refers into the session: take it anew after
/// each call that changes that.
struct CurrentRace {
    RaceNumber number;
    const Race& race;
    const RaceInfo& info;
    std::span<const std::uint8_t> karts;  ///< The session's own, by seat.
    const RaceState& latest;              ///< Online, the predicted state.
    const RaceState& confirmed;
    std::uint32_t last_tick;  ///< The time limit, or the end of a replay.
    bool stopped;             ///< No more rows will come, whether or not the race is over.
    bool seed_is_fixed;       ///< For `rules_hash`.
    /// For each kart, from confirmed ticks. A replay's go as far as it has ever been played.
    std::span<const KartTimes> times{};
};

/// Empty until a race is loaded.
[[nodiscard]] inline std::optional<CurrentRace> current_race(const ClientSession& session) {
    const Predictor* const predictor = session.predictor();
    if (predictor == nullptr) {
        return std::nullopt;
    }
    const Setup& setup = predictor->race().setup();
    return CurrentRace{.number = session.race_number(),
                       .race = predictor->race(),
                       .info = session.info(),
                       .karts = predictor->karts(),
                       .latest = predictor->predicted(),
                       .confirmed = predictor->confirmed(),
                       .last_tick = setup.countdown_ticks + setup.time_limit_ticks,
                       .stopped = session.result() && session.result()->number == session.race_number(),
                       .seed_is_fixed = session.seed_is_fixed(),
                       .times = predictor->times()};
}

}  // namespace kartstep
