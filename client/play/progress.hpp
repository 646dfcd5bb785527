#pragma once

#include <algorithm>
#include <optional>
#include <vector>

namespace kartstep::play {

/// When a kart first reached each distance along the race.
class Trail {
public:
    /// Time never decreases.
    void add(double seconds, double metres) {
        if (marks_.empty() || metres > marks_.back().metres) {
            marks_.push_back({seconds, metres});
        }
    }

    /// Empty if the kart has not got there, or started beyond it.
    [[nodiscard]] std::optional<double> time_at(double metres) const {
        const auto after = std::ranges::lower_bound(marks_, metres, {}, &Mark::metres);
        if (after == marks_.end() || after == marks_.begin()) {
            return std::nullopt;
        }
        const Mark& before = *std::prev(after);
        const double share = (metres - before.metres) / (after->metres - before.metres);
        return before.seconds + (after->seconds - before.seconds) * share;
    }

private:
    struct Mark {
        double seconds;
        double metres;
    };
    std::vector<Mark> marks_;
};

/// How long ago the leader of two was where the other is now.
class GhostGap {
public:
    void add(double seconds, double own_metres, double ghost_metres) {
        own_.add(seconds, own_metres);
        ghost_.add(seconds, ghost_metres);
        const bool is_behind = own_metres < ghost_metres;
        const auto passed = is_behind ? ghost_.time_at(own_metres) : own_.time_at(ghost_metres);
        gap_.reset();
        if (passed) {
            gap_ = is_behind ? seconds - *passed : *passed - seconds;
        }
    }

    /// Positive while the player is behind. Empty until both have covered the same ground.
    [[nodiscard]] std::optional<double> seconds() const { return gap_; }

private:
    Trail own_;
    Trail ghost_;
    std::optional<double> gap_;
};

}  // namespace kartstep::play
