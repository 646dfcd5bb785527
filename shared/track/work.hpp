#pragma once

#include <cstdint>

namespace kartstep {

/// Counts what building a track or stepping a race costs, so that a stranger's file can be refused alike on
/// every machine. A unit is about a nanosecond of a desktop core. No count depends on the platform.
class Work {
public:
    static constexpr std::uint64_t unlimited = ~std::uint64_t{0};
    /// What a byte of memory counts as, which lets one limit bound both time and memory.
    static constexpr std::uint64_t per_byte = 16;

    constexpr Work() = default;
    explicit constexpr Work(std::uint64_t limit) : limit_{limit} {}

    constexpr void add(std::uint64_t units) { units_ += units; }

    /// Adds what is about to be done. False if that passes the limit, and so must not be done.
    [[nodiscard]] constexpr bool spend(std::uint64_t units) {
        add(units);
        return !is_over_limit();
    }
    /// The same for `count` items of `bytes` each that are about to be allocated.
    [[nodiscard]] constexpr bool spend_memory(std::uint64_t count, std::uint64_t bytes) {
        return spend(count * bytes * per_byte);
    }

    [[nodiscard]] constexpr std::uint64_t units() const { return units_; }
    [[nodiscard]] constexpr std::uint64_t limit() const { return limit_; }
    [[nodiscard]] constexpr bool is_over_limit() const { return units_ > limit_; }

private:
    std::uint64_t units_ = 0;
    std::uint64_t limit_ = unlimited;
};

/// Units for building a stranger's track.
inline constexpr std::uint64_t track_work_default = 2'000'000'000;

/// Units for one kart in one tick, as a mean over a stranger's race.
inline constexpr std::uint64_t kart_tick_work_default = 20'000;

}  // namespace kartstep
