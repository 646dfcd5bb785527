#include <boost/test/unit_test.hpp>
#include <functional>

#include "replay/driving.hpp"

namespace kartstep::test {
namespace {

InputStatistics statistics_of(int ticks, const std::function<Input(int)>& input_at) {
    std::vector<Row> rows(static_cast<std::size_t>(ticks));
    for (int tick = 0; Row & row : rows) {
        row.inputs[1] = input_at(tick++);
    }
    return input_statistics_of(rows, 1);
}

Input pressing(bool held, std::uint16_t buttons = button::a) {
    return {.buttons = held ? buttons : std::uint16_t{0}};
}

Input steering(int x) {
    return {.x = static_cast<std::int8_t>(x)};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(input_statistics_of_a_kart)

BOOST_AUTO_TEST_CASE(a_held_button_is_one_tap) {
    BOOST_CHECK(statistics_of(300, [](int) { return pressing(true); }) == (InputStatistics{1, 1, 1, 0, 0}));
}

BOOST_AUTO_TEST_CASE(a_turbo_button_is_fast_and_steady) {
    const InputStatistics turbo = statistics_of(300, [](int tick) { return pressing(tick % 2 == 0); });
    BOOST_TEST(turbo.taps == 15U);
    BOOST_TEST(turbo.steady_taps == 150U);
}

BOOST_AUTO_TEST_CASE(uneven_or_slow_taps_are_not_steady) {
    // Gaps of 4 and 6 ticks in turn.
    const InputStatistics uneven =
        statistics_of(300, [](int tick) { return pressing(tick % 10 == 0 || tick % 10 == 4); });
    BOOST_TEST(uneven.taps == 6U);
    BOOST_TEST(uneven.steady_taps == 2U);
    BOOST_TEST(statistics_of(300, [](int tick) { return pressing(tick % 15 == 0); }).steady_taps == 1U);
}

BOOST_AUTO_TEST_CASE(buttons_are_counted_apart_and_only_if_they_do_something) {
    const auto in_turn = [](int tick) {
        return pressing(tick % 3 == 0, tick % 2 == 0 ? button::a : button::r);
    };
    BOOST_TEST(statistics_of(300, in_turn).taps == 5U);
    BOOST_TEST(statistics_of(300, [](int tick) { return pressing(tick % 2 == 0, 1 << 9); }).taps == 0U);
}

BOOST_AUTO_TEST_CASE(a_keyboard_has_three_positions_and_a_tremble_is_no_reversal) {
    // Left, none, right and none, for five ticks each.
    const auto keys = [](int tick) { return steering(std::array{-127, 0, 127, 0}.begin()[tick / 5 % 4]); };
    BOOST_CHECK(statistics_of(300, keys) == (InputStatistics{0, 0, 3, 6, 3}));
    BOOST_CHECK(statistics_of(300, [](int tick) { return steering(tick % 2 * 15); }) ==
                (InputStatistics{0, 0, 2, 30, 0}));
    BOOST_TEST(statistics_of(300, [](int tick) { return steering(tick % 2 * 16); }).stick_reversals == 30U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
