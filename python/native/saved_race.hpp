#pragma once

#include <cstdint>
#include <vector>

#include "python/native/episode.hpp"

namespace kartstep::python {

/// An episode at some tick, and the kind of race that it belongs to.
struct SavedRace {
    Digest kind{};  ///< Covers all that makes the race but its seed.
    Episode episode;
};

/// What the bytes of a saved race hold. The state is not among them: running the inputs again gives it back,
/// with the bots' minds, and so no bytes can describe a state that could not be reached.
struct RaceRecord {
    Digest kind{};
    std::uint64_t seed = 0;
    std::uint64_t state_hash = 0;
    std::vector<Input> history;
};

[[nodiscard]] Bytes encode_saved_race(const SavedRace& saved);

/// Safe on any bytes. Throws `InputError`.
[[nodiscard]] RaceRecord decode_saved_race(ByteView bytes);

}  // namespace kartstep::python
