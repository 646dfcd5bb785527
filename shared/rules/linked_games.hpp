#pragma once

#include <vector>

#include "race/game.hpp"

namespace kartstep {

/// The games of a studio's own C++ that this build has. The sources that `KARTSTEP_STUDIO` names define it;
/// without them there are none. Keep every version whose replays must still verify: `--game` takes the last
/// of a name.
[[nodiscard]] std::vector<Game> linked_games();

}  // namespace kartstep
