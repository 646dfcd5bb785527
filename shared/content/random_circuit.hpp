#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "track/centre_line.hpp"

// The circuits named `random:SEED`. They need only the core, so every platform can be made to bake them.
//
// Saved states name a track by its hash, so a released seed never changes. That freezes every number and the
// order of every draw here and in random_layout.cpp, the defaults in centre_line.hpp, and what the baker
// makes of them. Other circuits need another prefix.

namespace kartstep {

inline constexpr std::string_view random_circuit_prefix = "random:";

/// The seed in a name such as `random:7`. Each has one spelling: decimal digits, with no leading zero.
[[nodiscard]] std::optional<std::uint64_t> random_circuit_seed(std::string_view name);

/// As it is drawn, which the baker may refuse.
[[nodiscard]] CentreLine random_circuit(std::uint64_t seed);

/// Flattens the few that the baker refuses or would have to mend, so that every seed has a track.
[[nodiscard]] Result<TrackData> bake_random_circuit(std::uint64_t seed);

}  // namespace kartstep
