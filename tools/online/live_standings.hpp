#pragma once

#include <cstddef>

#include "codec/setup_codec.hpp"
#include "race/race.hpp"
#include "race/state.hpp"

namespace kartstep {

/// Shows a race on stderr as it runs: a table redrawn in place on a terminal, and otherwise a line now and
/// then.
class LiveStandings {
public:
    LiveStandings();

    /// To be called after every tick.
    void show(const Race& race, const RaceState& state, const RaceInfo& info);
    /// Removes the table, to make way for the results.
    void clear();

private:
    bool on_terminal_;
    std::size_t lines_drawn_ = 0;
};

}  // namespace kartstep
