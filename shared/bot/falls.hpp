#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "race/race.hpp"
#include "race/state.hpp"

namespace kartstep {

/// The stretches of a lap on which a kart was last recovered. Driving the same way would repeat the fall, so
/// a bot of any strength plans its way through them.
class Falls {
public:
    void watch(const Race& race, const Progress& progress) {
        if (progress.respawns != respawns_) [[unlikely]] {
            note(race, progress);
        }
        if (progress.air_ticks == 0 && progress.lost_ticks == 0) {
            footing_distance_ = progress.distance;
        }
    }

    /// Metres to the end of the stretch that the kart is on; 0 if it is on none.
    [[nodiscard]] Fixed metres_left(const Race& race, const Progress& progress) const {
        return count_ == 0 ? Fixed{} : search(race, progress);
    }

private:
    void note(const Race& race, const Progress& progress);
    [[nodiscard]] Fixed search(const Race& race, const Progress& progress) const;

    std::array<Fixed, 4> ends_{};  ///< In metres raced.
    std::size_t count_ = 0;        ///< Of all that it has noted. The latest replaces the oldest.
    Fixed footing_distance_;       ///< Metres raced when it was last on the road.
    std::uint32_t respawns_ = 0;
};

}  // namespace kartstep
