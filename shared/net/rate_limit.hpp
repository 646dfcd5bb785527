#pragma once

#include <algorithm>
#include <cstdint>

#include "net/time.hpp"

namespace kartstep {

/// Both are at least 1.
struct Rate {
    std::uint32_t per_second = 1;
    std::uint32_t burst = 1;  ///< How many may come at once after a pause.
};

/// A token bucket, which starts full.
class RateLimit {
public:
    RateLimit(Instant now, Rate rate) : rate_{rate}, credit_{capacity()}, updated_at_{now} {}

    /// Whether one more is allowed, in which case it is counted.
    [[nodiscard]] bool allow(Instant now) {
        credit_ = credit_at(now);
        updated_at_ = now;
        if (credit_ < unit) {
            return false;
        }
        credit_ -= unit;
        return true;
    }

    void grant(std::uint32_t count) { credit_ = std::min(credit_ + count * unit, capacity()); }
    /// It is as good as new.
    [[nodiscard]] bool full(Instant now) const { return credit_at(now) == capacity(); }

private:
    /// Credit is in millionths, so that each microsecond adds a whole number.
    static constexpr std::int64_t unit = 1'000'000;

    [[nodiscard]] std::int64_t capacity() const { return rate_.burst * unit; }
    [[nodiscard]] std::int64_t credit_at(Instant now) const {
        const std::int64_t per_second = std::max<std::int64_t>(rate_.per_second, 1);
        const std::int64_t elapsed =
            std::clamp<std::int64_t>((now - updated_at_).count(), 0, capacity() / per_second + 1);
        return std::min(credit_ + elapsed * per_second, capacity());
    }

    Rate rate_;
    std::int64_t credit_;
    Instant updated_at_;
};

}  // namespace kartstep
