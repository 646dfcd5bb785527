#include <boost/test/unit_test.hpp>

#include "content/vehicles.hpp"
#include "tests/support/network.hpp"

using namespace kartstep;
using namespace kartstep::test;

namespace {

RoomSpec rules_with_a_choice(std::size_t seats) {
    Setup setup = setup_for(4);
    setup.time_limit_ticks = 90;
    setup.vehicles = {*builtin_vehicle("dkr/diddy"), *builtin_vehicle("grip/tux"),
                      *builtin_vehicle("momentum/runner")};
    return room_rules(setup, seats);
}

/// Keeps a client's notices of one kind from now on.
template <class Kind>
std::shared_ptr<std::vector<Kind>> collect(SimulatedClient& client) {
    auto notices = std::make_shared<std::vector<Kind>>();
    client.on_notice = [notices](const Notice& notice) {
        if (const auto* const wanted = std::get_if<Kind>(&notice)) {
            notices->push_back(*wanted);
        }
    };
    return notices;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(session)

BOOST_AUTO_TEST_CASE(a_race_waits_for_a_player_who_chooses_and_then_is_ready) {
    NetworkedRace race{rules_with_a_choice(3)};
    const SimulatedClient& pair =
        race.join(bad_link, {.seats = 2, .name = "pair", .vehicles = {"grip/tux", "dkr/diddy"}});
    SimulatedClient& slow = race.join(bad_link, {.name = "slow", .ready_automatically = false});
    BOOST_CHECK(slow.session.phase() == SessionPhase::connecting);
    BOOST_CHECK(slow.session.choose_vehicles(race.network.now(), {"grip/tux"}));
    race.network.run_for(10s);
    BOOST_REQUIRE(slow.session.phase() == SessionPhase::lobby);
    BOOST_REQUIRE(slow.session.lobby()->members.size() == 2);
    for (const message::LobbyMember& member : slow.session.lobby()->members) {
        BOOST_TEST(member.ready == (member.name == "pair"));
    }

    BOOST_TEST(slow.session.choose_vehicles(race.network.now(), {"pod/sebulba"}).value().message ==
               "the room does not allow pod/sebulba, only dkr/diddy, grip/tux, momentum/runner");
    BOOST_CHECK(!slow.session.choose_vehicles(race.network.now(), {"momentum/runner"}));
    race.network.run_for(2s);
    BOOST_CHECK(slow.session.phase() == SessionPhase::lobby);
    slow.session.set_ready(race.network.now(), true);
    race.network.run_for(2s);
    BOOST_CHECK(slow.session.phase() == SessionPhase::racing);
    race.finish();
    BOOST_REQUIRE(race.agrees(pair) && race.agrees(slow));
    const auto vehicle_of = [&](const SimulatedClient& client, std::size_t seat) {
        return race.result().race.vehicle(client.session.result()->karts.at(seat)).name;
    };
    BOOST_TEST(vehicle_of(pair, 0) == "grip/tux");
    BOOST_TEST(vehicle_of(pair, 1) == "dkr/diddy");
    BOOST_TEST(vehicle_of(slow, 0) == "momentum/runner");
}

BOOST_AUTO_TEST_CASE(a_vehicle_that_the_room_lacks_is_reported_and_holds_back_ready) {
    NetworkedRace race{rules_with_a_choice(1)};
    SimulatedClient& client = race.join(clean_link, {.vehicles = {"pod/sebulba"}});
    const auto refusals = collect<notice::ChoiceRefused>(client);
    race.network.run_for(5s);
    BOOST_TEST(refusals->size() == 1U);
    BOOST_CHECK(client.session.phase() == SessionPhase::lobby);
    BOOST_CHECK(!client.session.choose_vehicles(race.network.now(), {"grip/tux"}));
    race.network.run_for(1s);
    BOOST_CHECK(client.session.phase() == SessionPhase::racing);
}

BOOST_AUTO_TEST_CASE(three_races_share_one_connection_one_choice_and_one_copy_of_the_track) {
    RoomSpec rules = rules_with_a_choice(1);
    rules.races = 3;
    NetworkedRace race{rules};
    int searches = 0;
    SimulatedClient& client =
        race.join(bad_link, {.vehicles = {"grip/tux"}, .find_track = [&](const Digest&) {
                                 ++searches;
                                 return nullptr;
                             }});
    const auto finishes = collect<notice::Finished>(client);
    race.finish();
    BOOST_REQUIRE(finishes->size() == 3);
    for (std::size_t index = 0; index < 3; ++index) {
        const RaceResult& result = *(*finishes)[index].result;
        BOOST_TEST(result.number == index + 1);
        BOOST_TEST(result.another_race == (index < 2));
        BOOST_TEST(result.race.vehicle(0).name == "grip/tux");
        BOOST_CHECK(result.state == race.races()[index].record->state);
    }
    BOOST_TEST(searches == 1);
    BOOST_TEST(race.network.server().gate().statistics().admitted == 1U);
    BOOST_CHECK(client.session.closed().value().reason == CloseReason::done);
}

BOOST_AUTO_TEST_CASE(each_seat_of_a_split_screen_drives_its_own_kart) {
    NetworkedRace race{4, 4};
    race.join(clean_link);
    race.network.run_for(1s);
    race.join(clean_link, {.seats = 3}).drive = [](Instant now, ClientSession& session) {
        while (session.wants_input(now)) {
            BOOST_CHECK(!session.submit(now, std::array{Input{}}));
            BOOST_REQUIRE(session.submit(now, std::array{Input{.x = 1}, Input{.x = 2}, Input{.x = 3}}));
        }
        BOOST_CHECK(!session.submit(now, std::array<Input, 3>{}));
    };
    race.run_to_tick(30);
    for (std::size_t kart = 1; kart <= 3; ++kart) {
        BOOST_CHECK(race.live.back().rows.back().inputs[kart].x == static_cast<int>(kart));
    }
}

BOOST_AUTO_TEST_CASE(a_spectator_joins_mid_race_and_stays_the_rooms_delay_behind) {
    for (const std::uint32_t delay_ticks : {0U, 180U}) {
        BOOST_TEST_INFO_SCOPE("delay " << delay_ticks);
        RoomSpec rules = room_rules(setup_for(2), 1);
        rules.spectator_delay = duration_of_ticks(delay_ticks);
        NetworkedRace race{rules};
        race.join(clean_link);
        race.run_to_tick(320);
        const SimulatedClient& spectator = race.join(clean_link, {.seats = 0});
        race.network.run_for(1500ms);
        BOOST_REQUIRE(spectator.session.phase() == SessionPhase::racing);
        BOOST_CHECK(!spectator.session.membership()->ticket);
        BOOST_CHECK(!spectator.session.wants_input(race.network.now() + 1s));
        const std::uint32_t behind = race.tick() - spectator.session.predictor()->predicted().tick;
        BOOST_TEST(behind >= delay_ticks);
        BOOST_TEST(behind <= delay_ticks + 3);
        race.finish();
        BOOST_CHECK(race.agrees(spectator));
    }
}

BOOST_AUTO_TEST_CASE(a_strict_room_takes_every_input_and_runs_as_fast_as_the_link) {
    for (const int loss_ppm : {0, 100'000}) {
        BOOST_TEST_INFO_SCOPE("loss " << loss_ppm);
        RoomSpec rules = room_rules(setup_for(3), 2);
        rules.strict = true;
        NetworkedRace race{rules};
        const LinkProfile link{.delay = 2ms, .loss_ppm = loss_ppm};
        const SimulatedClient& first = race.join(link);
        const SimulatedClient& spectator = race.join(link, {.seats = 0});
        race.join(link);
        race.run_to_tick(1);
        const Instant start = race.network.now();
        race.run_until([&] { return !race.races().empty(); });
        BOOST_CHECK(loss_ppm != 0 || race.network.now() - start <= race.tick() * 5ms);
        race.finish();
        BOOST_CHECK(race.agrees(first) && race.agrees(spectator));
        BOOST_TEST(race.late_rows(0) + race.late_rows(1) == 0U);
        BOOST_TEST(first.session.statistics().ticks_resimulated == 0U);
    }
}

BOOST_AUTO_TEST_CASE(a_games_messages_go_there_and_back_in_order) {
    NetworkedRace race{1, 1};
    SimulatedClient& client = race.join(bad_link);
    const auto echoes = collect<notice::GameMessage>(client);
    BOOST_CHECK(client.session.send_game_message(race.network.now(), Bytes{1}));
    race.run_to_tick(1);
    BOOST_CHECK(client.session.send_game_message(race.network.now(), Bytes(game_message_bytes_max + 1)));
    std::vector<Bytes> sent;
    for (const std::size_t size : {game_message_bytes_max, std::size_t{0}, std::size_t{3}}) {
        BOOST_CHECK(!client.session.send_game_message(race.network.now(), sent.emplace_back(size, 7)));
    }
    race.network.run_for(3s);
    BOOST_CHECK(std::ranges::equal(*echoes, sent, {}, &notice::GameMessage::data));
}

BOOST_AUTO_TEST_CASE(a_game_that_talks_through_an_outage_is_refused_and_keeps_its_seat) {
    NetworkedRace race{1, 1};
    SimulatedClient& client = race.join(clean_link);
    const auto echoes = collect<notice::GameMessage>(client);
    race.run_to_tick(1);
    client.up_cut_until = race.network.now() + 6s;
    std::size_t taken = 0;
    for (int tick = 0; tick < 150; ++tick) {
        taken += client.session.send_game_message(race.network.now(), Bytes{1}) ? 0U : 1U;
        race.network.run_for(tick_period);
    }
    race.network.run_for(3s);
    BOOST_TEST((taken == 48U && echoes->size() == 48U));
    BOOST_CHECK(!client.session.send_game_message(race.network.now(), Bytes{1}));
    race.finish();
    BOOST_TEST(race.agrees(client));
}

BOOST_AUTO_TEST_CASE(a_token_names_the_room_and_the_player_and_each_refusal_has_its_reason) {
    ServerSettings settings = bare_server();
    settings.gate.token_key = TokenKey{{9}};
    NetworkedRace race{rules_with_a_choice(2), settings};
    const PublicKey stranger = bare_server(2).gate.key.public_key();
    const auto token = [&](const std::function<void(Token&)>& change, TokenKey key = {{9}}) {
        Token claims{.server = settings.gate.key.public_key(),
                     .room = "room",
                     .seats = 2,
                     .player = "p1",
                     .name = "Named",
                     .expires = NetworkSimulation::first_date + 1h};
        change(claims);
        return must(mint_token(claims, key));
    };
    const auto as_it_is = [](Token&) {};
    const std::vector<std::pair<ClientSettings, CloseReason>> refusals{
        {{.room = "room"}, CloseReason::bad_token},
        {{.token = "garbled"}, CloseReason::bad_token},
        {{.token = token(as_it_is, {{8}})}, CloseReason::bad_token},
        {{.token = token([](Token& claims) { claims.expires -= 2h; })}, CloseReason::token_expired},
        {{.token = token([&](Token& claims) { claims.server = stranger; })}, CloseReason::wrong_server_key},
        {{.server_key = stranger}, CloseReason::wrong_server_key},
        {{.ticket = SeatTicket{stranger, "room"}}, CloseReason::wrong_server_key},
        {{.token = token([](Token& claims) { claims.room = "other"; })}, CloseReason::no_such_room},
        {{.token = token([](Token& claims) { claims.seats = 3; })}, CloseReason::room_full},
        {{.seats = 5}, CloseReason::bad_message},
        {{.name = std::string(1000, 'x')}, CloseReason::bad_message}};
    for (const auto& [attempt, reason] : refusals) {
        const SimulatedClient& client = race.network.add_client(clean_link, attempt);
        race.run_until([&] { return client.session.phase() == SessionPhase::closed; });
        BOOST_TEST(name_of(client.session.closed()->reason) == name_of(reason),
                   client.session.closed()->text);
        BOOST_TEST(!client.session.closed()->text.empty());
        race.network.run_for(1ms);
        if (race.network.server().shard().statistics().rooms == 0) {
            BOOST_REQUIRE(!race.network.create_room(rules_with_a_choice(2)));
        }
    }
    const SimulatedClient& holder =
        race.network.add_client(bad_link, {.token = token(as_it_is), .name = "Claimed"});
    race.finish();
    BOOST_REQUIRE(race.agrees(holder));
    BOOST_TEST(holder.session.result()->karts.size() == 2U);
    BOOST_TEST(holder.session.result()->info.players.at(0).name == "Named");
}

BOOST_AUTO_TEST_CASE(a_damaged_ticket_is_refused_without_being_quoted) {
    const SeatTicket ticket{bare_server().gate.key.public_key(), "room", {0xab, 0xcd, 0xef}};
    const std::string text = to_text(ticket);
    BOOST_CHECK(must(parse_seat_ticket(" " + text + "\r\n")) == ticket);
    for (std::size_t size = 0; size < text.size(); ++size) {
        BOOST_CHECK(!parse_seat_ticket(text.substr(0, size)));
    }
    for (const std::string& damaged : {text + "0", text + " more", text.substr(0, text.size() - 1) + "g"}) {
        const Result<SeatTicket> parsed = parse_seat_ticket(damaged);
        BOOST_REQUIRE(!parsed);
        BOOST_TEST(parsed.problem().message.find("abcdef") == std::string::npos);
    }
}

BOOST_AUTO_TEST_SUITE_END()
