#pragma once

#include <cstdint>

#include "math/fixed.hpp"
#include "math/wide.hpp"

namespace kartstep {

/// SplitMix64. Unlike the standard distributions, it gives the same numbers with every library.
class Random {
public:
    constexpr Random() = default;
    constexpr explicit Random(std::uint64_t seed) : state_{seed} {}

    /// One of many unrelated sequences from the same seed.
    constexpr Random(std::uint64_t seed, std::uint64_t stream) : state_{Random{seed}.next() ^ stream} {
        state_ = next();
    }

    constexpr std::uint64_t next() {
        state_ += 0x9e37'79b9'7f4a'7c15;
        std::uint64_t bits = state_;
        bits = (bits ^ (bits >> 30)) * 0xbf58'476d'1ce4'e5b9;
        bits = (bits ^ (bits >> 27)) * 0x94d0'49bb'1331'11eb;
        return bits ^ (bits >> 31);
    }

    /// From `low` to `high` inclusive; they must be under 2^63 apart.
    constexpr std::int64_t between(std::int64_t low, std::int64_t high) {
        const auto count = static_cast<std::uint64_t>(high - low) + 1;
        return low + static_cast<std::int64_t>(multiply_wide(next(), count).high);
    }

    constexpr Fixed between(Fixed low, Fixed high) { return Fixed::from_raw(between(low.raw(), high.raw())); }

    constexpr bool chance(std::int64_t times, std::int64_t out_of) { return between(1, out_of) <= times; }

private:
    std::uint64_t state_ = 0;
};

}  // namespace kartstep
