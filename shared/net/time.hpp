#pragma once

#include <chrono>
#include <cstdint>

#include "handling/input.hpp"

namespace kartstep {

using Duration = std::chrono::microseconds;
/// Protocol logic never reads a clock: it is told the time, which may be virtual and never decreases.
using Instant = std::chrono::time_point<std::chrono::steady_clock, Duration>;

/// The date, for tokens. Protocol logic is told this too.
using WallTime = std::chrono::sys_seconds;

/// The deadline of something that has nothing to do.
inline constexpr Instant never = Instant::max();

/// Rounded once, so that errors do not add up over a race.
[[nodiscard]] constexpr Duration duration_of_ticks(std::int64_t ticks) {
    return Duration{ticks * 1'000'000 / ticks_per_second};
}

/// Rounded up.
[[nodiscard]] constexpr std::int64_t ticks_in(Duration duration) {
    return (duration.count() * ticks_per_second + 999'999) / 1'000'000;
}

inline constexpr Duration tick_period = duration_of_ticks(1);

/// For the loops that own sockets.
[[nodiscard]] inline Instant real_time() {
    return std::chrono::time_point_cast<Duration>(std::chrono::steady_clock::now());
}

[[nodiscard]] inline WallTime real_wall_time() {
    return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
}

}  // namespace kartstep
