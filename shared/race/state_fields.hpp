#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "handling/fields.hpp"
#include "math/result.hpp"
#include "race/race.hpp"
#include "race/state.hpp"

// Hash, snapshot and diff, all derived from one description of the state's fields.

namespace kartstep {

/// XXH3-64 of `flatten_state`, each value as 8 little-endian bytes. It detects desyncs, not forgeries.
[[nodiscard]] std::uint64_t hash_state(const Race& race, const RaceState& state);

/// The raw value of every field in use. How many there are depends only on the race.
[[nodiscard]] std::vector<std::int64_t> flatten_state(const Race& race, const RaceState& state);

/// What each of those values is, and its range.
[[nodiscard]] std::vector<Field> state_fields(const Race& race);

/// The reverse of `flatten_state`. Any values that it accepts are safe to `step`.
[[nodiscard]] Result<RaceState> restore_state(const Race& race, std::span<const std::int64_t> values);

struct StateDifference {
    std::string field;  ///< Such as `kart[2].position.x`.
    std::string first;  ///< The two values, as `field_text` writes them.
    std::string second;
};

[[nodiscard]] std::optional<StateDifference> first_difference(const Race& race, const RaceState& first,
                                                              const RaceState& second);

}  // namespace kartstep
