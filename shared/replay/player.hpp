#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "race/events.hpp"
#include "race/race.hpp"
#include "race/state.hpp"
#include "race/timing.hpp"
#include "replay/replay.hpp"
#include "replay/verifier.hpp"

namespace kartstep {

/// Plays a replay tick by tick, for a viewer or a tool. Whether the file can be believed is for
/// `verify_replay` to say.
class ReplayPlayer {
public:
    /// Ticks between the states that it keeps for `seek`.
    static constexpr std::uint32_t keyframe_period = 10 * ticks_per_second;

    /// On the grid. `replay` is from `read_replay`, and may be incomplete. The rest is as for `prepare_race`:
    /// of `expected`, only the trusted keys and the budget count.
    [[nodiscard]] static Result<ReplayPlayer> open(std::shared_ptr<const Replay> replay,
                                                   const TrackFinder& find_track,
                                                   const Expectations& expected = {},
                                                   const BesideFinder& beside = {});

    /// With what `prepare_race` made of that replay.
    ReplayPlayer(std::shared_ptr<const Replay> replay, PreparedRace prepared);

    /// Applies `next_row`. False, with nothing changed, if there is none.
    bool advance();
    /// Goes back or forward to a tick, or as near as the replay goes.
    void seek(std::uint32_t tick);

    [[nodiscard]] const Replay& replay() const { return *replay_; }
    [[nodiscard]] const Race& race() const { return race_; }
    [[nodiscard]] const RaceState& state() const { return state_; }
    /// What happened in the tick that led to `state`.
    [[nodiscard]] const Events& events() const { return events_; }
    /// For each kart, up to the furthest tick that has been played: a seek back takes none away.
    [[nodiscard]] const std::vector<KartTimes>& times() const { return timing_.karts(); }
    /// Null once the rows have run out, the race is over or the budget is spent.
    [[nodiscard]] const Row* next_row() const;
    /// The first tick so far at which the state was not what the file says. From some time in the second
    /// before it, this is not the race that was recorded.
    [[nodiscard]] std::optional<std::uint32_t> first_mismatch() const { return first_mismatch_; }
    /// Set once playing has gone over the budget. The replay then ends where it did so.
    [[nodiscard]] const std::optional<Fault>& over_budget() const { return over_budget_; }
    /// The tick beyond which it does not play, as far as is known yet.
    [[nodiscard]] std::uint32_t last_tick() const;

private:
    [[nodiscard]] bool agrees_with_file() const;

    std::shared_ptr<const Replay> replay_;
    Race race_;
    RaceState state_;
    Timing timing_{race_};
    Events events_;
    std::vector<RaceState> keyframes_;
    std::optional<std::uint32_t> first_mismatch_;
    RaceMeter meter_;
    std::optional<Fault> over_budget_;
};

/// The hash that the file holds for the state at this tick, if it holds one.
[[nodiscard]] std::optional<std::uint64_t> stored_hash(const Replay& replay, std::uint32_t tick);

}  // namespace kartstep
