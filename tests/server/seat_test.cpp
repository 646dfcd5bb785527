#include "server/rooms/intake.hpp"

#include <boost/test/unit_test.hpp>
#include <string>
#include <string_view>

#include "math/random.hpp"

using namespace kartstep;

namespace {

/// `held` has an `x` for each tick in which the player holds the item button. The inputs from tick
/// `first_late` on come just before tick `arrival`, and all others in time. Returns the same picture of the
/// rows.
std::string rows_with_late_inputs(std::string_view held, std::uint32_t first_late, std::uint32_t arrival) {
    Seat seat;
    std::string rows;
    std::uint32_t sent = 0;
    for (std::uint32_t tick = 0; tick < held.size(); ++tick) {
        for (; sent <= tick && (tick < first_late || tick >= arrival); ++sent) {
            seat.offer(sent, {.buttons = held[sent] == 'x' ? button::item : std::uint16_t{}});
        }
        rows += seat.commit().input.held(button::item) ? 'x' : '.';
    }
    return rows;
}

int count_presses(std::string_view held) {
    int presses = 0;
    for (std::size_t tick = 0; tick < held.size(); ++tick) {
        presses += held[tick] == 'x' && (tick == 0 || held[tick - 1] != 'x') ? 1 : 0;
    }
    return presses;
}

void commit_ticks(Seat& seat, int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
        static_cast<void>(seat.commit());
    }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(seats)

BOOST_AUTO_TEST_CASE(a_missing_input_repeats_then_coasts_then_a_bot_drives_until_the_player_returns) {
    constexpr Input held{.x = 40, .buttons = button::a};
    Seat seat;
    seat.offer(0, held);
    BOOST_CHECK(seat.commit().source == InputSource::player);
    for (int missed = 1; missed <= 70; ++missed) {
        const Seat::Decision decision = seat.commit();
        BOOST_CHECK(decision.source == (missed <= 60 ? InputSource::repeat : InputSource::bot));
        BOOST_CHECK(decision.input == (missed <= 8 ? held : Input{}));
    }
    seat.offer(71, held);
    BOOST_CHECK(seat.commit().source == InputSource::player);
    BOOST_TEST(seat.statistics().due_ticks == 72U);
    BOOST_TEST(seat.statistics().late_ticks == 70U);
    BOOST_TEST(seat.statistics().bot_ticks == 10U);
    BOOST_TEST(seat.statistics().takeovers == 1U);
}

BOOST_AUTO_TEST_CASE(ticks_without_a_player_are_neither_due_nor_late) {
    Seat seat;
    seat.offer(0, {});
    commit_ticks(seat, 100);  // The connection times out only long after the crash.
    seat.vacate();
    commit_ticks(seat, 100);
    seat.offer(200, {});
    commit_ticks(seat, 3);
    seat.count_silence();
    BOOST_TEST(seat.statistics().due_ticks == 4U);
    BOOST_TEST(seat.statistics().late_ticks == 2U);
}

BOOST_AUTO_TEST_CASE(inputs_from_long_ago_or_the_far_future_are_never_used) {
    Seat seat;
    commit_ticks(seat, late_tap_ticks_max + 1);
    for (const std::uint32_t tick : {0U, late_tap_ticks_max + 1 + prediction_ticks_max, 0xffff'ffffU}) {
        seat.offer(tick, {.x = 1, .buttons = button::item});
    }
    for (int tick = 0; tick < 200; ++tick) {
        const Seat::Decision decision = seat.commit();
        BOOST_REQUIRE(decision.source != InputSource::player && decision.input == Input{});
    }
}

BOOST_AUTO_TEST_CASE(a_late_tap_fires_in_the_next_row_and_only_there) {
    BOOST_TEST(rows_with_late_inputs("..x.......", 1, 5) == ".....x....");
    // Still held when it arrives, it needs no help.
    BOOST_TEST(rows_with_late_inputs("..xxxxxx..", 1, 5) == ".....xxx..");
    // The release was missed too, so the button has to come up first.
    BOOST_TEST(rows_with_late_inputs("xx.xxxxx..", 1, 5) == "xxxxx.xx..");
    BOOST_TEST(rows_with_late_inputs("..x.x.....", 1, 5) == ".....x.x..");
    // Held through a silence so long that the kart coasts.
    BOOST_TEST(rows_with_late_inputs("xxxxxxxxxxxxxx.", 1, 12) == "xxxxxxxxxxxxxx.");
}

BOOST_AUTO_TEST_CASE(the_rows_have_as_many_presses_as_the_player_made_whichever_came_late) {
    Random random{5};
    const auto draw = [&](int low, int high) {
        return static_cast<std::uint32_t>(random.between(low, high));
    };
    for (int trial = 0; trial < 2000; ++trial) {
        std::string held;
        while (held.size() < 30) {
            held.append(draw(1, 4), '.').append(draw(1, 6), 'x');
        }
        held.append(30, '.');
        const auto first_late = draw(0, 29);
        const auto arrival = first_late + draw(0, 6);
        BOOST_TEST_INFO(held << ", late from " << first_late << " to " << arrival);
        BOOST_REQUIRE_EQUAL(count_presses(rows_with_late_inputs(held, first_late, arrival)),
                            count_presses(held));
    }
}

BOOST_AUTO_TEST_SUITE_END()
