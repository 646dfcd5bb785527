#include "replay/player.hpp"

#include <algorithm>
#include <utility>
#include <variant>

#include "race/state_fields.hpp"
#include "race/step.hpp"

namespace kartstep {

Result<ReplayPlayer> ReplayPlayer::open(std::shared_ptr<const Replay> replay, const TrackFinder& find_track,
                                        const Expectations& expected, const BesideFinder& beside) {
    std::variant<PreparedRace, Fault> prepared = prepare_race(*replay, find_track, expected, beside);
    if (const Fault* const fault = std::get_if<Fault>(&prepared)) {
        return Problem{fault->reason};
    }
    return ReplayPlayer{std::move(replay), std::get<PreparedRace>(std::move(prepared))};
}

ReplayPlayer::ReplayPlayer(std::shared_ptr<const Replay> replay, PreparedRace prepared)
    : replay_{std::move(replay)},
      race_{std::move(prepared.race)},
      state_{initial_state(race_)},
      keyframes_{state_},
      meter_{prepared.meter} {}

std::uint32_t ReplayPlayer::last_tick() const {
    return over_budget_ ? meter_.ticks() : static_cast<std::uint32_t>(replay_->rows.size());
}

const Row* ReplayPlayer::next_row() const {
    return state_.tick < last_tick() && !state_.over() ? &replay_->rows[state_.tick] : nullptr;
}

bool ReplayPlayer::advance() {
    const Row* const row = next_row();
    if (row == nullptr) {
        return false;
    }
    step(race_, state_, *row, events_);
    // A tick counts once, however often it is played.
    if (state_.tick > meter_.ticks()) {
        over_budget_ = meter_.add_tick(events_.work());
        timing_.record(race_, state_);
    }
    if (state_.tick == keyframes_.size() * keyframe_period) {
        keyframes_.push_back(state_);
    }
    if (!first_mismatch_ && !agrees_with_file()) {
        first_mismatch_ = state_.tick;
    }
    return true;
}

void ReplayPlayer::seek(std::uint32_t tick) {
    // From before the tick, so that its events are made again.
    const std::size_t index =
        std::min<std::size_t>((std::max(tick, 1U) - 1) / keyframe_period, keyframes_.size() - 1);
    if (tick < state_.tick) {
        state_ = keyframes_[index];
        events_ = {};
    } else if (index > 0 && keyframes_[index - 1].tick > state_.tick) {
        // The last keyframe may be the replay's last state, from which nothing advances.
        state_ = keyframes_[index - 1];
    }
    while (state_.tick < tick && advance()) {
    }
}

bool ReplayPlayer::agrees_with_file() const {
    const std::optional<std::uint64_t> stored = stored_hash(*replay_, state_.tick);
    const bool ends_early = state_.over() && state_.tick < replay_->rows.size();
    return !ends_early && (!stored || *stored == hash_state(race_, state_));
}

std::optional<std::uint64_t> stored_hash(const Replay& replay, std::uint32_t tick) {
    if (const std::size_t count = tick / state_hash_period;
        tick % state_hash_period == 0 && count > 0 && count <= replay.state_hashes.size()) {
        return replay.state_hashes[count - 1];
    }
    return replay.claim && tick == replay.rows.size() ? std::optional{replay.claim->final_hash}
                                                      : std::nullopt;
}

}  // namespace kartstep
