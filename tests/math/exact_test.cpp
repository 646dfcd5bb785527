#include <bit>
#include <boost/test/unit_test.hpp>
#include <cfloat>
#include <cmath>
#include <cstdlib>
#include <string>

#include "math/decimal.hpp"
#include "tests/math/big.hpp"

namespace kartstep::test {
namespace {

static_assert(FLT_EVAL_METHOD == 0, "the hardware must round every operation to its own type");

constexpr std::array precisions{Precision::binary32, Precision::binary64};

/// A positive denominator.
struct Fraction {
    Big numerator;
    Big denominator = 1;

    /// Toward zero.
    [[nodiscard]] Big steps() const { return numerator / denominator; }
};

/// To nearest with ties to even, by the definition.
Fraction nearest(const Fraction& value, Precision precision) {
    if (value.numerator == 0) {
        return {};
    }
    const int bits = static_cast<int>(precision);
    const Big size = abs(value.numerator);
    for (int exponent = static_cast<int>(msb(size)) - static_cast<int>(msb(value.denominator)) - bits;;
         ++exponent) {
        const Big up = two_to(std::max(exponent, 0)), down = two_to(std::max(-exponent, 0));
        const Big unit = value.denominator * up;
        const Big whole = size * down / unit, twice_rest = size * down % unit * 2;
        if (whole < two_to(bits)) {
            const bool rounds_up = twice_rest > unit || (twice_rest == unit && whole % 2 == 1);
            return {(whole + (rounds_up ? 1 : 0)) * up * value.numerator.sign(), down};
        }
    }
}

/// Drops the bits below 2^-56.
Exact from_hardware(double value) {
    return Exact::from_raw(static_cast<std::int64_t>(value * 0x1p56));
}

double to_hardware(Exact value) {
    return static_cast<double>(value.raw()) * 0x1p-56;
}

Big ten_to(int exponent) {
    return pow(Big{10}, static_cast<unsigned>(std::max(exponent, 0)));
}

Decimal draw_decimal(Draw& draw, int exponent_min, int exponent_max) {
    return parse_decimal(std::to_string(draw.integer(59)) + "e" +
                         std::to_string(draw.between(exponent_min, exponent_max)))
        .value();
}

/// Whether `text` reads back, and neither neighbour with one place fewer does.
bool is_shortest(const std::string& text, auto reads_back) {
    const Decimal value = parse_decimal(text).value();
    const auto shorter = [&](int change) {
        return parse_decimal(to_string(Decimal{value.digits / 10 + change, value.exponent + 1})).value();
    };
    return reads_back(value) && (value.exponent >= 0 ||
                                 !(reads_back(shorter(0)) || reads_back(shorter(value.digits < 0 ? -1 : 1))));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(exact)

BOOST_AUTO_TEST_CASE(rounding_is_to_nearest_even) {
    Draw draw{20};
    for (std::int64_t i = 0; i < cases(5000); ++i) {
        const std::int64_t raw = draw.integer();
        const Exact value = Exact::from_raw(raw);
        const Fraction single = nearest({raw}, Precision::binary32),
                       wide = nearest({raw}, Precision::binary64);
        if (!fits_63_bits(nearest(wide, Precision::binary32).steps())) {
            continue;
        }
        REQUIRE_FOR(raw, round32(value).raw() == single.steps() && round64(value).raw() == wide.steps());
        REQUIRE_FOR(raw, round64_32(value).raw() == nearest(wide, Precision::binary32).steps());
        REQUIRE_FOR(raw, round32(value).raw() == static_cast<std::int64_t>(static_cast<float>(raw)));
        REQUIRE_FOR(raw, round64(value) == from_hardware(to_hardware(value)));
    }
}

BOOST_AUTO_TEST_CASE(rounding_twice_can_differ_from_rounding_once) {
    // Just over halfway between two binary32 numbers, by less than binary64 can see.
    const Exact one = Exact::whole(1);
    const Exact value = one + one.scaled(-24) + one.scaled(-55);
    BOOST_TEST(round32(value) == one + one.scaled(-23));
    BOOST_TEST(round64_32(value) == one);
    BOOST_TEST(multiply32(value, one) == one + one.scaled(-23));
    BOOST_TEST(multiply64_32(value, one) == one);
}

BOOST_AUTO_TEST_CASE(products_round_as_the_whole_product_would) {
    Draw draw{21};
    for (std::int64_t i = 0; i < cases(5000); ++i) {
        const Exact a = Exact::from_raw(draw.integer()), b = Exact::from_raw(draw.integer());
        const Fraction whole{Big{a.raw()} * b.raw(), two_to(56)};
        const Fraction wide = nearest(whole, Precision::binary64);
        if (const Big twice = nearest(wide, Precision::binary32).steps(); fits_63_bits(twice)) {
            REQUIRE_FOR(a.raw() << ", " << b.raw(), multiply64_32(a, b).raw() == twice);
            REQUIRE_FOR(a.raw() << ", " << b.raw(), multiply64(a, b).raw() == wide.steps());
            REQUIRE_FOR(a.raw() << ", " << b.raw(),
                        multiply32(a, b).raw() == nearest(whole, Precision::binary32).steps());
        }
    }
}

BOOST_AUTO_TEST_CASE(quotients_round_once) {
    Draw draw{22};
    for (std::int64_t i = 0; i < cases(5000); ++i) {
        const std::int64_t a = draw.integer(), b = draw.integer();
        for (const Precision precision : precisions) {
            const Big expected =
                b == 0 ? two_to(63)
                       : nearest({a * two_to(56) * Big{b}.sign(), abs(Big{b})}, precision).steps();
            if (fits_63_bits(expected)) {
                REQUIRE_FOR(a << ", " << b, quotient(a, b, precision).raw() == expected);
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(arithmetic_matches_the_hardware) {
    Draw draw{23};
    for (std::int64_t i = 0; i < cases(50'000); ++i) {
        const Exact c = round64(Exact::from_raw(draw.integer(59))),
                    d = round64(Exact::from_raw(draw.integer(59)));
        const double wide = to_hardware(c) * to_hardware(d);
        REQUIRE_FOR(c << ", " << d, multiply64(c, d) == from_hardware(wide));
        REQUIRE_FOR(c << ", " << d, multiply64_32(c, d) == from_hardware(static_cast<float>(wide)));
        REQUIRE_FOR(c << ", " << d, round64(c + d) == from_hardware(to_hardware(c) + to_hardware(d)));

        const Exact a = round32(c), b = round32(d);
        const auto x = static_cast<float>(to_hardware(a)), y = static_cast<float>(to_hardware(b));
        REQUIRE_FOR(a << ", " << b, multiply32(a, b) == from_hardware(x * y));
        REQUIRE_FOR(a << ", " << b, round32(a - b) == from_hardware(x - y));
        if (y != 0 && std::abs(x / y) < 128) {
            REQUIRE_FOR(a << ", " << b, divide32(a, b) == from_hardware(x / y));
        }
        REQUIRE_FOR(c, binary32_bits(c) == std::bit_cast<std::uint32_t>(x));
    }
}

BOOST_AUTO_TEST_CASE(a_bit_pattern_is_accepted_only_if_it_is_held_exactly) {
    Draw draw{24};
    for (std::int64_t i = 0; i < cases(51'200); ++i) {
        // Every sign and exponent: zeros, subnormals, infinities and NaNs too.
        const auto bits =
            static_cast<std::uint32_t>(i % 512 << 23) | static_cast<std::uint32_t>(draw.natural(23));
        const double value = std::bit_cast<float>(bits);
        if (std::abs(value) < 128 && to_hardware(from_hardware(value)) == value) {
            REQUIRE_FOR(bits, from_binary32_bits(bits) == from_hardware(value));
        } else {
            REQUIRE_FOR(bits, !from_binary32_bits(bits));
        }
    }
}

BOOST_AUTO_TEST_CASE(conversions_round_as_stated) {
    Draw draw{25};
    for (std::int64_t i = 0; i < cases(3000); ++i) {
        const Exact a = Exact::from_raw(draw.integer());
        const int shift = draw.between(0, 63);
        REQUIRE_FOR(a.raw(), a.to_fixed().raw() == a.raw() / two_to(24));
        REQUIRE_FOR(a.raw(), Exact::from_fixed(a.to_fixed()).raw() == a.raw() - a.raw() % two_to(24));
        REQUIRE_FOR(a.raw(), a.floor() == divide_down(a.raw(), two_to(56)));
        REQUIRE_FOR(a.raw() << ", " << shift, a.scaled(-shift).raw() == divide_down(a.raw(), two_to(shift)));
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE(decimal)

BOOST_AUTO_TEST_CASE(every_spelling_of_a_number_parses_to_one_form) {
    const std::vector<std::pair<std::string, Decimal>> spellings{
        {"-12.5", {-125, -1}},
        {"+.5", {5, -1}},
        {"5.", {5, 0}},
        {"1e-7", {1, -7}},
        {"0012.500E+2", {125, 1}},
        {"-0.0e999", {}},
        {"1e99", {1, 99}},
        {"100e-101", {1, -99}},
        {"1e000002", {1, 2}},
        {"999999999999999999", {999'999'999'999'999'999, 0}},
        {"12345678901234567899", {123'456'789'012'345'678, 2}},
        {"0.0012345678901234567899", {123'456'789'012'345'678, -20}},
        {"1" + std::string(5000, '0') + "e-5000", {1, 0}},
        {"0." + std::string(5000, '0') + "1e5001", {1, 0}}};
    for (const auto& [text, expected] : spellings) {
        BOOST_TEST((parse_decimal(text) == expected), text.substr(0, 40));
    }
}

BOOST_AUTO_TEST_CASE(anything_else_is_refused) {
    for (const char* const text : {"",
                                   "-",
                                   ".",
                                   "e5",
                                   "1e",
                                   "1e+",
                                   "1e1.5",
                                   "1e2e3",
                                   "1.2.3",
                                   "--1",
                                   "+-1",
                                   " 1",
                                   "1 ",
                                   "1,5",
                                   "1_000",
                                   "0x10",
                                   "nan",
                                   "inf",
                                   "1e100",
                                   "1e-100",
                                   "10e99",
                                   "\xd9\xa1",
                                   "1e99999999999999999999",
                                   "1e-99999999999999999999"}) {
        BOOST_TEST(!parse_decimal(text), text);
    }
}

BOOST_AUTO_TEST_CASE(fixed_point_conversion_rounds_halves_away_from_zero) {
    Draw draw{26};
    for (std::int64_t i = 0; i < cases(3000); ++i) {
        const Decimal a = draw_decimal(draw, -30, 10),
                      b = i % 2 == 0 ? Decimal{1, 0} : draw_decimal(draw, -30, 10);
        const int exponent = a.exponent + b.exponent;
        const Big product = Big{a.digits} * b.digits;
        const Big halves = abs(product) * two_to(33) * ten_to(exponent) / ten_to(-exponent);
        const std::optional<Fixed> result = i % 2 == 0 ? to_fixed(a) : product_to_fixed(a, b);
        REQUIRE_FOR(
            to_string(a) << ", " << to_string(b),
            halves > two_to(63) ? !result : result && result->raw() == (halves + 1) / 2 * product.sign());
        REQUIRE_FOR(to_string(a), parse_decimal(to_string(a)) == a);
    }
    // 2^-16 × 2^-17 is exactly half a step.
    BOOST_TEST(product_to_fixed({-152'587'890'625, -16}, {762'939'453'125, -17}).value().raw() == -1);
    BOOST_TEST(product_to_fixed({1, 99}, {1, -99}).value() == 1_fx);
    BOOST_TEST(to_fixed({1 << 30, 0}).value() == Fixed::whole(1 << 30));
    BOOST_TEST(!to_fixed({10'737'418'241, -1}));
    BOOST_TEST(!product_to_fixed({1, 99}, {1, 99}));
}

BOOST_AUTO_TEST_CASE(binary_conversion_matches_the_c_library) {
    Draw draw{27};
    for (std::int64_t i = 0; i < cases(10'000); ++i) {
        const Decimal value = draw_decimal(draw, -20, 1);
        const std::string text = to_string(value);
        const double wide = std::strtod(text.c_str(), nullptr);
        if (std::abs(wide) > 127 || value.exponent < -18) {
            const std::optional<Exact> near = to_exact(value, Precision::binary64);
            REQUIRE_FOR(text, near.has_value() == (std::abs(wide) <= 127));
            // Rounding to 18 places moves it by under one step of 2^-56, or of a binary64 below 1.
            REQUIRE_FOR(text, !near || std::abs(near->raw() - from_hardware(wide).raw()) <= 8);
            continue;
        }
        REQUIRE_FOR(text, to_exact(value, Precision::binary64) == from_hardware(wide));
        REQUIRE_FOR(
            text, to_exact(value, Precision::binary32) == from_hardware(std::strtof(text.c_str(), nullptr)));
    }
}

BOOST_AUTO_TEST_CASE(printing_takes_the_fewest_places_that_read_back) {
    Draw draw{28};
    for (std::int64_t i = 0; i < cases(3000); ++i) {
        const Fixed value = draw.fixed(58);
        REQUIRE_FOR(value,
                    is_shortest(to_string(value), [&](Decimal read) { return to_fixed(read) == value; }));
        for (const Precision precision : precisions) {
            const Exact number = rounded(Exact::from_raw(draw.integer(62)), precision);
            REQUIRE_FOR(number.raw() << " at " << static_cast<int>(precision) << " bits",
                        is_shortest(to_string(number, precision),
                                    [&](Decimal read) { return to_exact(read, precision) == number; }));
        }
    }
    BOOST_TEST(to_string(-0.1_fx) == "-0.1");
    BOOST_TEST(to_string(Fixed::whole(100'000'000)) == "100000000");
    BOOST_TEST(to_string(from_hardware(0.34F), Precision::binary32) == "0.34");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
