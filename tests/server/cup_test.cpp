// Cups, teams, the grid, the host, and what a room adds to a race's setup.

#include <boost/test/unit_test.hpp>
#include <map>

#include "content/tracks.hpp"
#include "local/race_plan.hpp"
#include "tests/server/arrivals.hpp"

using namespace kartstep;
using namespace kartstep::test;

namespace {

/// Races of two seconds on rings named a, b, c and so on.
RoomSpec cup_rules(std::size_t karts, std::size_t seats, int tracks, std::uint8_t teams = 0) {
    static std::map<int, LoadedTrack> rings;
    Setup setup = sprint_rules(karts, seats).race.setup();
    setup.teams = teams;
    for (std::size_t kart = 0; kart < karts && teams != 0; ++kart) {
        setup.karts[kart].team = static_cast<std::uint8_t>(kart % teams + 1);
    }
    RoomSpec rules = room_rules(setup, seats);
    for (int index = 0; index < tracks; ++index) {
        if (!rings.contains(index)) {
            TrackData data = ring_data(Fixed::whole(40 + index));
            data.name = std::string(1, static_cast<char>('a' + index));
            rings.emplace(index, must(load_track(data)));
        }
        const RoomSpec on_ring = room_rules(setup, seats, rings.at(index));
        rules.cup.push_back({on_ring.race, on_ring.arena});
    }
    rules.races = static_cast<std::uint32_t>(std::max(tracks, 1));
    rules.results_time = {};
    return rules;
}

std::string tracks_raced(const NetworkedRace& race) {
    std::string names;
    for (const RecordedRace& each : race.races()) {
        names += each.record->race.track().data().name;
    }
    return names;
}

Bytes of_karts(const RaceRecord& record, std::uint8_t Entrant::* field) {
    Bytes values;
    values.reserve(record.race.kart_count());
    for (const Entrant& entrant : record.race.setup().karts) {
        values.push_back(entrant.*field);
    }
    return values;
}

/// Worked out from each race's places, for a cup in which nobody changes karts.
std::map<int, std::uint32_t> points_by_kart(const NetworkedRace& race,
                                            const std::vector<std::uint16_t>& table) {
    std::map<int, std::uint32_t> points;
    for (const RecordedRace& each : race.races()) {
        for (const Standing& standing : standings(each.record->race, each.record->state)) {
            points[standing.kart] += standing.place <= table.size() ? table[standing.place - 1U] : 0U;
        }
    }
    return points;
}

std::map<int, std::uint32_t> points_in(const CupTable& cup) {
    std::map<int, std::uint32_t> points;
    for (const CupKart& row : cup.karts) {
        points[row.kart] = row.points;
    }
    return points;
}

void run_to_lobby(NetworkedRace& race, const SimulatedClient& client, RaceNumber number) {
    race.run_until([&] {
        return client.session.phase() == SessionPhase::lobby && client.session.lobby()->race == number;
    });
}

}  // namespace

BOOST_AUTO_TEST_SUITE(cups)

BOOST_AUTO_TEST_CASE(a_cup_races_its_tracks_in_order_and_adds_up_the_points) {
    RoomSpec rules = cup_rules(4, 2, 3);
    rules.races = 4;
    rules.points = {7, 3, 1};
    rules.data = {9, 8};
    NetworkedRace race{rules};
    SimulatedClient& player = race.join(bad_link, {.name = "Ada"});
    // It must be sent each track, and the first twice.
    SimulatedClient& stranger = race.join(clean_link, {.find_track = [](const Digest&) { return nullptr; }});
    race.finish();
    BOOST_TEST(tracks_raced(race) == "abca");
    const CupTable& cup = race.result().cup.value();
    BOOST_TEST((cup.races_run == 4 && cup.races == 4 && cup.teams.empty()));
    BOOST_CHECK(points_in(cup) == points_by_kart(race, rules.points));
    BOOST_CHECK(std::ranges::is_sorted(cup.karts, std::greater{}, &CupKart::points));
    BOOST_TEST(std::ranges::find(cup.karts, place_of(player).id, &CupKart::member)->name == "Ada");
    BOOST_TEST((race.agrees(player) && race.agrees(stranger)));
    BOOST_CHECK(player.session.cup() == cup && player.session.result()->cup == cup);
    BOOST_CHECK(place_of(player).data == rules.data);
}

