#pragma once

#include <filesystem>
#include <functional>

#include "codec/bytes.hpp"

namespace kartstep {

/// Gives the next piece, which lasts until the next call, or an empty one at the end.
using PieceSource = std::function<ByteView()>;

/// As `write_file`, for more than should be held in memory.
void write_file_in_pieces(const std::filesystem::path& path, const PieceSource& next_piece);

}  // namespace kartstep
