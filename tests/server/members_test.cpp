// Who gets into a room, and how it opens and closes.

#include <boost/test/unit_test.hpp>

#include "tests/server/arrivals.hpp"
#include "tests/support/errors.hpp"

using namespace kartstep;
using namespace kartstep::test;

BOOST_AUTO_TEST_SUITE(members)

BOOST_AUTO_TEST_CASE(a_race_starts_with_the_chosen_vehicles_once_all_are_ready) {
    Setup setup = sprint_rules(4, 3).race.setup();
    setup.vehicles = {{.name = "plain"}, {.name = "red"}, {.name = "blue"}};
    NetworkedRace race{room_rules(setup, 3)};
    SimulatedClient& pair =
        arrive(race.network, {.room = "room", .seats = 2, .name = "pair", .vehicles = {"blue", "red"}});
    SimulatedClient& slow =
        arrive(race.network, {.room = "room", .name = "slow", .ready_automatically = false});

    const message::Lobby lobby = slow.session.lobby().value();
    BOOST_REQUIRE(lobby.members.size() == 2);
    BOOST_CHECK(lobby.members[0].vehicles == (Bytes{2, 1}) && lobby.members[0].ready &&
                !lobby.members[1].ready);
    BOOST_TEST(lobby.starts_in_ms.value() > 29'000U);
    BOOST_TEST(race.live.empty());

    race.network.after(1ms, [&] { slow.session.set_ready(race.network.now(), true); });
    race.network.run_for(1s);
    BOOST_TEST(race.live.size() == 1U);
    race.finish();
    const std::vector<Entrant>& karts = race.result().race.setup().karts;
    BOOST_CHECK(karts[0].vehicle == 2 && karts[1].vehicle == 1 && karts[2].vehicle == 0);
    BOOST_TEST(race.result().occasion.info.players[1].name == "pair");
    BOOST_CHECK(race.result().occasion.room == RoomKind::open);
    BOOST_TEST(race.late_rows(0) + race.late_rows(1) + race.late_rows(2) == 0U);
    BOOST_TEST(race.rows_from(InputSource::bot, 3) == 60U);
    BOOST_TEST((race.agrees(pair) && race.agrees(slow)));
}

BOOST_AUTO_TEST_CASE(a_choice_against_the_rules_changes_nothing_and_the_unready_start_in_the_end) {
    NetworkedRace race{sprint_rules(2, 1)};
    Puppet puppet{race, {.room = "room"}};
    puppet.say(message::Choose{.vehicles = {1}, .ready = true});
    puppet.say(message::Choose{.vehicles = {0, 0}, .ready = true});
    puppet.say(message::Choose{.race = 2, .ready = true});
    puppet.run_for(29s);
    BOOST_CHECK(race.status().phase == RoomPhase::lobby);
    BOOST_TEST(race.network.server().shard().statistics().bad_payloads == 2U);
    puppet.run_for(2s);
    BOOST_CHECK(race.status().phase == RoomPhase::loading);
    puppet.run_for(Limits{}.loading_time_max);
    BOOST_CHECK(race.status().phase == RoomPhase::racing);
}

BOOST_AUTO_TEST_CASE(bots_take_the_seats_of_those_who_do_not_come_in_time) {
    RoomSpec rules = sprint_rules(3, 3, 150);
    rules.gather_time = 5s;
    NetworkedRace race{rules};
    SimulatedClient& punctual = race.join(clean_link);
    race.network.run_for(5s);
    BOOST_TEST(race.live.empty());
    race.run_to_tick(1);
    BOOST_TEST(closed_for(arrive(race.network, {.room = "room"}), CloseReason::room_full));
    race.finish();
    BOOST_TEST(race.result().seats.size() == 1U);
    BOOST_TEST(race.rows_from(InputSource::bot, 1) == 150U);
    BOOST_TEST(race.agrees(punctual));
}

BOOST_AUTO_TEST_CASE(a_room_of_several_races_frees_seats_between_them) {
    RoomSpec rules = sprint_rules(2, 2);
    rules.races = 3;
    NetworkedRace race{rules};
    SimulatedClient& stayer = race.join(bad_link);
    SimulatedClient& leaver = race.join(clean_link);
    race.run_until([&] { return race.live.size() == 2 && race.tick() > 10; });
    race.network.after(1ms, [&] { leaver.session.leave(race.network.now()); });
    race.finish();
    BOOST_REQUIRE(race.races().size() == 3);
    for (std::size_t index = 0; index < 3; ++index) {
        const RaceRecord& record = *race.races()[index].record;
        BOOST_TEST(record.race.setup().seed == 1 + index);
        BOOST_TEST(record.occasion.info.race_id == "race-" + std::to_string(index + 1));
        BOOST_TEST(record.seats.size() == (index < 2 ? 2U : 1U));
    }
    BOOST_TEST(race.agrees(stayer));
    BOOST_TEST(closed_for(stayer, CloseReason::done));
}

BOOST_AUTO_TEST_CASE(a_seat_secret_retakes_the_seat_while_the_old_connection_looks_alive) {
    NetworkedRace race{sprint_rules(2, 1, 400)};
    SimulatedClient& first = race.join(clean_link);
    race.run_to_tick(150);
    SeatTicket ticket = place_of(first).ticket.value();
    first.paused_until = race.network.now() + 6s;
    race.run_to_tick(230);

    ticket.secret[15] ^= 1;
    BOOST_TEST(closed_for(arrive(race.network, {.ticket = ticket}), CloseReason::bad_seat_secret));
    ticket.secret[15] ^= 1;
    BOOST_TEST(race.status().members[0].connected);
    SimulatedClient& second = race.network.add_client(clean_link, {.ticket = ticket});
    race.finish();
    BOOST_TEST(closed_for(first, CloseReason::replaced));
    BOOST_TEST(place_of(second).id == place_of(first).id);
    BOOST_TEST(race.result().seats[0].takeovers == 1U);
    BOOST_TEST(race.late_rows(0, 320) == 0U);
    BOOST_TEST(race.result().seats[0].late_ticks < 10U);
    BOOST_TEST(race.agrees(second));
}

BOOST_AUTO_TEST_CASE(tokens_that_differ_only_in_their_serials_seat_two_players) {
    NetworkedRace race{sprint_rules(3, 3, 300), token_server()};
    arrive(race.network, with_token("", "room", 1, "Guest", 1));
    arrive(race.network, with_token("", "room", 1, "Guest", 2));
    BOOST_TEST(race.status().free_seats == 1U);
}

BOOST_AUTO_TEST_CASE(a_token_holds_one_place_and_a_kick_ends_it) {
    NetworkedRace race{sprint_rules(3, 3, 300), token_server()};
    SimulatedClient& replaced = arrive(race.network, with_token("ada"));
    SimulatedClient& ada = arrive(race.network, with_token("ada"));
    BOOST_TEST(closed_for(replaced, CloseReason::replaced));
    SimulatedClient& copy = arrive(race.network, with_token("", "room", 1, "Guest"));
    SimulatedClient& nameless = arrive(race.network, with_token("", "room", 1, "Guest"));
    BOOST_TEST(closed_for(copy, CloseReason::replaced));
    BOOST_TEST(race.status().free_seats == 1U);
    SimulatedClient& bob = arrive(race.network, with_token("bob"));

    ClientSettings thief = with_token("eve");
    thief.ticket = place_of(bob).ticket;
    BOOST_TEST(closed_for(arrive(race.network, thief), CloseReason::bad_seat_secret));

    Shard& shard = race.network.server().shard();
    BOOST_TEST(!shard.kick(race.network.now(), "room", 99));
    BOOST_TEST(shard.kick(race.network.now(), "room", place_of(ada).id));
    BOOST_TEST(shard.kick(race.network.now(), "room", place_of(nameless).id));
    for (const ClientSettings& again : {with_token("ada"), with_token("ada", "room", 0, "Someone else"),
                                        with_token("", "room", 1, "Guest")}) {
        BOOST_TEST(closed_for(arrive(race.network, again), CloseReason::kicked));
    }
    race.finish();
    BOOST_TEST(closed_for(ada, CloseReason::kicked));
    BOOST_TEST(race.agrees(bob));
    BOOST_CHECK(race.result().occasion.room == RoomKind::token);
    BOOST_CHECK(race.result().occasion.info.players[0] == (Player{"ada", "Ada", {1, 2}}));
}

BOOST_AUTO_TEST_CASE(a_kick_ends_a_seat_secret) {
    NetworkedRace race{sprint_rules(2, 1, 300)};
    SimulatedClient& client = race.join(clean_link);
    race.run_to_tick(10);
    BOOST_TEST(race.network.server().shard().kick(race.network.now(), "room", place_of(client).id));
    BOOST_TEST(closed_for(arrive(race.network, {.ticket = place_of(client).ticket}), CloseReason::kicked));
}

BOOST_AUTO_TEST_CASE(a_token_for_quick_matches_opens_no_other_room_nor_one_that_kicked_it) {
    NetworkedRace race{sprint_rules(3, 3), with_quick_matches(sprint_rules(3, 3), token_server())};
    ClientSettings intruder = with_token("eve", "");
    intruder.ticket = SeatTicket{bare_server().gate.key.public_key(), "room", {}};
    BOOST_TEST(closed_for(arrive(race.network, intruder), CloseReason::no_such_room));

    const Membership ada = place_of(arrive(race.network, with_token("ada", "")));
    const Membership eve = place_of(arrive(race.network, with_token("eve", "")));
    BOOST_TEST(eve.room == ada.room);
    BOOST_TEST(race.network.server().shard().kick(race.network.now(), eve.room, eve.id));
    BOOST_TEST(place_of(arrive(race.network, with_token("eve", ""))).room != ada.room);
}

BOOST_AUTO_TEST_CASE(joining_and_leaving_leads_back_to_one_quick_match_until_it_is_over) {
    for (const std::string player : {"ada", ""}) {
        RaceCollector collector;
        NetworkSimulation network{with_quick_matches(sprint_rules(2, 1, 450), token_server()), collector, 1};
        const ShardStatistics& statistics = network.server().shard().statistics();
        // Every token with an id is that player's. Without one, only a copy is.
        std::uint64_t serial = 0;
        const auto token = [&] { return with_token(player, "", 1, "Ada", player.empty() ? 0 : ++serial); };
        for (int count = 0; count < 4; ++count) {
            leave(network, arrive(network, token()));
        }
        BOOST_TEST(statistics.rooms_opened == 1U);
        BOOST_TEST(statistics.rejoins == 3U);

        // It need not wait for the finished room to close.
        arrive(network, token()).crash();
        network.run_for(8s);
        BOOST_REQUIRE(statistics.races_finished == 1U && statistics.rooms == 1U);
        BOOST_TEST(place_of(arrive(network, token())).room == "quick-2");
        BOOST_TEST(place_of(arrive(network, with_token("", "", 1, "Ada", 99))).room == "quick-3");
    }
}

BOOST_AUTO_TEST_CASE(a_player_enters_a_second_quick_match_only_after_leaving_the_first_lobby) {
    RaceCollector collector;
    NetworkSimulation network{with_quick_matches(sprint_rules(3, 3), token_server()), collector, 1};
    SimulatedClient& ada = arrive(network, with_token("ada", "", 2));
    ClientSettings second = with_token("ada", "");
    second.room = place_of(arrive(network, with_token("bob", "", 2))).room;
    BOOST_TEST(second.room != place_of(ada).room);
    BOOST_TEST(closed_for(arrive(network, second), CloseReason::already_seated));
    leave(network, ada);
    BOOST_TEST(place_of(arrive(network, second)).room == second.room);
}

BOOST_AUTO_TEST_CASE(a_player_who_has_finished_need_not_wait_for_the_others) {
    RaceCollector collector;
    NetworkSimulation network{with_quick_matches(room_rules(setup_for(2, 1), 2), token_server()), collector,
                              1};
    SimulatedClient& ada = arrive(network, with_token("ada", ""));
    arrive(network, with_token("bob", "")).drive = [](Instant now, ClientSession& session) {
        while (session.wants_input(now)) {
            session.submit(now, std::array{Input{}});
        }
    };
    network.run_for(22s);
    BOOST_REQUIRE(ada.session.predictor()->confirmed().karts[0].progress.finished);
    leave(network, ada);
    BOOST_TEST(place_of(arrive(network, with_token("ada", ""))).room != place_of(ada).room);
    BOOST_TEST(network.server().shard().statistics().races_running == 1U);
}

BOOST_AUTO_TEST_CASE(an_expired_token_gets_only_the_seat_whose_secret_comes_with_it) {
    NetworkedRace race{sprint_rules(2, 1, 600), token_server()};
    const auto brief = [](std::string player, std::optional<SeatTicket> ticket = {}) {
        const Token token{.server = bare_server().gate.key.public_key(),
                          .room = "room",
                          .player = std::move(player),
                          .expires = NetworkSimulation::first_date + 2s};
        return ClientSettings{.token = must(mint_token(token, test_token_key)), .ticket = std::move(ticket)};
    };
    SimulatedClient& first = arrive(race.network, brief("ada"));
    race.run_to_tick(120);
    first.crash();
    const SeatTicket ticket = place_of(first).ticket.value();
    SeatTicket guessed = ticket;
    guessed.secret[0] ^= 1;
    BOOST_TEST(closed_for(arrive(race.network, brief("ada")), CloseReason::token_expired));
    BOOST_TEST(closed_for(arrive(race.network, brief("ada", guessed)), CloseReason::bad_seat_secret));
    BOOST_TEST(closed_for(arrive(race.network, brief("eve", ticket)), CloseReason::bad_seat_secret));
    SimulatedClient& second = arrive(race.network, brief("ada", ticket));
    race.finish();
    BOOST_TEST(place_of(second).id == place_of(first).id);
    BOOST_TEST(race.agrees(second));
}

BOOST_AUTO_TEST_CASE(the_workload_counts_seats_that_may_be_taken_and_ends_with_its_room) {
    RoomSpec rules = sprint_rules(4, 3);
    rules.gather_time = 3s;
    NetworkedRace race{rules};
    const Workload& workload = race.network.server().shard().workload();
    BOOST_CHECK(workload.karts == 4 && workload.clients == 3);
    arrive(race.network, {.room = "room"});
    arrive(race.network, {.room = "room", .seats = 0});
    BOOST_TEST(workload.clients == 4);
    race.run_to_tick(1);
    BOOST_CHECK(workload.karts == 4 && workload.clients == 2);
    race.finish();
    BOOST_CHECK(workload.karts == 0 && workload.clients == 0);
}

BOOST_AUTO_TEST_CASE(quick_matches_fill_the_oldest_room_that_fits_until_the_last_race) {
    ServerSettings settings = with_quick_matches(sprint_rules(3, 3));
    settings.shard.limits.races_max = 2;
    RaceCollector collector;
    NetworkSimulation network{settings, collector, 1};
    const Shard& shard = network.server().shard();

    // A room that is left before its race uses up none.
    SimulatedClient& impatient = arrive(network, {});
    network.after(1ms, [&] { impatient.session.leave(network.now()); });
    network.run_for(1s);
    BOOST_TEST(shard.statistics().rooms == 0U);

    std::vector<std::string> rooms;
    for (const std::uint8_t seats : Bytes{2, 2, 1, 1}) {
        BOOST_TEST(shard.is_gathering() == !rooms.empty());
        rooms.push_back(place_of(arrive(network, {.seats = seats})).room);
    }
    BOOST_CHECK(rooms[0] != rooms[1] && rooms[2] == rooms[0] && rooms[3] == rooms[1]);
    BOOST_TEST(closed_for(arrive(network, {}), CloseReason::server_full));
    BOOST_TEST(!shard.done());
    network.run();
    BOOST_REQUIRE(collector.races().size() == 2);
    BOOST_TEST(collector.races()[1].record->race.setup().seed ==
               collector.races()[0].record->race.setup().seed + 1);
    BOOST_TEST(shard.done());
    BOOST_TEST(shard.statistics().players == 0U);
}

BOOST_AUTO_TEST_CASE(each_refusal_has_its_reason) {
    RoomSpec rules = sprint_rules(4, 3);
    rules.spectators_max = 1;
    ServerSettings settings = bare_server();
    settings.shard.limits.connections_max = 2;
    NetworkedRace race{rules, settings};
    const auto is_refused = [&](const message::Join& join, CloseReason reason) {
        return Puppet{race, join}.closed_for(reason);
    };
    BOOST_TEST(is_refused({.seats = 5, .room = "room"}, CloseReason::bad_message));
    BOOST_TEST(is_refused({.name = std::string(33, 'x'), .room = "room"}, CloseReason::bad_message));
    BOOST_TEST(is_refused({.room = "room", .data = Bytes(129)}, CloseReason::bad_message));
    BOOST_TEST(is_refused({.room = "../room"}, CloseReason::no_such_room));
    BOOST_TEST(is_refused({.room = "other"}, CloseReason::no_such_room));
    BOOST_TEST(is_refused({}, CloseReason::no_such_room));
    BOOST_TEST(is_refused({.room = "room", .seat_secret = Bytes(3)}, CloseReason::bad_seat_secret));
    BOOST_TEST(is_refused({.seats = 4, .room = "room"}, CloseReason::room_full));
    arrive(race.network, {.room = "room", .seats = 0});
    BOOST_TEST(is_refused({.seats = 0, .room = "room"}, CloseReason::room_full));
    arrive(race.network, {.room = "room"});
    BOOST_TEST(is_refused({.room = "room"}, CloseReason::server_full));
    BOOST_TEST(race.status().members.size() == 2U);
}

BOOST_AUTO_TEST_CASE(a_room_is_created_only_within_the_limits) {
    ServerSettings settings = bare_server();
    settings.shard.limits.rooms_max = 2;
    NetworkedRace race{sprint_rules(2, 1), settings};
    const auto refusal = [&](const std::function<void(RoomSpec&)>& change) {
        RoomSpec rules = sprint_rules(2, 1);
        change(rules);
        const std::optional<RoomRefusal> refused = race.network.create_room(rules);
        return refused ? refused->message : "none";
    };
    BOOST_TEST(refusal([](RoomSpec&) {}) == "room 'room' exists already");
    BOOST_TEST(refusal([](RoomSpec& rules) { rules.id = "a b"; }).starts_with("a room's id must be"));
    BOOST_TEST(refusal([](RoomSpec& rules) { rules.seats = 3; }) ==
               "a room of 2 karts must have 1 to 2 seats, not 3");
    BOOST_TEST(refusal([](RoomSpec& rules) { rules.spectators_max = 65; }) ==
               "a room may have at most 64 spectators, not 65");
    BOOST_TEST(refusal([](RoomSpec& rules) { rules.spectator_delay = 121s; }) ==
               "the spectators' delay must be from 0 to 120000 ms, not 121000");
    BOOST_TEST(refusal([](RoomSpec& rules) { rules.id = "second"; }) == "none");
    BOOST_TEST(refusal([](RoomSpec& rules) { rules.id = "third"; }) ==
               "the server has all of its 2 rooms open");
    BOOST_TEST(race.network.server().shard().close_room(race.network.now(), "second"));
    BOOST_TEST(refusal([](RoomSpec& rules) { rules.id = "third"; }) == "none");

    RoomObserver nobody;
    BOOST_TEST(
        refuses([&] { Server{with_quick_matches(sprint_rules(2, 0)), nobody, SecretRandom::seeded(1)}; },
                "1 to 2 seats"));
}

BOOST_AUTO_TEST_CASE(shards_share_their_limits_and_name_only_rooms_that_are_theirs) {
    const Limits limits{.rooms_max = 4};
    Budgets budgets{limits};
    RoomObserver nobody;
    std::deque<Shard> shards;
    for (std::size_t index = 0; index < 3; ++index) {
        Shard& shard = shards.emplace_back(
            ShardSettings{.quick_match = sprint_rules(2, 1), .limits = limits, .index = index, .count = 3},
            budgets, nobody, SecretRandom::seeded(index));
        for (const std::uint64_t serial : {1U, 2U}) {
            shard.admit({}, {.applicant = {.request = encode(Message{message::Join{}}),
                                           .physics = {1, physics_version_latest}},
                             .terms = {.id = connection_id(index, serial)}});
        }
        BOOST_TEST(shard.statistics().rooms == (index < 2 ? 2U : 0U));
        for (const RoomStatus& room : shard.room_statuses()) {
            BOOST_TEST(shard_of_room(room.id, 3) == index);
        }
    }
    shards.clear();
    BOOST_TEST(budgets.rooms.taken() + budgets.connections.taken() + budgets.races.taken() == 0U);
}

BOOST_AUTO_TEST_CASE(a_client_enters_only_rooms_whose_physics_it_has) {
    RoomSpec rules = sprint_rules(4, 4);
    Setup setup = rules.race.setup();
    setup.physics_version = 1;
    rules.race = must(Race::create(setup, rules.race.shared_track()));
    for (const std::string room : {"room", ""}) {
        NetworkedRace race{rules, with_quick_matches(rules)};
        {
            Puppet newer{race, {.room = room}, {2, 3}};
            const Close close = newer.closed().value();
            BOOST_CHECK(close.reason == CloseReason::physics_mismatch);
            BOOST_TEST(close.text ==
                       "the room uses physics version 1 and the client has 2 to 3: update the server");
            // No quick match was opened for it.
            BOOST_TEST(race.network.server().shard().statistics().rooms_opened == 1U);
        }
        for (const VersionRange physics : {VersionRange{1, 1}, VersionRange{1, 9}}) {
            Puppet client{race, {.room = room}, physics};
            BOOST_TEST(client.heard<message::Welcome>().size() == 1U);
        }
    }
}

BOOST_AUTO_TEST_CASE(room_ids_spread_evenly_over_shards) {
    std::array<int, 8> rooms{};
    for (int number = 0; number < 8000; ++number) {
        ++rooms.at(shard_of_room("match-" + std::to_string(number), rooms.size()));
    }
    BOOST_TEST(std::ranges::min(rooms) > 850);
}

BOOST_AUTO_TEST_CASE(a_room_that_no_player_joins_goes_away) {
    NetworkedRace race{sprint_rules(2, 1)};
    SimulatedClient& spectator = race.join(clean_link, {.seats = 0});
    race.network.run_for(59s);
    BOOST_TEST(race.network.server().shard().statistics().rooms == 1U);
    race.network.run_for(2s);
    BOOST_TEST(race.network.server().shard().statistics().rooms == 0U);
    BOOST_TEST(closed_for(spectator, CloseReason::room_closed));
}

BOOST_AUTO_TEST_CASE(a_race_that_everybody_has_left_is_stopped_and_its_ticks_are_not_late) {
    RoomSpec rules = sprint_rules(2, 1, 3000);
    rules.idle_time = 5s;
    NetworkedRace race{rules};
    SimulatedClient& client = race.join(clean_link);
    race.run_to_tick(30);
    client.crash();
    race.finish();
    BOOST_TEST(race.result().stop_reason == "everybody left");
    // 15 s of silence and 5 s of waiting.
    BOOST_TEST((race.tick() >= 30 + 600 && race.tick() <= 30 + 620));
    const ShardStatistics& statistics = race.network.server().shard().statistics();
    BOOST_TEST(statistics.inputs_due == race.rows_from(InputSource::player, 0));
    BOOST_TEST(statistics.inputs_late == 0U);
    BOOST_TEST(statistics.races_stopped == 1U);
}

BOOST_AUTO_TEST_CASE(draining_finishes_running_races_and_starts_no_others) {
    RoomSpec rules = sprint_rules(2, 1, 300);
    rules.races = 0;
    NetworkedRace race{rules, with_quick_matches(sprint_rules(2, 2))};
    SimulatedClient& racer = race.join(clean_link);
    SimulatedClient& waiter = race.network.add_client(clean_link);
    race.run_to_tick(10);
    race.network.server().shard().drain(race.network.now());
    racer.crash();
    BOOST_TEST(closed_for(arrive(race.network, {}), CloseReason::draining));
    BOOST_TEST(closed_for(waiter, CloseReason::draining));
    rules.id = "late";
    BOOST_CHECK(race.network.create_room(rules).value().reason == RoomRefusal::Reason::draining);
    SimulatedClient& returned = arrive(race.network, {.ticket = place_of(racer).ticket});
    BOOST_TEST(!race.network.server().done());
    race.finish();
    BOOST_TEST(race.races().size() == 1U);
    BOOST_TEST(race.agrees(returned));
    BOOST_TEST(race.network.server().done());
}

BOOST_AUTO_TEST_CASE(shutting_down_tells_the_clients_and_keeps_the_replay) {
    NetworkedRace race{2, 1};
    SimulatedClient& client = race.join(clean_link);
    race.run_to_tick(100);
    race.network.server().shard().shut_down(race.network.now());
    race.finish();
    BOOST_TEST(race.result().stop_reason == "the server shut down");
    BOOST_TEST(closed_for(client, CloseReason::shutting_down));
}

BOOST_AUTO_TEST_CASE(a_client_that_changes_its_mind_too_often_floods_nobody) {
    NetworkedRace race{sprint_rules(3, 3)};
    SimulatedClient& bystander = arrive(race.network, {.room = "room"});
    int lobbies = 0;
    bystander.on_notice = [&](const Notice& notice) {
        lobbies += std::holds_alternative<notice::LobbyChanged>(notice) ? 1 : 0;
    };
    Puppet puppet{race, {.room = "room"}};
    for (int step = 0; step < 100 && !puppet.closed_for(CloseReason::rate_limited); ++step) {
        puppet.say(message::Choose{.ready = true});
        puppet.say(message::Choose{.ready = false});
        puppet.run_for(10ms);
    }
    race.network.run_for(1s);
    BOOST_TEST(puppet.closed_for(CloseReason::rate_limited));
    BOOST_TEST((lobbies >= 2 && lobbies <= 14));
    BOOST_TEST(bystander.session.lobby().value().members.size() == 1U);
}

BOOST_AUTO_TEST_CASE(an_unknown_message_is_skipped_and_a_malformed_or_long_one_is_the_last) {
    NetworkedRace race{sprint_rules(3, 3)};
    const Bytes longest(game_message_bytes_max, 1);
    const Bytes too_long(game_message_bytes_max + 1, 1);
    for (const Bytes& last : {Bytes(20, 0xff), encode(Message{message::Game{too_long}})}) {
        Puppet puppet{race, {.room = "room"}};
        puppet.say(message::Unknown{});
        puppet.say(message::Game{longest});
        puppet.run_for(100ms);
        BOOST_CHECK(std::ranges::equal(puppet.heard<message::Game>().at(0).data, longest));
        puppet.say_bytes(last);
        puppet.run_for(100ms);
        BOOST_TEST(puppet.closed_for(CloseReason::bad_message));
    }
}

BOOST_AUTO_TEST_SUITE_END()
