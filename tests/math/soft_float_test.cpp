#include "math/soft_float.hpp"

#include <array>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <cstdlib>
#include <ios>
#include <string>

#include "math/decimal.hpp"
#include "math/random.hpp"
#include "tests/support/effort.hpp"
#include "tests/support/hardware_float.hpp"

namespace kartstep::test {
namespace {

/// Often with long runs of equal bits, which make ties, carries and cancellation.
template <int precision>
SoftFloat<precision> any_float(Random& random, std::int64_t power_min, std::int64_t power_max) {
    constexpr std::int64_t leading = std::int64_t{1} << (precision - 1);
    std::int64_t fraction = random.between(0, leading - 1);
    const std::int64_t run = (std::int64_t{1} << random.between(0, precision - 1)) - 1;
    const std::array choices{fraction, fraction & ~run, fraction | run, fraction & run,
                             leading - 1 - (fraction & run)};
    fraction = choices[static_cast<std::size_t>(random.between(0, 4))];
    const auto exponent = static_cast<int>(random.between(power_min, power_max)) - precision + 1;
    const std::int64_t sign = random.chance(1, 50) ? 0 : random.chance(1, 2) ? 1 : -1;
    // Made by rounding, as results are, so that some have carried.
    return SoftFloat<precision>::nearest_to(sign * (4 * (leading + fraction) + random.between(0, 3)),
                                            exponent - 2);
}

template <int precision>
double value_of(SoftFloat<precision> x) {
    return x.significand() == 0 ? 0 : std::ldexp(static_cast<double>(x.significand()), x.exponent());
}

/// `round` takes the processor's double to the format.
template <int precision>
void check_pair(SoftFloat<precision> a, SoftFloat<precision> b, auto round) {
    const double x = value_of(a);
    const double y = value_of(b);
    const auto check = [&](bool holds, const char* what) {
        if (!holds) {
            BOOST_FAIL(what << " of " << std::hexfloat << x << " and " << y);
        }
    };
    check(value_of(a + b) == round(x + y), "the sum");
    check(value_of(a - b) == round(x - y), "the difference");
    check(value_of(a * b) == round(x * y), "the product");
    check(y == 0 || value_of(a / b) == round(x / y), "the quotient");
    check((a <=> b) == (x <=> y) && (a == b) == (x == y), "the order");
    check(value_of(abs(a)) == std::abs(x) && value_of(-a) == -x, "the sign");
    check(value_of(a.scaled(-3)) == round(x / 8), "an eighth");
    check(value_of(SoftFloat<precision>::from_raw(a.raw())) == x, "the raw form");
    check(value_of(f32(Float64::from(a))) == fl(x) || std::abs(x) > 1e38, "narrowing");
    if (std::abs(x) < 0x1p61) {
        check(a.truncated() == static_cast<std::int64_t>(x), "truncation");
        check(a.rounded() == std::llrint(x), "the nearest integer");
    }
    if constexpr (precision == 24) {
        check(value_of(sqrt(abs(a))) == fl(std::sqrt(std::abs(x))), "the root");
        check(hard(a) == x && soft(x) == a, "the bit pattern");
    }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(soft_float)

BOOST_AUTO_TEST_CASE(binary32_agrees_with_the_processor) {
    Random random{1};
    for (std::int64_t i = 0; i < cases(20'000); ++i) {
        check_pair(any_float<24>(random, -1, 1), any_float<24>(random, -1, 1), fl);
        check_pair(any_float<24>(random, -20, 30), any_float<24>(random, -20, 30), fl);
        check_pair(any_float<24>(random, -60, 60), any_float<24>(random, -60, 60), fl);
    }
    BOOST_TEST(hard(16777216_f32 + 1_f32) == 16777216);
    BOOST_TEST(hard(16777216_f32 + 3_f32) == 16777220);
}

BOOST_AUTO_TEST_CASE(binary32_flushes_what_rounds_to_less_than_the_smallest_normal_number) {
    Random random{2};
    for (std::int64_t i = 0; i < cases(10'000); ++i) {
        check_pair(any_float<24>(random, -126, -123), any_float<24>(random, -126, -123), fl);
        check_pair(any_float<24>(random, -126, -124), any_float<24>(random, -2, 2), fl);
    }
    const Float32 smallest = float32_from_bits(0x0080'0000);
    const Float32 under_one = float32_from_bits(0x3f7f'ffff);
    BOOST_TEST(binary32_bits(smallest * under_one) == 0U);
    BOOST_TEST(binary32_bits(-smallest * under_one) == 0U);
    // (1 + 2^-23) × (1 - 2^-23) rounds up to 1.
    BOOST_TEST(binary32_bits(float32_from_bits(0x0080'0001) * float32_from_bits(0x3f7f'fffe)) ==
               0x0080'0000U);
    BOOST_TEST(binary32_bits(float32_from_bits(0x807f'ffff)) == 0U);
}

BOOST_AUTO_TEST_CASE(binary64_agrees_with_the_processor) {
    Random random{3};
    const auto same = [](double x) { return x; };
    for (std::int64_t i = 0; i < cases(15'000); ++i) {
        check_pair(any_float<53>(random, -1, 1), any_float<53>(random, -1, 1), same);
        check_pair(any_float<53>(random, -10, 60), any_float<53>(random, -10, 60), same);
        check_pair(any_float<53>(random, -130, -120), any_float<53>(random, -300, 300), same);
    }
    BOOST_TEST(value_of(0.00015_f64) == 0.00015);
    BOOST_TEST(value_of(0.45_f32) == double{0.45F});
}

BOOST_AUTO_TEST_CASE(integers_and_fixed_point_convert_as_the_processor_does) {
    Random random{4};
    for (std::int64_t i = 0; i < cases(5000); ++i) {
        const std::int64_t whole = static_cast<std::int64_t>(random.next()) >> random.between(3, 62);
        BOOST_TEST_INFO_SCOPE(whole);
        const double narrow = static_cast<float>(whole);
        BOOST_REQUIRE(hard(f32(whole)) == narrow);
        BOOST_REQUIRE(value_of(Float64::nearest_to(whole)) == static_cast<double>(whole));
        BOOST_REQUIRE(Float32::from_fixed(Fixed::from_raw(whole)).to_fixed().raw() == std::llrint(narrow));
    }
}

BOOST_AUTO_TEST_CASE(text_is_read_as_the_c_library_does_and_reads_back) {
    Random random{5};
    for (std::int64_t i = 0; i < cases(3000); ++i) {
        const Decimal written{random.between(-999'999'999, 999'999'999) >> random.between(0, 28),
                              static_cast<std::int32_t>(random.between(-18, 0))};
        BOOST_TEST_INFO_SCOPE(to_string(written));
        BOOST_REQUIRE((to_float32(written) == soft(std::strtof(to_string(written).c_str(), nullptr))));

        const Float32 value = any_float<24>(random, -30, 28);
        const std::string text = to_string(value);
        BOOST_TEST_INFO_SCOPE(text);
        BOOST_REQUIRE(std::strtof(text.c_str(), nullptr) == hard(value));
        BOOST_REQUIRE((to_float32(parse_decimal(text).value_or(Decimal{})) == value));
    }
    BOOST_TEST(to_string(0.1_f32) == "0.1");
    BOOST_TEST(to_string(Float32{}) == "0");
    BOOST_TEST(to_string(float32_from_bits(0x0080'0000)) == "8388608*2^-149");
    BOOST_TEST(!to_float32({1, 10}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
