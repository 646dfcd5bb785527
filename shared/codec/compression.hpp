#pragma once

#include <cstddef>

#include "base/bytes.hpp"
#include "math/result.hpp"

namespace kartstep {

/// One zstd frame that states its content's size. Its bytes may differ between versions of zstd, so hash
/// the content instead.
[[nodiscard]] Bytes compress(ByteView bytes);

/// Safe on any bytes. A frame that claims more than `bytes_max` is refused before anything is allocated.
[[nodiscard]] Result<Bytes> decompress(ByteView frame, std::size_t bytes_max);

}  // namespace kartstep
