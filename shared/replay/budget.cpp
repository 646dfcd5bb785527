#include "replay/budget.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "track/work.hpp"

namespace kartstep {
namespace {

static_assert(track_work_default <= Work::unlimited / budget_max);
static_assert(kart_tick_work_default <=
              Work::unlimited / budget_max / karts_max / (ticks_max + RaceMeter::advance_ticks));

WorkBudget default_budget_times(std::uint32_t factor) {
    return {track_work_default * factor, kart_tick_work_default * factor};
}

}  // namespace

WorkBudget strangers_budget(const Expectations& expected) {
    WorkBudget budget = default_budget_times(std::clamp<std::uint32_t>(expected.budget, 1, budget_max));
    if (!expected.accepts(Verdict::reproduced)) {
        budget.track = 0;
    }
    return budget;
}

WorkBudget budget_for(const Replay& replay, const Expectations& expected) {
    const std::optional<PublicKey> signer = expected.trusted.empty() ? std::nullopt : signer_of(replay);
    return signer && std::ranges::count(expected.trusted, *signer) != 0 ? default_budget_times(budget_max)
                                                                        : strangers_budget(expected);
}

std::optional<Fault> RaceMeter::add_tick(std::uint64_t work) {
    spent_ += work;
    ++ticks_;
    if (spent_ <= kart_tick_ * kart_count_ * (ticks_ + advance_ticks)) {
        return std::nullopt;
    }
    return Fault{Verdict::over_budget,
                 fmt::format("by tick {} a kart's mean tick takes {} units of work, and its budget is {}",
                             ticks_, spent_ / kart_count_ / ticks_, kart_tick_)};
}

}  // namespace kartstep