BOOST_AUTO_TEST_CASE(the_most_votes_win_and_a_track_that_was_raced_leaves_the_ballot) {
    RoomSpec rules = cup_rules(3, 3, 4);
    rules.vote = true;
    NetworkedRace race{rules};
    race.join(clean_link, {.votes = {"c", "d"}});
    race.join(bad_link, {.votes = {"c", "d", "b"}});
    race.join(clean_link, {.votes = {"a"}});
    race.finish();
    // c by two votes to one, and so d; then a and b tie, and a is first in the list.
    BOOST_TEST(tracks_raced(race) == "cdab");
    BOOST_TEST(race.network.server().shard().statistics().bad_payloads == 0U);
}

BOOST_AUTO_TEST_CASE(choices_that_the_room_does_not_offer_are_refused_at_both_ends) {
    RoomSpec rules = cup_rules(3, 3, 2, 2);
    rules.vote = true;
    NetworkedRace race{rules};
    std::string refusals;
    race.join(clean_link, {.teams = {3}, .votes = {"z"}}).on_notice = [&](const Notice& notice) {
        if (const auto* const refused = std::get_if<notice::ChoiceRefused>(&notice)) {
            refusals += refused->problem.message + '.';
        }
    };
    Puppet puppet{race, {.room = "room"}};
    puppet.say(message::Choose{.ready = true, .vote = 2});
    puppet.say(message::Choose{.ready = true, .teams = {3}});
    puppet.say(message::Choose{.ready = true, .teams = {1, 1}});
    puppet.say(message::StartRace{});
    puppet.run_for(1s);
    BOOST_TEST(refusals == "the room's teams are 1 to 2.the room's cup does not have z, only a, b.");
    BOOST_TEST(race.network.server().shard().statistics().bad_payloads == 3U);
    BOOST_CHECK(race.status().phase == RoomPhase::lobby);
    BOOST_CHECK(std::ranges::none_of(race.status().members, &MemberStatus::ready));
}

BOOST_AUTO_TEST_CASE(the_grid_is_as_the_backend_gives_it_and_then_by_the_rooms_order) {
    for (const GridOrder order : {GridOrder::standing, GridOrder::reverse, GridOrder::given}) {
        RoomSpec rules = cup_rules(4, 2, 2);
        rules.grid = order;
        rules.lineup = {{.player_id = "p", .grid_slot = 3}, {.player_id = "q", .grid_slot = 1}};
        NetworkedRace race{rules, token_server()};
        arrive(race.network, with_token("p"));
        arrive(race.network, with_token("q"));
        race.finish();
        const RaceRecord& first = *race.races().at(0).record;
        Bytes expected{3, 1, 0, 2};
        BOOST_TEST(of_karts(first, &Entrant::grid_slot) == expected);
        for (std::uint8_t rank = 0; rank < 4 && order != GridOrder::given; ++rank) {
            expected[first.cup->karts[rank].kart] =
                static_cast<std::uint8_t>(order == GridOrder::standing ? rank : 3 - rank);
        }
        BOOST_TEST(of_karts(race.result(), &Entrant::grid_slot) == expected);
    }
}

