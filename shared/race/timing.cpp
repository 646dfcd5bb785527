#include "race/timing.hpp"

#include <span>
#include <utility>

#include "race/progress.hpp"

namespace kartstep {

void Timing::record(const Race& race, const RaceState& state) {
    const Driveline& driveline = race.track().driveline();
    const std::span<const Fixed> checkpoints = driveline.checkpoints();
    const std::size_t splits_max = checkpoints.size() * static_cast<std::size_t>(race.setup().laps);
    const bool follows = std::exchange(tick_, state.tick) + 1 == state.tick;
    for (std::size_t kart = 0; kart < times_.size(); ++kart) {
        const Progress& progress = state.karts[kart].progress;
        KartTimes& times = times_[kart];
        if (times.laps.size() < progress.laps_done) {
            times.laps.resize(progress.laps_done);
            times.laps.back() = progress.last_lap;
        }
        const Fixed before = std::exchange(distances_[kart], progress.distance);
        for (std::size_t next = times.splits.size(); next < splits_max; ++next) {
            const Fixed distance =
                driveline.lap_length() * static_cast<std::int64_t>(next / checkpoints.size()) +
                checkpoints[next % checkpoints.size()];
            if (progress.distance < distance || state.karts[kart].tally.eliminated()) {
                break;
            }
            // A grid may stand past a checkpoint.
            const bool timed = follows && before < distance && state.tick > race.setup().countdown_ticks;
            times.splits.push_back(
                timed ? time_within(race, state.tick - 1, (distance - before) / (progress.distance - before))
                      : 0);
        }
    }
}

}  // namespace kartstep
