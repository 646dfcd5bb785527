#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "tests/client/c/udp_room.hpp"

using namespace kartstep;
using namespace kartstep::test;

BOOST_AUTO_TEST_SUITE(network_thread)

BOOST_AUTO_TEST_CASE(it_is_refused_with_the_callers_transport) {
    const auto options =
        sized<kartstep_online_options>({.flags = KARTSTEP_ONLINE_THREAD | KARTSTEP_ONLINE_OWN_TRANSPORT});
    kartstep_session* session = nullptr;
    BOOST_TEST(fails(kartstep_session_open_online(&options, &session), KARTSTEP_ERROR_ARGUMENT, "THREAD"));
}

BOOST_AUTO_TEST_CASE(a_bot_races_without_an_update_and_the_first_update_tells_all) {
    UdpRoom room;
    const Session session = room.join();
    session.hand_to_bot();
    room.serve_inputs(30);
    BOOST_TEST(std::ranges::any_of(room.live.rows, [](const Row& row) {
        return row.sources[0] == InputSource::player && row.inputs[0].held(button::a);
    }));
    BOOST_TEST(session.state().phase == KARTSTEP_PHASE_CONNECTING);
    BOOST_TEST(session.events().empty());

    session.update(0);
    BOOST_TEST(session.state().phase == KARTSTEP_PHASE_RACING);
    BOOST_TEST(session.connection().room == std::string{"room"});
    const std::vector<Session::Polled> events = session.events();
    BOOST_TEST(events.at(0).kind == KARTSTEP_EVENT_JOINED);
    BOOST_TEST(std::ranges::count(events, KARTSTEP_EVENT_RACE_LOADED, &kartstep_event::kind) == 1);
}

BOOST_AUTO_TEST_CASE(what_is_read_between_two_updates_is_one_moment) {
    UdpRoom room;
    const Session session = room.join();
    session.hand_to_bot();
    room.update_until(session, [](const kartstep_state& state) { return state.confirmed_tick > 20; });
    const kartstep_state before = session.state();
    const kartstep_kart kart = session.kart();
    const Real3 position = session.position(0, KARTSTEP_POSE_LATEST);
    const std::uint64_t inputs_due = session.network().inputs_due;
    BOOST_TEST(before.hash == room.live.hashes.at(before.confirmed_tick - 1));

    bool has_changed = false;
    room.serve_until([&, end = room.inputs_in_time() + 30] {
        has_changed = has_changed || session.state().hash != before.hash ||
                      session.state().tick != before.tick || session.kart().distance != kart.distance ||
                      session.position(0, KARTSTEP_POSE_LATEST) != position ||
                      session.network().inputs_due != inputs_due;
        return room.inputs_in_time() >= end;
    });
    BOOST_TEST(!has_changed);
    BOOST_TEST(kart.name == std::string{"Ann"});
    session.update(0);
    BOOST_TEST(session.state().tick > before.tick);
}

BOOST_AUTO_TEST_CASE(a_tap_within_a_slow_frame_reaches_the_server) {
    UdpRoom room;
    const Session session = room.join();
    room.serve_inputs(5);
    // A busy machine may make any one tap too late to count.
    const auto has_tap = [&] {
        return std::ranges::any_of(room.live.rows,
                                   [](const Row& row) { return row.inputs[0].held(button::r); });
    };
    for (int tap = 0; tap < 10 && !has_tap(); ++tap) {
        session.press(KARTSTEP_BUTTON_DRIFT);
        session.press(0);
        room.serve_inputs(15);
    }
    BOOST_TEST(has_tap());
}

BOOST_AUTO_TEST_CASE(requests_made_while_it_works_lose_no_event) {
    UdpRoom room;
    const Session session = room.join(KARTSTEP_ONLINE_THREAD | KARTSTEP_ONLINE_READY_MANUALLY);
    room.update_until(session,
                      [](const kartstep_state& state) { return state.phase == KARTSTEP_PHASE_LOBBY; });
    room.serve_for(50ms);
    ok(kartstep_session_set_ready(session.get(), 1));
    ok(kartstep_session_impair(session.get(), 0.02F, 0.01F, 0.05F));
    const std::string sent = "abcdefghijklmnopqrst";
    std::string echoed;
    const auto update = [&] {
        session.update(0);
        for (const Session::Polled& event : session.events()) {
            echoed += event.kind == KARTSTEP_EVENT_MESSAGE ? event.text : "";
        }
        return echoed.size() == sent.size();
    };
    for (const char letter : sent) {
        room.serve_for(40ms);
        ok(kartstep_session_send_message(session.get(), &letter, 1));
        session.press(KARTSTEP_BUTTON_ACCELERATE, 1);
        update();
    }
    room.serve_until(update);
    BOOST_TEST(echoed == sent);

    room.serve_inputs(10);
    ok(kartstep_session_leave(session.get()));
    BOOST_TEST(session.state().phase == KARTSTEP_PHASE_CLOSED);
    BOOST_TEST(session.connection().close_reason == std::string{"done"});
    BOOST_TEST(session.kart().seat == 0);
}

BOOST_AUTO_TEST_CASE(a_strict_room_still_waits_for_the_caller) {
    UdpRoom room{1, true};
    const Session session = room.join();
    room.update_until(session, [](const kartstep_state& state) { return state.confirmed_tick > 20; });
    const std::ptrdiff_t before = room.inputs_in_time();
    room.serve_for(300ms);
    // The last update's input may have been on its way.
    BOOST_TEST(room.inputs_in_time() <= before + 1);
}

// A measurement, for a quiet machine: --run_test=network_thread/ten_updates_a_second --log_level=message
BOOST_AUTO_TEST_CASE(ten_updates_a_second, *boost::unit_test::disabled()) {
    UdpRoom room{2};
    const Session with = room.join();
    const Session without = room.join(0);
    with.hand_to_bot();
    without.hand_to_bot();
    while (with.state().time < 30) {
        room.serve_for(100ms);
        with.update(0);
        without.update(0);
        BOOST_REQUIRE(with.state().phase != KARTSTEP_PHASE_CLOSED);
    }
    const kartstep_network threaded = with.network();
    const kartstep_network plain = without.network();
    BOOST_TEST_MESSAGE("inputs late: " << threaded.inputs_late << " of " << threaded.inputs_due
                                       << " with the thread, and " << plain.inputs_late << " of "
                                       << plain.inputs_due << " without");
    BOOST_TEST(threaded.inputs_late * 100 < threaded.inputs_due);
    BOOST_TEST(plain.inputs_late * 100 > plain.inputs_due);
}

BOOST_AUTO_TEST_SUITE_END()
