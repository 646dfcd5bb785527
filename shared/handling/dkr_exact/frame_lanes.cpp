#include <algorithm>

#include "handling/dkr_exact/game_math.hpp"
#include "math/inlining.hpp"
#include "math/lanes.hpp"

// Turning four wheels at once.

namespace kartstep::dkr {

#ifdef KARTSTEP_HAS_VECTORS

namespace {

/// A `Float32` in each lane, with the same roundings.
struct FloatLanes {
    Lanes significand;
    Lanes exponent;

    [[nodiscard]] static FloatLanes all(Float32 value) {
        return {static_cast<std::int32_t>(value.significand()), value.exponent()};
    }

    [[nodiscard]] static FloatLanes of(const std::array<Float3, 4>& points, Float32 Float3::* axis) {
        return {Lanes::from([&](std::size_t lane) { return (points[lane].*axis).significand(); }),
                Lanes::from([&](std::size_t lane) { return (points[lane].*axis).exponent(); })};
    }

    [[nodiscard]] Float32 operator[](std::size_t lane) const {
        return Float32::from_parts(significand[lane], exponent[lane]);
    }

    /// `value` × 2^exponent, without its lowest `dropped` bits.
    [[nodiscard]] static FloatLanes rounded(Lanes value, Lanes exponent, Lanes dropped) {
        const Lanes kept = (value + (Lanes{1} << (dropped - 1)) - 1 + ((value >> dropped) & 1)) >> dropped;
        exponent = exponent + dropped;
        const Lanes flushed = (exponent + (abs(kept) >> 24) < Float32::exponent_min) | equal(value, 0);
        return {kept & ~flushed, choose(flushed, Float32::zero_exponent, exponent)};
    }

    friend FloatLanes operator*(const FloatLanes& a, const FloatLanes& b) {
        // By halves of 12 bits. The product's lowest 18 only count as whether any is set.
        const Lanes a_high = a.significand >> 12;
        const Lanes b_high = b.significand >> 12;
        const Lanes a_low = a.significand & 0xfff;
        const Lanes b_low = b.significand & 0xfff;
        const Lanes low = a_low * b_low;
        const Lanes middle = a_high * b_low + a_low * b_high + (low >> 12);
        const Lanes top = ((a_high * b_high << 6) + (middle >> 6)) | min((middle & 63) | (low & 0xfff), 1);
        return rounded(top, a.exponent + b.exponent + 18, Lanes{6} + (abs(top) < 1 << 29));
    }

    friend FloatLanes operator+(const FloatLanes& a, const FloatLanes& b) {
        constexpr int guard_bits = 5;
        const Lanes top = max(a.exponent, b.exponent);
        const auto aligned = [top](const FloatLanes& term) {
            const Lanes shift = min(top - term.exponent, 30);
            const Lanes whole = term.significand << guard_bits;
            return (whole >> shift) | (equal(whole >> shift << shift, whole) + 1);
        };
        Lanes sum = aligned(a) + aligned(b);
        Lanes exponent = top - guard_bits;
#pragma GCC unroll 5
        for (int bits = 16; bits > 0; bits /= 2) {
            const Lanes shift = (abs(sum) < 1 << (30 - bits)) & bits;
            sum = sum << shift;
            exponent = exponent - shift;
        }
        return rounded(sum, exponent, 6);
    }
};

}  // namespace

KARTSTEP_FLATTEN_TWICE std::array<Float3, 4> Frame::operator()(const std::array<Float3, 4>& points,
                                                               const Float3& offset) const {
    const FloatLanes xs = FloatLanes::of(points, &Float3::x);
    const FloatLanes ys = FloatLanes::of(points, &Float3::y);
    const FloatLanes zs = FloatLanes::of(points, &Float3::z);
    const auto along = [&](const Float3& row, Float32 start) {
        return FloatLanes::all(row.x) * xs + FloatLanes::all(row.y) * ys + FloatLanes::all(row.z) * zs +
               FloatLanes::all(start);
    };
    const std::array moved{along(x, offset.x), along(y, offset.y), along(z, offset.z)};
    const auto point = [&](std::size_t lane) {
        return Float3{moved[0][lane], moved[1][lane], moved[2][lane]};
    };
    return {point(0), point(1), point(2), point(3)};
}

#else

KARTSTEP_FLATTEN std::array<Float3, 4> Frame::operator()(const std::array<Float3, 4>& points,
                                                         const Float3& offset) const {
    std::array<Float3, 4> moved;
    std::ranges::transform(points, moved.begin(),
                           [&](const Float3& point) { return (*this)(point) + offset; });
    return moved;
}

#endif

}  // namespace kartstep::dkr
