#include "server/host/pacer.hpp"

#include <boost/test/unit_test.hpp>

using namespace kartstep;
using namespace std::chrono_literals;

namespace {

struct PacedThread {
    /// Works for `seconds` on a load that would take `percent` of its time at a stride of 1. Returns how
    /// often the stride changed.
    int carry(int percent, int seconds) {
        int changes = 0;
        for (const Instant end = now + 1s * seconds; now < end; now += 1ms) {
            const int before = pacer.stride();
            pacer.note_work(now, now + 10us * std::min(percent / before, 100));
            changes += pacer.stride() != before ? 1 : 0;
        }
        return changes;
    }

    Instant now{1h};
    Pacer pacer{now, 3};
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(pacing, PacedThread)

BOOST_AUTO_TEST_CASE(the_stride_follows_the_load_up_and_down_without_flapping) {
    BOOST_TEST(carry(70, 10) == 0);
    BOOST_TEST(carry(80, 30) == 1);
    BOOST_TEST(pacer.stride() == 2);
    BOOST_TEST(carry(900, 30) == 1);
    BOOST_TEST(pacer.stride() == 3);
    BOOST_TEST(carry(60, 30) == 2);
    BOOST_TEST(pacer.stride() == 1);
}

BOOST_AUTO_TEST_CASE(clients_get_time_to_adjust_between_steps) {
    BOOST_TEST(carry(900, 1) == 1);
    BOOST_TEST(carry(900, 2) == 1);
}

BOOST_AUTO_TEST_CASE(one_stall_is_not_load) {
    pacer.note_work(now, now + 2s);
    now += 2s;
    BOOST_TEST(carry(10, 5) == 0);
    BOOST_TEST(pacer.stride() == 1);
}

BOOST_AUTO_TEST_CASE(a_limit_of_one_turns_it_off) {
    pacer = {now, 1};
    BOOST_TEST(carry(900, 10) == 0);
}

BOOST_AUTO_TEST_SUITE_END()
