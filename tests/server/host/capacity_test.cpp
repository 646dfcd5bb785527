#include "server/host/capacity.hpp"

#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <deque>

using namespace kartstep;
using namespace std::chrono_literals;

namespace {

/// A thread with rooms of eight players, at a stride of 3.
struct LoadedThread {
    /// `room_cost` is what a racing room takes of each second.
    explicit LoadedThread(Duration room_cost) : cost{room_cost} {}

    /// Asks for `asked` more rooms every 16 ms, as `loadtest` does for one. Each races 1 s after it opens.
    void run_for(Duration duration, int asked) {
        for (const Instant end = now + duration; now < end; now += 16ms) {
            for (int count = 0; count < asked && !capacity.is_full(); ++count) {
                starts.push_back(now + 1s);
                plan();
            }
            const auto racing = std::ranges::count_if(starts, [&](Instant start) { return start <= now; });
            const Duration needed = 20us + cost * racing * 16 / 1000;
            const Duration worked = std::min<Duration>(needed * slowdown, 16ms);
            // An overloaded thread does only the part of its work that fits.
            room_time += racing * 16ms * worked.count() / (needed * slowdown).count();
            totals.processor_time += worked / slowdown;
            totals.kart_ticks = static_cast<std::uint64_t>(8 * room_time / tick_period);
            totals.datagrams_sent = totals.kart_ticks / 3;
            capacity.note_work(now, now + worked, totals);
            plan();
        }
    }

    void stall(Duration duration) {
        capacity.note_work(now, now + duration, totals);
        now += duration;
        plan();
    }

    void plan() {
        const bool was_full = capacity.is_full();
        capacity.plan_for({.karts = 8 * rooms(), .clients = 8 * rooms()});
        changes += capacity.is_full() != was_full ? 1 : 0;
    }

    [[nodiscard]] std::int64_t rooms() const { return std::ssize(starts); }
    [[nodiscard]] std::int64_t true_percent() const { return 100 * cost * rooms() / 1s; }

    Duration cost;
    int slowdown = 1;  ///< By neighbours that share its processor.
    Instant now{1h};
    Capacity capacity{now, 3};
    Capacity::Totals totals;
    Duration room_time{};
    std::deque<Instant> starts;
    int changes = 0;
};

/// 400 rooms took 73% of a core.
constexpr Duration measured_room_cost = 1825us;

}  // namespace

BOOST_AUTO_TEST_SUITE(capacity)

BOOST_AUTO_TEST_CASE(slow_and_fast_machines_fill_up_to_their_own_limit_though_load_comes_late) {
    for (const Duration cost : {900us, measured_room_cost, 3000us, 6000us}) {
        LoadedThread thread{cost};
        thread.run_for(30s, 1);
        BOOST_TEST_CONTEXT(cost.count() << " us a room") {
            BOOST_TEST(thread.true_percent() >= 77);
            BOOST_TEST(thread.true_percent() <= 82);
            BOOST_TEST(thread.changes == 1);
        }
    }
}

BOOST_AUTO_TEST_CASE(rooms_that_all_come_before_any_races_are_counted_at_the_reference_cost) {
    LoadedThread thread{measured_room_cost};
    thread.run_for(16ms, 1000);
    BOOST_TEST(thread.rooms() > 400);
    BOOST_TEST(thread.true_percent() <= 80);
}

BOOST_AUTO_TEST_CASE(what_was_measured_is_remembered_through_a_quiet_time) {
    LoadedThread thread{6000us};
    thread.run_for(5s, 1);
    thread.starts.clear();
    thread.run_for(60s, 0);
    thread.run_for(16ms, 1000);
    BOOST_TEST(thread.true_percent() >= 77);
    BOOST_TEST(thread.true_percent() <= 82);
}

BOOST_AUTO_TEST_CASE(stalls_and_neighbours_do_not_fill_a_thread_that_has_little_to_do) {
    LoadedThread thread{measured_room_cost};
    thread.run_for(16ms, 10);
    thread.slowdown = 50;
    for (int count = 0; count < 20; ++count) {
        thread.run_for(100ms, 0);
        thread.stall(2s);
    }
    BOOST_TEST(thread.changes == 0);
    BOOST_TEST(thread.capacity.load_percent() <= 2);
}

BOOST_AUTO_TEST_CASE(a_busy_thread_shrugs_off_a_stall_but_not_a_neighbour_who_stays) {
    LoadedThread thread{measured_room_cost};
    thread.run_for(16ms, 300);
    thread.run_for(3s, 0);
    for (const Duration stall : {150ms, 400ms, 5000ms}) {
        thread.stall(stall);
        thread.run_for(2s, 0);
    }
    BOOST_TEST(thread.changes == 0);
    thread.slowdown = 2;
    thread.run_for(2s, 0);
    BOOST_TEST(thread.capacity.is_full());
    thread.slowdown = 1;
    thread.run_for(2s, 0);
    BOOST_TEST(!thread.capacity.is_full());
}

BOOST_AUTO_TEST_CASE(a_full_thread_opens_again_only_once_a_tenth_of_its_rooms_have_gone) {
    LoadedThread thread{measured_room_cost};
    thread.run_for(10s, 1);
    thread.starts.resize(thread.starts.size() * 95 / 100);
    thread.run_for(2s, 0);
    BOOST_TEST(thread.capacity.is_full());
    thread.starts.resize(thread.starts.size() * 90 / 100);
    thread.plan();
    BOOST_TEST(!thread.capacity.is_full());
}

BOOST_AUTO_TEST_CASE(clients_that_no_stride_thins_count_in_full) {
    const auto load = [](std::uint8_t stride_limit, const Workload& workload) {
        Capacity unmeasured{{}, stride_limit};
        unmeasured.plan_for(workload);
        return unmeasured.load_percent();
    };
    BOOST_TEST(load(3, {.clients = 3000}) > 0);
    BOOST_TEST(load(1, {.clients = 1000}) == load(3, {.clients = 3000}));
    BOOST_TEST(load(3, {.strict_clients = 1000}) == load(3, {.clients = 3000}));
}

BOOST_AUTO_TEST_SUITE_END()