BOOST_AUTO_TEST_CASE(teams_come_from_the_lineup_then_from_wishes_while_there_is_room_and_last_for_the_cup) {
    RoomSpec rules = cup_rules(4, 3, 2, 2);
    rules.lineup = {{.player_id = "fixed", .team = 2}};
    NetworkedRace race{rules, token_server()};
    const auto wishing = [&](const std::string& player, std::uint8_t team) -> SimulatedClient& {
        ClientSettings settings = with_token(player);
        settings.teams = {team};
        settings.ready_automatically = player != "early";
        return arrive(race.network, settings);
    };
    SimulatedClient& early = wishing("early", 2);
    wishing("late", 2);
    wishing("fixed", 1);
    BOOST_TEST(early.session.lobby()->members.at(1).teams == Bytes{1});
    early.session.set_ready(race.network.now(), true);
    run_to_lobby(race, early, 2);
    BOOST_TEST(!early.session.choose_teams(race.network.now(), {0}));
    early.session.set_ready(race.network.now(), true);
    race.finish();
    for (const RecordedRace& each : race.races()) {
        BOOST_TEST(of_karts(*each.record, &Entrant::team) == (Bytes{2, 1, 2, 1}));
    }
    std::map<int, std::uint32_t> points = points_by_kart(race, rules.points);
    BOOST_REQUIRE(race.result().cup->teams.size() == 2);
    for (const CupTeam& team : race.result().cup->teams) {
        BOOST_TEST(team.points == (team.team == 2 ? points[0] + points[2] : points[1] + points[3]));
    }
}

BOOST_AUTO_TEST_CASE(a_player_who_is_away_keeps_its_seat_and_points_and_holds_up_no_lobby) {
    for (const bool by_token : {false, true}) {
        NetworkedRace race{cup_rules(3, 2, 3), by_token ? token_server() : bare_server()};
        const auto settings = [&](const std::string& id) {
            return by_token ? with_token(id) : ClientSettings{};
        };
        SimulatedClient& lost = race.join(clean_link, settings("lost"));
        race.network.run_for(500ms);
        ClientSettings patient = settings("stays");
        patient.ready_automatically = false;
        SimulatedClient& stayer = race.join(clean_link, patient);
        for (RaceNumber number = 1; number <= 2; ++number) {
            run_to_lobby(race, stayer, number);
            if (number == 2) {
                lost.crash();
                race.network.run_for(16s);
                BOOST_TEST(!stayer.session.lobby()->members.at(0).connected);
            }
            stayer.session.set_ready(race.network.now(), true);
            race.network.run_for(1s);
            BOOST_CHECK(race.status().phase == RoomPhase::racing);
        }
        run_to_lobby(race, stayer, 3);
        BOOST_TEST(
            closed_for(arrive(race.network, by_token ? with_token("new") : ClientSettings{.room = "room"}),
                       CloseReason::room_full));
        SimulatedClient& back = arrive(
            race.network, by_token ? with_token("lost") : ClientSettings{.ticket = place_of(lost).ticket});
        BOOST_TEST(place_of(back).id == place_of(lost).id);
        BOOST_TEST(back.session.cup()->races_run == 2U);
        stayer.session.set_ready(race.network.now(), true);
        race.finish();
        BOOST_TEST(race.agrees(back));
        BOOST_CHECK(points_in(*race.result().cup) == points_by_kart(race, cup_rules(3, 2, 3).points));
    }
}

BOOST_AUTO_TEST_CASE(one_who_leaves_a_cup_is_free_and_gives_way_to_a_newcomer_who_starts_without_points) {
    RoomSpec rules = cup_rules(2, 2, 2);
    rules.ready_time = 10s;
    NetworkedRace race{sprint_rules(1, 1), with_quick_matches(rules, token_server())};
    SimulatedClient& leaver = arrive(race.network, with_token("leaver", ""));
    ClientSettings patient = with_token("stays", "");
    patient.ready_automatically = false;
    SimulatedClient& stayer = arrive(race.network, patient);
    run_to_lobby(race, stayer, 2);
    leave(race.network, leaver);
    SimulatedClient& newcomer = arrive(race.network, with_token("new", ""));
    BOOST_TEST(place_of(newcomer).room == place_of(stayer).room);
    SimulatedClient& again = arrive(race.network, with_token("leaver", ""));
    BOOST_TEST(place_of(again).room != place_of(stayer).room);
    race.run_until([&] { return race.races().size() == 2; });
    for (const CupKart& row : race.result().cup->karts) {
        // Two karts score 15 and 12.
        BOOST_TEST((row.player_id == "new" ? row.points == row.gained
                                           : row.player_id == "stays" && row.points >= row.gained + 12));
    }
}

