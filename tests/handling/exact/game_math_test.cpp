#include "handling/dkr_exact/game_math.hpp"

#include <boost/test/unit_test.hpp>
#include <utility>

#include "math/random.hpp"
#include "tests/handling/exact/reference_math.hpp"

namespace kartstep::test {

BOOST_AUTO_TEST_SUITE(game_math)

BOOST_AUTO_TEST_CASE(the_specifications_check_values_hold) {
    for (const auto& [angle, size] :
         {std::pair{1, 6}, {-1, 0}, {1000, 6274}, {-1000, -6267}, {20000, 61635}}) {
        BOOST_TEST(hard(dkr::sine(angle)) * 65536 == size);
    }
    BOOST_TEST(dkr::arctangent(1_f32, 2_f32) == 4836);
    BOOST_TEST(dkr::arctangent(-3_f32, 0.5_f32) == 50878);
    BOOST_TEST(dkr::arctangent(20_f32, -0.25_f32) == 16506);

    std::uint32_t seed = dkr::first_seed;
    for (const auto& [next, shake] : {std::pair{0x3dc478faU, 15}, {0x596d99ebU, 25}, {0xf52873a7U, 6}}) {
        seed = dkr::draw(seed);
        BOOST_TEST(seed == next);
        BOOST_TEST(dkr::shake_of(seed) == shake);
    }

    const auto row = [](std::uint32_t x, std::uint32_t y, std::uint32_t z) {
        return Float3{float32_from_bits(x), float32_from_bits(y), float32_from_bits(z)};
    };
    BOOST_TEST((dkr::Frame::outward(1000, -2000, 3000).x == row(0x3f73056d, 0xbe998481, 0x3dc0776d)));
    BOOST_TEST((dkr::Frame::inward(1000, -2000, 3000).x == row(0x3f7308ad, 0x3e8e852a, 0xbe14fc59)));
}

BOOST_AUTO_TEST_CASE(the_sine_of_every_angle_follows_the_tables_formula) {
    for (int angle = -32768; angle < 32768; ++angle) {
        if (hard(dkr::sine(angle)) != game::sin(angle)) {
            BOOST_FAIL("the sine of " << angle);
        }
    }
    BOOST_TEST(game::tables.sine[1024] == 32768);
}

BOOST_AUTO_TEST_CASE(every_entry_of_the_arctangent_follows_the_tables_formula) {
    for (std::size_t i = 0; i <= 1024; ++i) {
        BOOST_TEST_INFO("entry " << i);
        BOOST_TEST(dkr::arctangent(f32(i), 1024_f32) == game::tables.arc[i]);
    }
}

BOOST_AUTO_TEST_CASE(turning_four_points_at_once_rounds_as_turning_each) {
    Random random{22};
    for (int trial = 0; trial < 40'000; ++trial) {
        // Few bits make ties and cancellations, and every fourth trial is near the flush to zero.
        const int least = trial % 4 == 0 ? -80 : -30;
        const auto number = [&] {
            const std::int64_t limit = std::int64_t{1} << random.between(0, 25);
            const std::int64_t whole = random.chance(1, 4) ? limit - 1 : random.between(-limit, limit);
            return Float32::nearest_to(whole, static_cast<int>(random.between(least, least + trial % 30)));
        };
        const auto point = [&] { return Float3{number(), number(), number()}; };
        const dkr::Frame frame{point(), point(), point()};
        const std::array points{point(), point(), point(), point()};
        const Float3 offset = trial % 2 == 0 ? -frame(points[0]) : point();
        const std::array<Float3, 4> turned = frame(points, offset);
        for (std::size_t lane = 0; lane < points.size(); ++lane) {
            if (turned[lane] != frame(points[lane]) + offset) {
                BOOST_FAIL("trial " << trial << ", lane " << lane);
            }
        }
    }
    BOOST_TEST(
        dkr::Frame::outward(0, 0, 0)({Float3{}, Float3{2_f32, {}, {}}}, {1_f32, {}, {}})[1].x.rounded() == 3);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
