// Newcomers who take a bot's kart during a race.

#include <boost/test/unit_test.hpp>

#include "replay/ranking.hpp"
#include "tests/server/arrivals.hpp"

using namespace kartstep;
using namespace kartstep::test;

BOOST_AUTO_TEST_SUITE(takeovers)

BOOST_AUTO_TEST_CASE(a_newcomer_takes_a_bots_karts_if_the_room_allows_it_and_everyone_is_told) {
    for (const bool allowed : {false, true}) {
        RoomSpec rules = sprint_rules(5, 4, 400);
        rules.gather_time = 1s;
        rules.takeover = allowed;
        NetworkedRace race{rules, token_server()};
        SimulatedClient& starter = arrive(race.network, with_token("starter"));
        race.run_to_tick(150);
        SimulatedClient& late = arrive(race.network, with_token("late", "room", 2, "Bo"));
        BOOST_TEST(closed_for(late, CloseReason::room_full) == !allowed);
        if (!allowed) {
            continue;
        }
        // The fifth kart is no seat.
        BOOST_TEST(closed_for(arrive(race.network, with_token("later", "room", 2)), CloseReason::room_full));
        race.finish();
        BOOST_TEST((race.agrees(late) && race.agrees(starter)));
        BOOST_TEST(late.session.result()->karts == (Bytes{1, 2}));
        BOOST_TEST(starter.session.info().player(2).name == "Bo");

        const std::vector<Takeover> stored = read_replay(race.races().back().replay).replay->takeovers;
        BOOST_REQUIRE(stored.size() == 2);
        BOOST_CHECK(stored == race.result().takeovers);
        const std::uint32_t tick = stored[0].tick;
        BOOST_CHECK((stored[1] == Takeover{tick, 2, {"late", "Bo", {1, 2}}}));
        BOOST_TEST((tick > 150 && tick < 165));
        // The bot drives until the newcomer does, with no tick of coasting between.
        BOOST_TEST(race.rows_from(InputSource::bot, 1) - race.rows_from(InputSource::bot, 1, tick) == tick);
        BOOST_TEST(race.rows_from(InputSource::repeat, 1) == 0U);
        BOOST_TEST(race.late_rows(1, tick + 45) == 0U);
    }
}

BOOST_AUTO_TEST_CASE(a_kart_is_free_once_its_player_has_left_but_not_while_it_is_merely_away) {
    RoomSpec rules = sprint_rules(3, 3, 900);
    rules.takeover = true;
    NetworkedRace race{rules};
    arrive(race.network, {.room = "room"});
    SimulatedClient& lost = arrive(race.network, {.room = "room"});
    SimulatedClient& leaver = arrive(race.network, {.room = "room"});
    race.run_to_tick(10);
    lost.crash();
    race.network.run_for(16s);
    BOOST_TEST(closed_for(arrive(race.network, {.room = "room"}), CloseReason::room_full));
    leave(race.network, leaver);
    SimulatedClient& newcomer = arrive(race.network, {.room = "room"});
    BOOST_TEST(
        closed_for(arrive(race.network, {.ticket = place_of(leaver).ticket}), CloseReason::bad_seat_secret));
    race.finish();
    BOOST_TEST(newcomer.session.result()->karts == Bytes{2});
    const Verification checked =
        verify_replay(race.races().back().replay, [](const Digest&) { return Result{ring_track()}; });
    BOOST_TEST(std::ranges::count(objections_to(checked, 2), Objection::taken_over) == 1);
    BOOST_TEST(std::ranges::count(objections_to(checked, 1), Objection::taken_over) == 0);
}

BOOST_AUTO_TEST_CASE(a_quick_match_seats_a_newcomer_in_a_running_race_until_a_kart_has_finished) {
    RoomSpec rules = room_rules(setup_for(4), 4);
    rules.gather_time = 1s;
    rules.takeover = true;
    NetworkedRace race{sprint_rules(1, 1), with_quick_matches(rules)};
    SimulatedClient& idler = arrive(race.network, {});
    idler.drive = [](Instant now, ClientSession& session) {
        while (session.submit(now, std::array{Input{}})) {
        }
    };
    race.run_to_tick(100);
    BOOST_TEST(place_of(arrive(race.network, {})).room == place_of(idler).room);
    race.run_until(
        [&] { return std::ranges::count(race.live.back().events, EventKind::finish, &Event::kind) != 0; });
    BOOST_TEST(place_of(arrive(race.network, {})).room != place_of(idler).room);
}

BOOST_AUTO_TEST_SUITE_END()
