#include "client/replay_session.hpp"

#include <cmath>
#include <utility>

#include "race/step.hpp"

namespace kartstep {

ReplaySession::ReplaySession(ReplayPlayer player)
    : LocalSession{player.race(), initial_state(player.race())}, player_{std::move(player)} {
    player_.seek(0);
    start();
}

void ReplaySession::seek(double tick) {
    // Ticks. A ghost is moved by a seek in every frame, and must glide.
    constexpr double step_max = 15;
    // The time that a paused race reports may come back a rounding error earlier.
    constexpr double rounding = 0.01;
    const double target = std::fmin(std::fmax(tick, 0), player_.last_tick());
    const bool jump = target < clock_tick() - rounding || target > clock_tick() + step_max;
    if (jump) {
        player_.seek(static_cast<std::uint32_t>(target));
    }
    report_mismatch();
    move_to({target, jump});
}

CurrentRace ReplaySession::current_race() const {
    const Occasion& occasion = player_.replay().header.occasion;
    return {.number = 1,
            .race = player_.race(),
            .info = occasion.info,
            .karts = {},
            .latest = player_.state(),
            .confirmed = player_.state(),
            .last_tick = player_.last_tick(),
            .stopped = player_.next_row() == nullptr,
            .seed_is_fixed = occasion.seed_is_fixed,
            .times = player_.times()};
}

const Events& ReplaySession::advance() {
    player_.advance();
    report_mismatch();
    return player_.events();
}

void ReplaySession::report_mismatch() {
    if (const auto tick = player_.first_mismatch(); tick && !std::exchange(mismatch_reported_, true)) {
        notify(notice::Desynced{*tick, nullptr});
    }
}

std::string ReplaySession::stop_reason() const {
    if (const std::optional<Fault>& fault = player_.over_budget()) {
        return "over-budget: " + fault->reason;
    }
    const std::optional<Claim>& claim = player_.replay().claim;
    return claim ? claim->stop_reason : "the replay stops short";
}

}  // namespace kartstep
