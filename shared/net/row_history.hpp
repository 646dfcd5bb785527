#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>

#include "net/messages.hpp"
#include "race/row.hpp"

namespace kartstep {

/// The latest committed rows, and the one before them, against which the first is coded.
class RowHistory {
public:
    /// The oldest tick held.
    [[nodiscard]] std::uint32_t begin() const { return begin_; }
    /// The next tick to be committed.
    [[nodiscard]] std::uint32_t end() const { return end_; }

    /// For `begin() <= tick <= end()`. Before tick 0 comes an empty row.
    [[nodiscard]] const Row& before(std::uint32_t tick) const {
        assert(begin_ <= tick && tick <= end_);
        return rows_[tick % rows_.size()];
    }
    [[nodiscard]] const Row& at(std::uint32_t tick) const { return before(tick + 1); }
    [[nodiscard]] const Row& last() const { return before(end_); }

    void push(const Row& row) {
        ++end_;
        rows_[end_ % rows_.size()] = row;
        begin_ = std::max(begin_, end_ - std::min(end_, history_ticks));
    }

    /// Forgets everything, to carry on from a snapshot of `tick`.
    void restart(std::uint32_t tick, const Row& last_row) {
        begin_ = end_ = tick;
        rows_[tick % rows_.size()] = last_row;
    }

private:
    std::uint32_t begin_ = 0;
    std::uint32_t end_ = 0;
    std::array<Row, history_ticks + 1> rows_{};
};

}  // namespace kartstep
