#include "replay/player.hpp"

#include <algorithm>
#include <utility>

#include "race/state_fields.hpp"
#include "race/step.hpp"
#include "replay/preparation.hpp"

namespace kartstep {

Result<ReplayPlayer> ReplayPlayer::open(std::shared_ptr<const Replay> replay, const TrackFinder& find_track) {
    std::variant<Race, Fault> prepared = prepare_race(*replay, find_track);
    if (const Fault* const fault = std::get_if<Fault>(&prepared)) {
        return Problem{fault->reason};
    }
    return ReplayPlayer{std::move(replay), std::get<Race>(std::move(prepared))};
}

ReplayPlayer::ReplayPlayer(std::shared_ptr<const Replay> replay, Race race)
    : replay_{std::move(replay)}, race_{std::move(race)}, state_{initial_state(race_)}, keyframes_{state_} {}

const Row* ReplayPlayer::next_row() const {
    return state_.tick < replay_->rows.size() && !state_.over() ? &replay_->rows[state_.tick] : nullptr;
}

bool ReplayPlayer::advance() {
    const Row* const row = next_row();
    if (row == nullptr) {
        return false;
    }
    step(race_, state_, *row, events_);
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
