#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "bot/driver.hpp"
#include "codec/track_codec.hpp"
#include "race/step.hpp"

namespace kartstep::test {

/// What a search may do besides steering, drifting and braking.
enum class Trick : std::uint8_t { none, tapping, wall_riding, recovering };

/// Looks for a fast lap. From a saved state it tries random changes to its plan for the next three seconds,
/// keeps those that get further, drives the start of the plan, and saves again. Where the plan says nothing
/// an expert bot steers, with the throttle held unless it brakes.
class LapSearch {
public:
    LapSearch(const LoadedTrack& track, const RacingLine& line, const Vehicle& vehicle, Trick trick)
        : race_{race_of(track, vehicle)},
          line_{line},
          trick_{trick},
          state_{initial_state(race_)},
          saved_{state_.karts[0], 0, Driver{race_, 0, BotSkill::expert}} {}

    /// The seconds of the first lap, found with about this many steps for each second of it.
    [[nodiscard]] double run(std::int64_t steps_per_second) {
        const std::int64_t tries = steps_per_second * stride / (ticks_per_second * horizon);
        Plan plan{};
        while (saved_.kart.progress.laps_done == 0 && saved_.tick < ticks_most) {
            Fixed best = reach_of(plan);
            for (std::int64_t i = 0; i < tries; ++i) {
                const Plan other = changed(plan);
                if (const Fixed reach = reach_of(other); reach > best) {
                    best = reach;
                    plan = other;
                }
            }
            follow(plan, stride, saved_);
            std::fill(std::copy(plan.begin() + stride, plan.end(), plan.begin()), plan.end(), Action{});
        }
        const Progress& progress = saved_.kart.progress;
        return progress.laps_done == 0 ? double{ticks_most} / ticks_per_second
                                       : static_cast<double>(progress.last_lap) / 1e6;
    }

private:
    static constexpr std::int64_t horizon = 90;
    static constexpr std::int64_t stride = 15;
    static constexpr std::uint32_t ticks_most = 120 * ticks_per_second;

    struct Action {
        std::optional<std::int8_t> stick;
        std::optional<bool> drift;
        std::optional<bool> brake;
        bool release = false;
        bool recover = false;
    };
    using Plan = std::array<Action, horizon>;

    /// Without pickups or other karts, this is all that changes.
    struct Saved {
        KartState kart;
        std::uint32_t tick;
        Driver driver;
    };

    static Race race_of(const LoadedTrack& track, const Vehicle& vehicle) {
        return *Race::create({.track_hash = track.hash,
                              .countdown_ticks = 0,
                              .vehicles = {vehicle},
                              .karts = {Entrant{}},
                              .pickups = {}},
                             track.track);
    }

    Plan changed(Plan plan) {
        const std::int64_t first = random_.between(0, horizon / 2);
        const std::int64_t last = std::min(first + random_.between(2, 40), horizon);
        const std::int64_t kind = random_.between(0, 7);
        const auto stick =
            static_cast<std::int8_t>(std::clamp<std::int64_t>(random_.between(-160, 160), -127, 127));
        const bool down = random_.chance(1, 2);
        const std::int64_t period = random_.between(1, 6);
        for (std::int64_t tick = first; tick < last; ++tick) {
            Action& action = plan[static_cast<std::size_t>(tick)];
            if (kind >= 6 && trick_ == Trick::tapping) {
                action.release = period == 1 || (tick % period == 0) == down;
            } else if (kind == 7 && trick_ == Trick::recovering) {
                action.recover = tick == first;
            } else if (kind == 0) {
                action = {};
            } else if (kind == 1) {
                action.brake = down && tick < first + period;
            } else if (kind == 2) {
                action.drift = down;
            } else if (kind == 3) {
                action = {.stick = stick, .drift = down};
            } else if (tick < first + period * 3) {
                action.stick = stick;
            }
        }
        return plan;
    }

    /// Drives the first `ticks` of the plan, and gives the number of them that broke the search's rules.
    int follow(const Plan& plan, std::int64_t ticks, Saved& from) {
        KartState& kart = state_.karts[0];
        kart = from.kart;
        state_.tick = from.tick;
        int fouls = 0;
        for (std::size_t tick = 0; tick < static_cast<std::size_t>(ticks); ++tick) {
            const Action& action = plan[tick];
            Input& input = row_.inputs[0];
            input = from.driver.drive(race_, line_, state_);
            input.x = action.stick.value_or(input.x);
            input.set(button::r, action.drift.value_or(input.held(button::r)));
            input.set(button::b, action.brake.value_or(input.held(button::b)));
            input.set(button::a, !action.release);
            input.set(button::recover, action.recover);
            const std::uint32_t respawns = kart.progress.respawns;
            step(race_, state_, row_, events_);
            fouls += kart.body.touching_wall && trick_ != Trick::wall_riding ? 1 : 0;
            fouls += kart.progress.respawns != respawns && trick_ != Trick::recovering ? 1 : 0;
        }
        from.kart = kart;
        from.tick = state_.tick;
        return fouls;
    }

    /// Metres raced by the end of the plan, and a little for the speed there.
    Fixed reach_of(const Plan& plan) {
        Saved end = saved_;
        const int fouls = follow(plan, horizon, end);
        return end.kart.progress.distance + length(end.kart.body.travel) * 10 - 100_fx * fouls;
    }

    Race race_;
    const RacingLine& line_;
    Trick trick_;
    RaceState state_;
    Saved saved_;
    Random random_{1};
    Row row_;
    Events events_;
};

}  // namespace kartstep::test
