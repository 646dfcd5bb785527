#pragma once

#include "codec/flat_table.hpp"
#include "race/setup.hpp"
#include "setup_generated.h"

// The tables that a setup shares with baked files. Include this from .cpp files only.

namespace kartstep {

[[nodiscard]] flatbuffers::Offset<stored::Vehicle> add_vehicle_table(flatbuffers::FlatBufferBuilder& builder,
                                                                     const Vehicle& vehicle,
                                                                     int physics_version);
[[nodiscard]] Result<Vehicle> read_vehicle(const stored::Vehicle& table, int physics_version);

[[nodiscard]] flatbuffers::Offset<stored::Game> add_game_table(flatbuffers::FlatBufferBuilder& builder,
                                                               const Game& game);
/// One whose code this build lacks is read all the same, so that whoever refuses it can name it.
[[nodiscard]] Result<Game> read_game(const stored::Game& table);

}  // namespace kartstep
