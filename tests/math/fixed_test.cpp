#include <array>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <limits>
#include <numbers>
#include <set>
#include <vector>

#include "math/angle.hpp"
#include "math/slope.hpp"
#include "tests/math/big.hpp"

namespace kartstep::test {
namespace {

template <class A, class B>
concept Multiplies = requires(A a, B b) { a* b; };

static_assert(!std::is_constructible_v<Fixed, double> && !std::is_constructible_v<Fixed, int>);
static_assert(Multiplies<Fixed, int> && !Multiplies<Fixed, double> && !Multiplies<Fixed, Angle>);
static_assert(!std::is_convertible_v<Fixed, Angle> && !std::totally_ordered<Angle>);

constexpr Fixed epsilon = Fixed::from_raw(1);
constexpr std::int64_t raw_max = std::numeric_limits<std::int64_t>::max();
constexpr std::int64_t quarter_turn = 1 << 30;

/// `root` is √square rounded down: exactly if that has at most 32 bits, and otherwise by under 2^-31 of
/// itself.
bool is_root(const Big& root, const Big& square) {
    if (square < two_to(64)) {
        return root * root <= square && square < (root + 1) * (root + 1);
    }
    const Big above = root * (two_to(31) + 1);
    return root * root <= square && square * two_to(62) < above * above;
}

Big squares(Vec3 v) {
    return Big{v.x.raw()} * v.x.raw() + Big{v.y.raw()} * v.y.raw() + Big{v.z.raw()} * v.z.raw();
}

/// Every mix of zero, one bit, the world's edge and diameter and the stated limit; then random vectors.
std::vector<Vec3> awkward_vectors() {
    std::vector<Fixed> parts{Fixed{}};
    for (const Fixed size : {epsilon, 1_fx, 16000_fx, 32000_fx, Fixed::whole(1 << 30)}) {
        parts.insert(parts.end(), {size, -size});
    }
    std::vector<Vec3> vectors;
    for (const Fixed x : parts) {
        for (const Fixed y : parts) {
            for (const Fixed z : parts) {
                vectors.push_back({x, y, z});
            }
        }
    }
    Draw draw{1};
    for (std::int64_t i = 0; i < cases(3000); ++i) {
        const int bits = draw.between(1, 62);
        vectors.push_back({draw.fixed(bits), draw.fixed(bits), draw.fixed(bits)});
    }
    return vectors;
}

struct BigDirection {
    Big sine;
    Big cosine;
};

/// By Taylor's series with 80 fraction bits, for a raw angle within a turn.
BigDirection true_direction(std::int64_t raw) {
    static const Big pi_80{"0x3243f6a8885a308d31319"};
    const Big radians = pi_80 * raw / two_to(31);
    std::array<Big, 4> sums{};
    Big term = two_to(80);
    for (std::size_t n = 0; term != 0; ++n) {
        sums[n % 4] += term;
        term = ((term * abs(radians)) >> 80) / (n + 1);
    }
    return {(sums[1] - sums[3]) * radians.sign(), sums[0] - sums[2]};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(wide)

BOOST_AUTO_TEST_CASE(both_paths_multiply_exactly) {
    Draw draw{2};
    for (std::int64_t i = 0; i < cases(10'000); ++i) {
        const std::uint64_t a = draw.natural(), b = draw.natural();
        REQUIRE_FOR(a << ", " << b, big(multiply_wide(a, b)) == Big{a} * b);
        REQUIRE_FOR(a << ", " << b, portable::multiply_wide(a, b) == multiply_wide(a, b));

        const auto c = static_cast<std::int64_t>(a), d = static_cast<std::int64_t>(b);
        REQUIRE_FOR(c << ", " << d, big(multiply_signed(c, d)) == (Big{c} * d + two_to(128)) % two_to(128));
        REQUIRE_FOR(c << ", " << d, portable::multiply_signed(c, d) == multiply_signed(c, d));
        REQUIRE_FOR(c, magnitude(c) == abs(Big{c}));
    }
}

BOOST_AUTO_TEST_CASE(both_paths_divide_rounding_down) {
    Draw draw{3};
    for (std::int64_t i = 0; i < cases(10'000); ++i) {
        const std::uint64_t divisor = std::max<std::uint64_t>(draw.natural(), 1);
        const Wide dividend{i % 4 == 0 ? divisor - 1 : draw.natural() % divisor, draw.natural()};
        const Big expected = big(dividend) / divisor;
        REQUIRE_FOR(big(dividend) << ", " << divisor, divide_wide(dividend, divisor) == expected);
        REQUIRE_FOR(big(dividend) << ", " << divisor, portable::divide_wide(dividend, divisor) == expected);
    }
}

BOOST_AUTO_TEST_CASE(sums_shifts_lengths_and_order_are_those_of_integers) {
    Draw draw{4};
    for (std::int64_t i = 0; i < cases(5000); ++i) {
        const Wide a{i % 3 == 0 ? 0 : draw.natural(), draw.natural()};
        const Wide b{i % 2 == 0 ? a.high : draw.natural(), draw.natural()};
        const int shift = draw.between(0, 127);
        REQUIRE_FOR(big(a) << ", " << big(b), big(a + b) == (big(a) + big(b)) % two_to(128));
        REQUIRE_FOR(big(a) << ", " << big(b), (a < b) == (big(a) < big(b)));
        REQUIRE_FOR(big(a) << ", " << shift, shift_right(a, shift) == (big(a) >> shift) % two_to(64));
        const Wide low{0, a.low};
        const int length = bit_length(a.low);
        REQUIRE_FOR(big(low), big(low) < two_to(length) && 2 * big(low) + 1 >= two_to(length));
    }
}

BOOST_AUTO_TEST_CASE(multiply_divide_rounds_toward_zero) {
    Draw draw{5};
    for (std::int64_t i = 0; i < cases(10'000); ++i) {
        const std::int64_t a = draw.integer(), b = draw.integer(), c = draw.integer();
        if (c != 0 && fits_63_bits(Big{a} * b / c)) {
            REQUIRE_FOR(a << ", " << b << ", " << c, multiply_divide(a, b, c) == Big{a} * b / c);
        }
    }
}

BOOST_AUTO_TEST_CASE(inverse_root_is_never_high_and_under_2_to_minus_30_low) {
    const auto check = [](std::uint64_t value) {
        const Big root = inverse_root(value);
        const Big below = two_to(94) * (two_to(30) - 1);
        REQUIRE_FOR(value, root * root * value <= two_to(188));
        REQUIRE_FOR(value, root * root * value * two_to(60) > below * below);
    };
    // The first guess is worst at the ends of its interval, and exact somewhere near the middle.
    for (std::uint64_t top = 64; top < 256; ++top) {
        check(top << 56);
        check((top << 56) + (std::uint64_t{1} << 55));
        check(((top + 1) << 56) - 1);
    }
    Random random{6};
    for (std::int64_t i = 0; i < cases(5000); ++i) {
        check(std::max(random.next(), std::uint64_t{1} << 62));
    }
}

BOOST_AUTO_TEST_CASE(integer_roots_round_down) {
    Draw draw{7};
    for (std::int64_t i = 0; i < cases(5000); ++i) {
        const std::uint64_t root = draw.natural(32);
        for (const std::uint64_t value : {root * root - 1, root * root, draw.natural()}) {
            REQUIRE_FOR(value, is_root(integer_root(value), value));
        }
        const Wide value{draw.natural(), draw.natural()};
        REQUIRE_FOR(big(value), is_root(integer_root(value), big(value)));
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE(fixed)

BOOST_AUTO_TEST_CASE(products_round_down_and_quotients_toward_zero) {
    Draw draw{8};
    for (std::int64_t i = 0; i < cases(10'000); ++i) {
        const Fixed a = draw.fixed(), b = draw.fixed();
        if (const Big expected = divide_down(Big{a.raw()} * b.raw(), two_to(32)); fits_63_bits(expected)) {
            REQUIRE_FOR(a << ", " << b, (a * b).raw() == expected);
            const std::uint64_t by_portable_path =
                shift_right(portable::multiply_signed(a.raw(), b.raw()), 32);
            REQUIRE_FOR(a << ", " << b, static_cast<std::int64_t>(by_portable_path) == expected);
        }
        if (fits_63_bits(Big{a.raw()} * b.raw())) {
            REQUIRE_FOR(a << ", " << b, (a * b.raw()).raw() == Big{a.raw()} * b.raw());
        }
        if (b == Fixed{}) {
            continue;
        }
        REQUIRE_FOR(a << ", " << b, (a / b.raw()).raw() == Big{a.raw()} / b.raw());
        if (const Big expected = a.raw() * two_to(32) / b.raw(); fits_63_bits(expected)) {
            REQUIRE_FOR(a << ", " << b, (a / b).raw() == expected);
        }
    }
    BOOST_TEST(epsilon * epsilon == Fixed{});
    BOOST_TEST(-epsilon * epsilon == -epsilon);
    BOOST_TEST(-32000_fx * 32000_fx == Fixed::whole(-1'024'000'000));
}

BOOST_AUTO_TEST_CASE(floor_and_round_hold_over_the_whole_range) {
    Draw draw{9};
    for (std::int64_t i = 0; i < cases(5000); ++i) {
        const Fixed a = draw.fixed();
        REQUIRE_FOR(a, a.floor() == divide_down(a.raw(), two_to(32)));
        REQUIRE_FOR(a, a.round() == divide_down(a.raw() + two_to(31), two_to(32)));
    }
    BOOST_TEST(Fixed::from_raw(raw_max).round() == std::int64_t{1} << 31);
    BOOST_TEST((-2.5_fx).round() == -2);
}

BOOST_AUTO_TEST_CASE(literals_round_to_nearest) {
    BOOST_TEST((0.1_fx).raw() == 429'496'730);  // 429,496,729.6
    BOOST_TEST((0.2_fx).raw() == 858'993'459);  // 858,993,459.2
    BOOST_TEST(.625_fx == Fixed::ratio(5, 8));
    BOOST_TEST(16000._fx == Fixed::whole(16000));
    BOOST_TEST(pi.raw() == 0x3'243f'6a89);
}

BOOST_AUTO_TEST_CASE(square_roots_keep_32_bits) {
    Draw draw{10};
    for (std::int64_t i = 0; i < cases(5000); ++i) {
        const Fixed a = abs(draw.fixed());
        REQUIRE_FOR(a, is_root(sqrt(a).raw(), a.raw() * two_to(32)));
        REQUIRE_FOR(a, sqrt(-a) == Fixed{});
    }
    BOOST_TEST(sqrt(16000_fx * 16000_fx) == 16000_fx);
}

BOOST_AUTO_TEST_CASE(lerp_and_approach_never_overshoot) {
    Draw draw{11};
    for (std::int64_t i = 0; i < cases(5000); ++i) {
        const Fixed from = draw.fixed(62), to = draw.fixed(62), share = abs(draw.fixed(32));
        const Fixed between = lerp(from, to, share);
        REQUIRE_FOR(from << ", " << to, lerp(from, to, 0_fx) == from && lerp(from, to, 1_fx) == to);
        REQUIRE_FOR(from << ", " << to << ", " << share,
                    std::min(from, to) <= between && between <= std::max(from, to));
        const Fixed stride = abs(draw.fixed(62));
        REQUIRE_FOR(from << ", " << to << ", " << stride,
                    approach(from, to, stride) == std::clamp(to, from - stride, from + stride));
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE(vectors)

BOOST_AUTO_TEST_CASE(length_is_as_accurate_as_a_square_root) {
    for (const Vec3 v : awkward_vectors()) {
        REQUIRE_FOR(v, big(squared_length(v)) == squares(v));
        REQUIRE_FOR(v, is_root(length(v).raw(), squares(v)) && length(-v) == length(v));
        REQUIRE_FOR(v, is_root(length(flat(v)).raw(), squares({v.x, {}, v.z})));
    }
}

BOOST_AUTO_TEST_CASE(normalized_is_within_2_to_minus_29_however_short_or_long) {
    for (const Vec3 v : awkward_vectors()) {
        const Vec3 unit = normalized(v);
        const Big sum = squares(v);
        for (const auto& [part, whole] : {std::pair{unit.x, v.x}, {unit.y, v.y}, {unit.z, v.z}}) {
            const Big low = std::max<std::int64_t>(abs(part).raw() - 8, 0), high = abs(part).raw() + 8;
            const Big target = Big{whole.raw()} * whole.raw() * two_to(64);
            REQUIRE_FOR(v, low * low * sum <= target && target <= high * high * sum && abs(part) <= 1_fx);
            REQUIRE_FOR(v, part == Fixed{} || (whole != Fixed{} && (part < Fixed{}) == (whole < Fixed{})));
        }
        REQUIRE_FOR(v, normalized(-v) == -unit);
        REQUIRE_FOR(v, normalized(flat(v)) == flat(normalized(Vec3{v.x, {}, v.z})));
    }
    BOOST_TEST(normalized(Vec3{}) == Vec3{});
}

BOOST_AUTO_TEST_CASE(dot_and_cross_lose_under_a_step_a_product) {
    Draw draw{12};
    const auto in_world = [&] { return std::clamp(draw.fixed(47), -16000_fx, 16000_fx); };
    const auto times = [](Fixed a, Fixed b) { return Big{a.raw()} * b.raw(); };
    const auto lost = [](Fixed result, const Big& exact) { return exact - result.raw() * two_to(32); };
    for (std::int64_t i = 0; i < cases(3000); ++i) {
        const Vec3 a{in_world(), in_world(), in_world()};
        const Vec3 b = i % 4 == 0 ? -a : Vec3{in_world(), in_world(), in_world()};
        const Big dot_loss = lost(dot(a, b), times(a.x, b.x) + times(a.y, b.y) + times(a.z, b.z));
        REQUIRE_FOR(a << ", " << b, dot_loss >= 0 && dot_loss < 3 * two_to(32));
        const Vec3 c = cross(a, b);
        REQUIRE_FOR(a << ", " << b, abs(lost(c.x, times(a.y, b.z) - times(a.z, b.y))) < two_to(32));
        REQUIRE_FOR(a << ", " << b, abs(lost(c.y, times(a.z, b.x) - times(a.x, b.z))) < two_to(32));
        REQUIRE_FOR(a << ", " << b, abs(lost(c.z, times(a.x, b.y) - times(a.y, b.x))) < two_to(32));
        REQUIRE_FOR(a << ", " << b, cross(flat(a), flat(b)) == c.y && cross(a, -a) == Vec3{});
        REQUIRE_FOR(a << ", " << b, dot(flat(a), flat(b)) == dot(a, b) - a.y * b.y);
    }
}

BOOST_AUTO_TEST_CASE(limited_shortens_exactly_the_vectors_that_are_too_long) {
    Draw draw{13};
    for (const Vec3 whole : awkward_vectors()) {
        const Vec2 v = flat(whole);
        const Fixed limit = abs(draw.fixed(62));
        const Vec2 result = limited(v, limit);
        if (squares(at_height(v, {})) <= Big{limit.raw()} * limit.raw()) {
            REQUIRE_FOR(v << ", " << limit, result == v);
        } else {
            REQUIRE_FOR(v << ", " << limit, abs(length(result) - limit) <= limit / (1 << 28) + epsilon * 3);
        }
        REQUIRE_FOR(v, limited(v, {}) == Vec2{});
    }
}

BOOST_AUTO_TEST_CASE(a_projection_is_the_dot_product_to_within_its_stated_error) {
    Draw draw{21};
    for (std::int64_t i = 0; i < cases(3000); ++i) {
        const int bits = draw.between(1, 48);
        const Vec2 v{draw.fixed(bits), draw.fixed(bits)};
        const Vec2 unit = direction(Angle::from_raw(draw.integer(32)));
        REQUIRE_FOR(v, abs(project(v, unit) - dot(v, unit)) <= 1_fx / (1 << 15) + length(v) / (1 << 29));
    }
}

BOOST_AUTO_TEST_CASE(slopes_have_their_sines_and_cosines_to_17_bits) {
    const auto real = [](Fixed value) { return static_cast<double>(value.raw()) * 0x1p-32; };
    for (Fixed slope = -3_fx; slope <= 3_fx; slope += 1_fx / 2048) {
        const Fixed sine = sine_of_slope(slope);
        REQUIRE_FOR(slope, std::abs(real(sine) - std::sin(std::atan(real(slope)))) < 0x1p-17);
        REQUIRE_FOR(slope,
                    std::abs(real(cosine_from_sine(sine)) - std::cos(std::asin(real(sine)))) < 0x1p-17);
        REQUIRE_FOR(slope, sine_of_slope(-slope) == -sine);
    }
    BOOST_TEST(sine_of_slope({}) == 0_fx);
    BOOST_TEST(cosine_from_sine({}) == 1_fx);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE(angles)

BOOST_AUTO_TEST_CASE(sine_and_cosine_are_within_a_step) {
    const auto check = [](Angle angle) {
        const BigDirection expected = true_direction(angle.raw());
        REQUIRE_FOR(angle.raw(), abs(sin(angle).raw() * two_to(48) - expected.sine) < two_to(48));
        REQUIRE_FOR(angle.raw(), abs(cos(angle).raw() * two_to(48) - expected.cosine) < two_to(48));
    };
    // The error peaks midway between the entries of the table.
    for (std::int64_t entry = 0; entry < 1024; ++entry) {
        check(Angle::from_raw((entry << 22) + (1 << 21)));
    }
    Draw draw{14};
    for (std::int64_t i = 0; i < cases(1000); ++i) {
        check(Angle::from_raw(draw.integer(32)));
    }
    for (std::int64_t raw = 0; raw < 4 * quarter_turn; raw += 1 + 4 * quarter_turn / cases(100'000)) {
        const double radians = static_cast<double>(raw) * std::numbers::pi * 0x1p-31;
        const Vec2 unit = direction(Angle::from_raw(raw));
        REQUIRE_FOR(raw, std::abs(static_cast<double>(unit.x.raw()) - std::sin(radians) * 0x1p32) < 1);
        REQUIRE_FOR(raw, std::abs(static_cast<double>(unit.z.raw()) - std::cos(radians) * 0x1p32) < 1);
    }
}

BOOST_AUTO_TEST_CASE(quarter_turns_are_exact_and_turn_left) {
    Vec2 expected{0_fx, 1_fx};
    for (int quarter = 0; quarter < 8; ++quarter) {
        BOOST_TEST(direction(Angle::from_degrees(-90_fx * quarter)) == expected);
        expected = right_of(expected);
    }
    BOOST_TEST(direction(Angle::from_degrees(90_fx)).x == 1_fx);
}

BOOST_AUTO_TEST_CASE(atan2_is_within_2_to_minus_22_of_a_turn) {
    // The vector's parts across and along the answer have the error as their tangent.
    const auto check = [](Vec2 v) {
        const BigDirection found = true_direction(heading_of(v).raw());
        const Big across = found.cosine * v.x.raw() - found.sine * v.z.raw();
        const Big along = found.sine * v.x.raw() + found.cosine * v.z.raw();
        REQUIRE_FOR(v, abs(across) * two_to(22) * 1000 < along * 6283);
        REQUIRE_FOR(v, heading_of(-v) - heading_of(v) == Angle::from_turns(0.5_fx));
    };
    for (const Vec3 v : awkward_vectors()) {
        if (flat(v) != Vec2{}) {
            check(flat(v));
        }
    }
    // Interpolation is worst midway between the table's entries.
    for (int tangent = 1; tangent < 512; tangent += 2) {
        check({Fixed::whole(tangent), 512_fx});
    }
}

BOOST_AUTO_TEST_CASE(atan2_is_exact_on_axes_and_diagonals) {
    constexpr std::array signs{0, 1, 1, 1, 0, -1, -1, -1};
    for (const Fixed size : {epsilon, epsilon * 3, 16000_fx, Fixed::from_raw(raw_max)}) {
        for (std::size_t eighth = 0; eighth < 8; ++eighth) {
            const Angle expected = Angle::from_raw(static_cast<std::int64_t>(eighth) * quarter_turn / 2);
            BOOST_TEST(atan2(size * signs[eighth], size * signs[(eighth + 2) % 8]).raw() == expected.raw());
        }
    }
    BOOST_TEST(atan2(Fixed{}, Fixed{}).raw() == 0);
    BOOST_TEST(atan2(Fixed::from_raw(-raw_max - 1), epsilon).raw() == -quarter_turn);
}

BOOST_AUTO_TEST_CASE(angles_wrap_and_convert) {
    BOOST_TEST((Angle::from_degrees(135_fx) + Angle::from_degrees(90_fx)).degrees() == -135_fx);
    BOOST_TEST((-Angle::from_degrees(180_fx)).turns() == -0.5_fx);
    Draw draw{15};
    for (std::int64_t i = 0; i < cases(5000); ++i) {
        const Angle angle = Angle::from_raw(draw.integer());
        const double radians = static_cast<double>(angle.raw()) * 2 * std::numbers::pi;
        REQUIRE_FOR(angle.raw(), Angle::from_degrees(angle.degrees()) == angle);
        REQUIRE_FOR(angle.raw(), std::abs(static_cast<double>(angle.radians().raw()) - radians) < 2);
        REQUIRE_FOR(angle.raw(), std::abs((Angle::from_radians(angle.radians()) - angle).raw()) <= 3);
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE(random_numbers)

BOOST_AUTO_TEST_CASE(the_sequence_is_splitmix64) {
    Random random{0};
    BOOST_TEST(random.next() == 0xe220'a839'7b1d'cdafU);
    BOOST_TEST(random.next() == 0x6e78'9e6a'a1b9'65f4U);
    BOOST_TEST(random.next() == 0x06c4'5d18'8009'454fU);
}

BOOST_AUTO_TEST_CASE(neighbouring_seeds_and_streams_do_not_overlap) {
    std::set<std::uint64_t> seen;
    for (std::uint64_t i = 0; i < 256; ++i) {
        Random random{i / 16, i % 16};
        for (int draw = 0; draw < 16; ++draw) {
            seen.insert(random.next());
        }
    }
    BOOST_TEST(seen.size() == 4096U);
}

BOOST_AUTO_TEST_CASE(ranges_are_inclusive_and_even) {
    Random random{16};
    std::array<int, 6> counts{};
    int hits = 0;
    for (int i = 0; i < 60'000; ++i) {
        ++counts.at(static_cast<std::size_t>(random.between(-2, 3) + 2));
        hits += random.chance(1, 6) ? 1 : 0;
        REQUIRE_FOR(
            i, random.chance(6, 6) && !random.chance(0, 6) && random.between(epsilon, epsilon) == epsilon);
        REQUIRE_FOR(i, random.between(0, raw_max) >= 0);
    }
    // Five standard deviations.
    for (const int count : counts) {
        BOOST_TEST(std::abs(count - 10'000) < 457);
    }
    BOOST_TEST(std::abs(hits - 10'000) < 457);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
