#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "replay/expectations.hpp"
#include "replay/replay.hpp"
#include "replay/verdict.hpp"

// What a replay may cost. It is counted in units of `Work`, so a verdict is the same on every machine.

namespace kartstep {

struct WorkBudget {
    std::uint64_t track = 0;      ///< To build a track that came with it; 0 if it cannot pass anyway.
    std::uint64_t kart_tick = 0;  ///< As a mean.
};

/// For a replay that no trusted server signed.
[[nodiscard]] WorkBudget strangers_budget(const Expectations& expected);

/// That, unless a trusted server has signed all that the replay says. Nothing is built or raced.
[[nodiscard]] WorkBudget budget_for(const Replay& replay, const Expectations& expected);

/// Holds a race to its mean as it goes, so that a costly one is stopped early.
class RaceMeter {
public:
    /// A race may run this far ahead of its budget, so that a pile-up at the start does not stop it.
    static constexpr std::uint32_t advance_ticks = 10 * ticks_per_second;

    RaceMeter(const WorkBudget& budget, std::size_t kart_count)
        : kart_tick_{budget.kart_tick}, kart_count_{kart_count} {}

    /// Each tick's work in turn. Gives an `over_budget` fault if the race must stop.
    [[nodiscard]] std::optional<Fault> add_tick(std::uint64_t work);

    [[nodiscard]] std::uint32_t ticks() const { return ticks_; }

private:
    std::uint64_t kart_tick_;
    std::uint64_t kart_count_;
    std::uint64_t spent_ = 0;
    std::uint32_t ticks_ = 0;
};

}  // namespace kartstep