BOOST_AUTO_TEST_CASE(a_cup_without_an_end_frees_a_seat_whose_player_misses_a_whole_race) {
    RoomSpec rules = cup_rules(2, 2, 1);
    rules.races = 0;
    rules.ready_time = 5s;
    NetworkedRace race{rules};
    SimulatedClient& lost = race.join(clean_link);
    SimulatedClient& stayer = race.join(clean_link, {.ready_automatically = false});
    race.run_to_tick(10);
    lost.crash();
    run_to_lobby(race, stayer, 2);
    BOOST_TEST(race.status().free_seats == 0U);
    run_to_lobby(race, stayer, 3);
    BOOST_TEST(race.status().free_seats == 1U);
}

BOOST_AUTO_TEST_CASE(the_host_and_the_backend_start_a_race_that_is_not_full_and_end_one) {
    RoomSpec rules = cup_rules(4, 4, 3);
    rules.host = "boss";
    rules.spectator_delay = 500ms;
    NetworkedRace race{rules, token_server()};
    Shard& shard = race.network.server().shard();
    BOOST_TEST(!shard.start_race(race.network.now(), "room"));
    SimulatedClient& guest = arrive(race.network, with_token("guest"));
    SimulatedClient& boss = arrive(race.network, with_token("boss"));
    SimulatedClient& watcher = arrive(race.network, with_token("watcher", "room", 0));
    BOOST_TEST((boss.session.is_host() && !guest.session.is_host()));
    BOOST_TEST(guest.session.start_race(race.network.now()).has_value());
    BOOST_TEST(!shard.end_race(race.network.now(), "room"));
    BOOST_TEST(!boss.session.start_race(race.network.now()));
    race.run_to_tick(20);
    BOOST_TEST(!boss.session.end_race(race.network.now()));
    race.run_until([&] { return watcher.session.result() != nullptr; });
    BOOST_TEST(race.result().stop_reason == "the host ended the race");
    BOOST_TEST((race.result().cup->races_run == 1 && race.result().state.tick < 40));
    BOOST_TEST((race.agrees(guest) && race.agrees(watcher) && guest.session.result()->was_ended));

    // Before its first row, so nobody scores.
    race.run_until([&] { return race.live.size() == 2; });
    BOOST_TEST(shard.end_race(race.network.now(), "room"));
    BOOST_TEST(race.result().cup->races_run == 1U);
    race.run_until([&] { return race.live.size() == 3 && race.tick() > 20; });
    BOOST_TEST(shard.end_race(race.network.now(), "room"));
    race.network.run_for(2s);
    BOOST_TEST(shard.statistics().rooms == 0U);
    BOOST_TEST(
        (closed_for(guest, CloseReason::done) && race.agrees(guest) && guest.session.cup()->races_run == 2));
    race.check_replays();
}

BOOST_AUTO_TEST_CASE(nobody_but_the_host_can_end_a_race) {
    NetworkedRace race{sprint_rules(2, 1)};
    Puppet puppet{race, {.room = "room"}};
    puppet.get_ready_and_load();
    puppet.run_until([&] { return race.tick() > 10; });
    puppet.say(message::EndRace{});
    puppet.run_until([&] { return !race.races().empty(); });
    BOOST_TEST(race.result().state.over());
}

