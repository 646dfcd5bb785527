#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

// Only for the few sources that the build marks with KARTSTEP_VECTOR_UNIT, which gives them the vector
// registers that the rest of the core goes without. Unmarked, they compile to plain loops with the same bits.
#if defined(KARTSTEP_VECTOR_UNIT) && defined(__GNUC__)
#define KARTSTEP_HAS_VECTORS
#endif

namespace kartstep {

/// Four 32-bit integers, one for each wheel. Callers keep every result in range. A comparison gives a mask:
/// -1 in the lanes where it holds, and 0 in the others.
class Lanes {
public:
    static constexpr std::size_t count = 4;
    using Values = std::array<std::int32_t, count>;

    Lanes() = default;
    Lanes(std::int32_t all) : raw_{all, all, all, all} {}  // NOLINT(*-explicit-*): as numbers widen.
    explicit Lanes(const Values& values) : raw_{values[0], values[1], values[2], values[3]} {}

    /// Lane i is `value_of(i)`.
    [[nodiscard]] static Lanes from(auto value_of) {
        const auto at = [&](std::size_t lane) { return static_cast<std::int32_t>(value_of(lane)); };
        return Lanes{Values{at(0), at(1), at(2), at(3)}};
    }

    [[nodiscard]] std::int32_t operator[](std::size_t lane) const { return raw_[lane]; }
    void set(std::size_t lane, std::int32_t value) { raw_[lane] = value; }

    // clang-format off
    friend Lanes operator+(Lanes a, Lanes b) { return each(a, b, [](auto x, auto y) { return x + y; }); }
    friend Lanes operator-(Lanes a, Lanes b) { return each(a, b, [](auto x, auto y) { return x - y; }); }
    friend Lanes operator*(Lanes a, Lanes b) { return each(a, b, [](auto x, auto y) { return x * y; }); }
    friend Lanes operator&(Lanes a, Lanes b) { return each(a, b, [](auto x, auto y) { return x & y; }); }
    friend Lanes operator|(Lanes a, Lanes b) { return each(a, b, [](auto x, auto y) { return x | y; }); }
    friend Lanes operator<<(Lanes a, Lanes b) { return each(a, b, [](auto x, auto y) { return x << y; }); }
    friend Lanes operator>>(Lanes a, Lanes b) { return each(a, b, [](auto x, auto y) { return x >> y; }); }
    friend Lanes operator>(Lanes a, Lanes b) { return each(a, b, [](auto x, auto y) { return mask(x > y); }); }
    friend Lanes equal(Lanes a, Lanes b) { return each(a, b, [](auto x, auto y) { return mask(x == y); }); }
    friend Lanes min(Lanes a, Lanes b) { return each(a, b, [](auto x, auto y) { return x < y ? x : y; }); }
    friend Lanes max(Lanes a, Lanes b) { return each(a, b, [](auto x, auto y) { return x > y ? x : y; }); }
    friend Lanes abs(Lanes a) { return each(a, a, [](auto x, auto) { return x < 0 ? -x : x; }); }
    friend Lanes operator~(Lanes a) { return each(a, a, [](auto x, auto) { return ~x; }); }
    // clang-format on
    friend Lanes operator<(Lanes a, Lanes b) { return b > a; }
    friend Lanes choose(Lanes mask, Lanes chosen, Lanes otherwise) {
        return (mask & chosen) | (~mask & otherwise);
    }

    /// The lanes of a mask that are set: bit 4i stands for lane i.
    [[nodiscard]] unsigned bits() const {
#if defined(KARTSTEP_HAS_VECTORS) && defined(__SSE2__)
        using Bytes [[gnu::vector_size(16)]] = char;
        return static_cast<unsigned>(__builtin_ia32_pmovmskb128(__builtin_bit_cast(Bytes, raw_))) & 0x1111;
#else
        return static_cast<unsigned>((raw_[0] & 1) | (raw_[1] & 0x10) | (raw_[2] & 0x100) |
                                     (raw_[3] & 0x1000));
#endif
    }

    [[nodiscard]] bool any() const { return bits() != 0; }

    /// Calls `visit(lane)` for each lane of a mask that is set, in order.
    void for_each(auto visit) const {
        for (unsigned left = bits(); left != 0; left &= left - 1) {
            visit(static_cast<std::size_t>(std::countr_zero(left)) / 4);
        }
    }

private:
#ifdef KARTSTEP_HAS_VECTORS
    using Raw [[gnu::vector_size(16)]] = std::int32_t;

    static Raw mask(Raw holds) { return holds; }
    static Lanes each(Lanes a, Lanes b, auto operation) {
        a.raw_ = operation(a.raw_, b.raw_);
        return a;
    }
#else
    using Raw = Values;

    static std::int32_t mask(bool holds) { return holds ? -1 : 0; }
    static Lanes each(Lanes a, Lanes b, auto operation) {
        return from([&](std::size_t lane) { return operation(a.raw_[lane], b.raw_[lane]); });
    }
#endif

    Raw raw_;
};

}  // namespace kartstep
