#pragma once

#include <set>
#include <span>
#include <string>

#include "race/race.hpp"
#include "race/row.hpp"

// What a version's corpus must show, and what a race does show.

namespace kartstep::determinism {

/// In words, such as "pod on ice".
using Happenings = std::set<std::string>;

[[nodiscard]] Happenings all_that_can_happen(const Physics& physics);

/// Nothing counts for merely being in the setup or a row.
[[nodiscard]] Happenings happenings_in(const Race& race, std::span<const Row> rows);

[[nodiscard]] Happenings without(Happenings wanted, const Happenings& seen);

[[nodiscard]] std::string listed(const Happenings& happenings);

}  // namespace kartstep::determinism
