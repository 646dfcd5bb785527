#pragma once

#include <cstdint>
#include <vector>

#include "learning/episode.hpp"

namespace kartstep::learning {

/// An episode at some tick.
struct SavedRace {
    Digest settings{};  ///< Of the keys that its environment overrode in the vehicles.
    Episode episode;
};

/// What the bytes of a saved race hold: as in a replay, all that decides the race, so that they outlast
/// changes to bots, vehicles and physics. The state is not among them. Running the inputs again gives it
/// back, and so no bytes can describe a state that could not be reached.
struct RaceRecord {
    Digest settings{};
    Setup setup;
    Lineup lineup;  ///< As long as the grid.
    Draw draw;      ///< It names only a track that is generated, or that a reset asked for.
    std::uint64_t state_hash = 0;
    std::vector<Input> history;  ///< Whole ticks, each with an input for every kart.
};

[[nodiscard]] Bytes encode_saved_race(const SavedRace& saved);

/// Safe on any bytes. Throws `InputError`.
[[nodiscard]] RaceRecord decode_saved_race(ByteView bytes);

}  // namespace kartstep::learning
