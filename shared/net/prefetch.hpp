#pragma once

#include <cstddef>

namespace kartstep {

/// Starts loading memory into the cache. With thousands of players, each one's data has left the cache by
/// its next datagram, and waiting for it piece by piece would be most of what a datagram costs.
inline void prefetch([[maybe_unused]] const void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef __GNUC__
    constexpr std::size_t line_bytes = 64;
    const auto* const first = static_cast<const char*>(start);
    for (std::size_t offset = 0; offset < bytes; offset += line_bytes) {
        __builtin_prefetch(first + offset);
    }
    __builtin_prefetch(first + bytes - 1);
#endif
}

template <class Object>
void prefetch(const Object& object) {
    prefetch(&object, sizeof object);
}

}  // namespace kartstep
