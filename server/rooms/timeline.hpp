#pragma once

#include <array>
#include <cstdint>

#include "net/row_history.hpp"
#include "race/events.hpp"
#include "race/race.hpp"
#include "race/state.hpp"

namespace kartstep {

/// A race as far as it has been run: its state, and the latest rows with the hashes that they led to.
class Timeline {
public:
    explicit Timeline(const Race& race);

    /// `race` must be the one that it was made with, and not over.
    void advance(const Race& race, const Row& row, Events& events);

    [[nodiscard]] const RaceState& state() const { return state_; }
    [[nodiscard]] const RowHistory& rows() const { return rows_; }
    /// Of the state at a tick from `rows().begin()` to `rows().end()`.
    [[nodiscard]] std::uint64_t hash_at(std::uint32_t tick) const { return hashes_[tick % hashes_.size()]; }

private:
    RaceState state_;
    RowHistory rows_;
    std::array<std::uint64_t, history_ticks + 1> hashes_{};
};

}  // namespace kartstep
