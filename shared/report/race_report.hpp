#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "codec/setup_codec.hpp"
#include "race/standings.hpp"
#include "race/timing.hpp"
#include "report/json.hpp"

// A race's results, the same from every command.

namespace kartstep {

/// The one result, to which a front end may add keys of its own. `results` lists the winner first.
/// `times` has every kart's, from `Timing`. `seed_is_fixed` is as for `rules_hash`.
[[nodiscard]] Json race_json(const Race& race, const RaceState& state, std::span<const KartTimes> times,
                             const RaceInfo& info, bool seed_is_fixed = false);

/// Adds the same keys to an object that has others first.
void set_race_keys(Json& json, const Race& race, const RaceState& state, std::span<const KartTimes> times,
                   const RaceInfo& info, bool seed_is_fixed);

/// One entry of `results`. A time that the kart has not set, or that nobody saw, is null, and so is a count
/// that its physics does not keep.
[[nodiscard]] Json standing_json(const Race& race, const RaceState& state, const Standing& standing,
                                 const KartTimes& times, const RaceInfo& info);

/// The same for a replay, with `vehicle_changed` and `time_lost_s`. `time_lost` is empty or has every kart's.
[[nodiscard]] Json replay_standing_json(const Race& race, const RaceState& state, const Standing& standing,
                                        const KartTimes& times, const RaceInfo& info,
                                        std::span<const Microseconds> time_lost);

/// The `changed_vehicles` of a replay.
[[nodiscard]] Json changed_vehicles_json(const Setup& setup);

/// From the start signal; empty for a kart that is still in.
[[nodiscard]] std::optional<Microseconds> elimination_time(const Race& race, const RaceState& state,
                                                           std::size_t kart);

/// A heading and a line for each kart, the leader first, and then the teams. It suits a race that is under
/// way too.
[[nodiscard]] std::string standings_table(const Race& race, const RaceState& state,
                                          const RaceInfo& info = {});

/// Such as `3 laps of 812 m`.
[[nodiscard]] std::string course_text(const Race& race);

/// For people: what was raced, the standings, how it ended and the final hash.
[[nodiscard]] std::string race_text(const Race& race, const RaceState& state, const RaceInfo& info = {});

/// Such as `1:07.250`. It rounds down, as a stopwatch does.
[[nodiscard]] std::string clock_text(Microseconds time);

}  // namespace kartstep
