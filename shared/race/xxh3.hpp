#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace kartstep {

/// XXH3-64 with no seed.
[[nodiscard]] std::uint64_t xxh3(std::span<const std::byte> bytes);

}  // namespace kartstep
