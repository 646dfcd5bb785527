#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace kartstep {

/// Lower case.
[[nodiscard]] std::string to_hex(ByteView bytes);
/// Sixteen digits: how state hashes are shown.
[[nodiscard]] std::string to_hex(std::uint64_t value);

/// People's text made safe for one line of a terminal or a log: control characters, line separators,
/// marks that reorder text, and bytes that are not UTF-8 become `\xNN`.
[[nodiscard]] std::string printable(std::string_view text);

/// Without white space at either end, no-break spaces included.
[[nodiscard]] std::string_view trimmed(std::string_view text);

}  // namespace kartstep