BOOST_AUTO_TEST_CASE(an_idle_player_holds_a_race_for_45_seconds_after_the_first_player_is_home) {
    NetworkedRace race{3, 2};
    SimulatedClient& driver = race.join(clean_link);
    race.network.run_for(500ms);
    race.join(clean_link).drive = [](Instant now, ClientSession& session) {
        while (session.submit(now, std::array{Input{}})) {
        }
    };
    race.finish();
    const RaceRecord& record = race.result();
    const Setup& setup = record.race.setup();
    BOOST_TEST((setup.karts[0].is_player && setup.karts[1].is_player && !setup.karts[2].is_player));
    const Microseconds time = record.state.karts[0].progress.lap_start;
    const Duration raced = duration_of_ticks(record.state.tick - setup.countdown_ticks);
    BOOST_CHECK(std::chrono::abs(raced - Duration{time} - 45s) < 2 * tick_period);
    BOOST_TEST((record.state.over() && record.stop_reason.empty() && race.agrees(driver)));
}

BOOST_AUTO_TEST_CASE(a_room_of_physics_1_adds_nothing_to_its_setup) {
    Setup setup = sprint_rules(2, 1).race.setup();
    setup.physics_version = 1;
    RoomSpec rules = sprint_rules(2, 1);
    rules.race = must(Race::create(setup, ring_track().track));
    rules.arena = nullptr;
    NetworkedRace race{rules};
    race.join(clean_link);
    race.finish();
    BOOST_CHECK(race.result().race.setup() == setup);
}

BOOST_AUTO_TEST_CASE(twelve_clients_race_a_party_cup_with_a_vote_and_teams_and_one_comes_back) {
    std::vector<std::string> names = builtin_track_names();
    names.resize(4);
    RaceRules asked{.karts = 12, .laps = 1, .time_limit_ticks = 6 * ticks_per_second};
    race_option("game").set(asked, std::string{"party"});
    race_option("teams").set(asked, std::uint64_t{2});
    std::vector<CupTrack> cup;
    for (const std::string& name : names) {
        asked.track = name;
        asked.countdown_ticks = 10;
        cup.push_back({make_race(asked, LoadedContent{}).race});
    }
    const RoomSpec rules{.id = "room",
                         .race = cup.front().race,
                         .skills = std::vector(12, BotSkill::expert),
                         .seats = 12,
                         .races = 4,
                         .cup = cup,
                         .vote = true};
    NetworkedRace race{rules};
    const auto settings = [&](int index) {
        return ClientSettings{.teams = {static_cast<std::uint8_t>(index < 6 ? 1 : 2)},
                              .votes = {names.rbegin(), names.rend()}};
    };
    for (int index = 0; index < 12; ++index) {
        race.join({.delay = 10ms, .loss_ppm = 10'000}, settings(index));
    }
    SimulatedClient& killed = race.network.clients()[4];
    race.run_until([&] { return race.live.size() == 2 && race.tick() > 60; });
    killed.crash();
    race.run_until([&] { return race.live.size() == 3 && race.tick() > 30; });
    SimulatedClient& back = race.network.add_client(clean_link, {.ticket = place_of(killed).ticket});
    race.finish();

    BOOST_TEST(tracks_raced(race) == names[3] + names[2] + names[1] + names[0]);
    BOOST_TEST(race.result().race.setup().game.name == "party");
    BOOST_TEST(race.result().race.setup().secret_draws);
    BOOST_CHECK(points_in(*race.result().cup) == points_by_kart(race, rules.points));
    BOOST_TEST(race.result().cup->teams.at(0).points + race.result().cup->teams.at(1).points == 4 * 82U);
    for (const SimulatedClient& client : race.network.clients()) {
        BOOST_TEST(
            (client.has_crashed() || (race.agrees(client) && client.session.cup() == race.result().cup)));
    }
    BOOST_TEST(back.session.result()->karts == killed.session.result()->karts);
    BOOST_TEST(race.result().race.setup().karts[back.session.result()->karts.at(0)].team == 1);
}

BOOST_AUTO_TEST_SUITE_END()
