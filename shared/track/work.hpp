#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>

namespace kartstep {

/// Counts what building a track or stepping a race costs, so that a stranger's file can be refused alike on
/// every machine. A unit is about a nanosecond of a desktop core. No count depends on the platform.
class Work {
public:
    static constexpr std::uint64_t unlimited = ~std::uint64_t{0};
    /// What a byte counts as. The count is the time or the most memory held at once, whichever is more, so
    /// one limit bounds both.
    static constexpr std::uint64_t per_byte = 16;

    constexpr Work() = default;
    explicit constexpr Work(std::uint64_t limit) : limit_{limit} {}

    constexpr void add(std::uint64_t units) { time_ += units; }

    /// Adds what is about to be done. False if that passes the limit, and so must not be done.
    [[nodiscard]] constexpr bool spend(std::uint64_t units) {
        add(units);
        return !is_over_limit();
    }
    /// The same for `count` items of `bytes` each that are about to be allocated.
    [[nodiscard]] constexpr bool spend_memory(std::uint64_t count, std::uint64_t bytes) {
        add_memory(count, bytes);
        return !is_over_limit();
    }
    constexpr void add_memory(std::uint64_t count, std::uint64_t bytes) {
        bytes_ += count * bytes;
        bytes_peak_ = std::max(bytes_peak_, bytes_);
    }
    constexpr void free_memory(std::uint64_t count, std::uint64_t bytes) {
        assert(count * bytes <= bytes_);
        bytes_ -= count * bytes;
    }

    [[nodiscard]] constexpr std::uint64_t units() const { return std::max(time_, bytes_peak_ * per_byte); }
    [[nodiscard]] constexpr std::uint64_t limit() const { return limit_; }
    [[nodiscard]] constexpr bool is_over_limit() const { return units() > limit_; }

private:
    std::uint64_t time_ = 0;
    std::uint64_t bytes_ = 0;
    std::uint64_t bytes_peak_ = 0;
    std::uint64_t limit_ = unlimited;
};

/// Units for building a stranger's track: two seconds or 107 MiB, which keeps a verifier within about 128
/// MiB. It is twice what SuperTuxKart's largest track takes.
inline constexpr std::uint64_t track_work_default = 1'800'000'000;

/// Units for one kart in one tick, as a mean over a stranger's race. It is 300 times the mean of a race on
/// SuperTuxKart's costliest track, and twice that of a kart which stays wedged in the worst corner of any.
inline constexpr std::uint64_t kart_tick_work_default = 250'000;

}  // namespace kartstep
