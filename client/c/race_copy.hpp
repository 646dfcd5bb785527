#pragma once

#include <cstdint>
#include <vector>

#include "client/current_race.hpp"

namespace kartstep::capi {

/// A `CurrentRace` that stays as it was while its session moves on.
class RaceCopy {
public:
    explicit RaceCopy(const CurrentRace& source)
        : number_{source.number},
          race_{source.race},
          karts_{source.karts.begin(), source.karts.end()},
          last_tick_{source.last_tick},
          seed_is_fixed_{source.seed_is_fixed} {
        copy_players(source);
        copy_progress(source);
    }

    // These two take a later moment of the same race.
    void copy_players(const CurrentRace& source) { info_ = source.info; }
    void copy_progress(const CurrentRace& source) {
        latest_ = source.latest;
        confirmed_ = source.confirmed;
        stopped_ = source.stopped;
        times_.assign(source.times.begin(), source.times.end());
    }

    [[nodiscard]] CurrentRace view() const {
        return {number_,    race_,      info_,    karts_,         latest_,
                confirmed_, last_tick_, stopped_, seed_is_fixed_, times_};
    }

private:
    RaceNumber number_;
    Race race_;
    RaceInfo info_;
    std::vector<std::uint8_t> karts_;
    RaceState latest_;
    RaceState confirmed_;
    std::uint32_t last_tick_;
    bool stopped_ = false;
    bool seed_is_fixed_;
    std::vector<KartTimes> times_;
};

}  // namespace kartstep::capi
