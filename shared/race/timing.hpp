#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "race/race.hpp"
#include "race/state.hpp"

namespace kartstep {

struct KartTimes {
    std::vector<Microseconds> laps;  ///< How long each took.
    /// From the start signal to each checkpoint that it has passed, lap after lap.
    std::vector<Microseconds> splits;

    friend bool operator==(const KartTimes&, const KartTimes&) = default;
};

/// Every lap's time and every split, read off a race's states. They are kept out of the state, which a
/// rollback copies, and so serve every physics version. A time that fell in states it was not shown is 0.
class Timing {
public:
    explicit Timing(const Race& race) : times_(race.kart_count()), distances_(race.kart_count()) {}

    /// Takes the state after each tick, in order.
    void record(const Race& race, const RaceState& state);

    [[nodiscard]] const std::vector<KartTimes>& karts() const { return times_; }

private:
    std::vector<KartTimes> times_;
    std::vector<Fixed> distances_;  ///< Metres raced, in the state of `tick_`.
    std::uint32_t tick_ = 0;
};

}  // namespace kartstep
