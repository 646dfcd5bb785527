#pragma once

#include "base/bytes.hpp"
#include "base/output_file.hpp"
#include "math/result.hpp"
#include "race/game.hpp"

namespace kartstep {

inline constexpr FileKind baked_game_file{.name = "a baked game", .mark = "KSGM", .mark_offset = 4};

/// The bytes of a `.ksgame` file.
[[nodiscard]] Bytes encode_game(const Game& game);

/// Safe on any bytes, at any alignment. A game whose code this build lacks is refused, and named.
[[nodiscard]] Result<Game> decode_game(ByteView bytes);

}  // namespace kartstep
