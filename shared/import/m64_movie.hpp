#pragma once

#include <string>

#include "base/bytes.hpp"
#include "import/input_script.hpp"

// Mupen64's movies, as described at https://tasvideos.org/EmulatorResources/Mupen/M64.

namespace kartstep {

[[nodiscard]] bool is_m64_movie(ByteView bytes);

/// The first controller, on road, with a tick for each time that the game read it. `file` is the name for
/// messages. Throws `InputError`.
[[nodiscard]] InputScript parse_m64_movie(ByteView bytes, const std::string& file, const Tuning& tuning);

}  // namespace kartstep
