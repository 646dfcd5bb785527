#pragma once

#include <cstdint>
#include <span>
#include <string_view>

// For readers of what people type and save.

namespace kartstep {

/// False unless there are exactly two digits, in either case, for each byte. It is safe for secrets: its time
/// does not depend on the digits.
[[nodiscard]] bool read_hex(std::string_view digits, std::span<std::uint8_t> bytes);

}  // namespace kartstep
