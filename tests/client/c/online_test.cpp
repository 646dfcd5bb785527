#include <algorithm>
#include <functional>
#include <set>

#include "codec/text.hpp"
#include "net/udp/socket.hpp"
#include "tests/client/c/handles.hpp"
#include "tests/support/network.hpp"

using namespace kartstep;
using namespace kartstep::test;

BOOST_AUTO_TEST_SUITE(online)

/// 150 ms there and back, and 5% loss each way.
constexpr LinkProfile poor_link{.delay = 75ms, .jitter = 10ms, .loss_ppm = 50'000};

/// A game that carries its session's datagrams to the real server, in virtual time.
struct Game {
    Game(NetworkedRace& networked, const LinkProfile& link, kartstep_online_options options = {})
        : race{networked}, session{join(options)}, up{link, Random{1}}, down{link, Random{2}} {
        race.network.on_stray = [this](const Datagram& datagram) {
            if (datagram.peer == address) {
                down.send(race.network.now(), datagram.bytes);
            }
        };
    }
    Game(const Game&) = delete;
    Game& operator=(const Game&) = delete;
    ~Game() { race.network.on_stray = nullptr; }

    static Session join(kartstep_online_options options) {
        options.flags |= KARTSTEP_ONLINE_OWN_TRANSPORT;
        options.room = options.room != nullptr ? options.room : "room";
        return Session::online(options);
    }

    void frame(Duration duration = 8ms) {
        race.network.run_for(duration);
        const Instant now = race.network.now();
        while (const std::optional<Bytes> datagram = up.receive(now)) {
            race.network.inject({address, *datagram});
        }
        while (const std::optional<Bytes> datagram = down.receive(now)) {
            ok(kartstep_session_put_datagram(session.get(), datagram->data(),
                                             static_cast<std::uint32_t>(datagram->size())));
        }
        session.update(std::chrono::duration<double>{duration}.count());
        std::array<std::uint8_t, KARTSTEP_DATAGRAM_BYTES_MAX> buffer{};
        for (std::uint32_t count = 0; kartstep_session_take_datagram(session.get(), buffer.data(),
                                                                     buffer.size(), &count) == KARTSTEP_OK;) {
            up.send(now, {buffer.begin(), buffer.begin() + count});
        }
        std::ranges::move(session.events(), std::back_inserter(events));
    }

    void play_until(const std::function<bool()>& condition) {
        for (int count = 0; count < 10'000 && !condition(); ++count) {
            frame();
        }
        BOOST_REQUIRE(condition());
    }
    void play_to_time(double time) {
        play_until([&] { return session.state().race != 0 && session.state().time >= time; });
    }
    void play_to_phase(std::int32_t phase) {
        play_until([&] { return session.state().phase == phase; });
    }
    /// The text of the next event of a kind.
    std::string play_to_event(std::int32_t kind) {
        events.clear();
        const auto found = [&] { return std::ranges::find(events, kind, &kartstep_event::kind); };
        play_until([&] { return found() != events.end(); });
        return found()->text;
    }

    NetworkedRace& race;
    Session session;
    SimulatedLink up;
    SimulatedLink down;
    Address address{.ip = {127, 0, 0, 1}, .port = 1};
    std::vector<Session::Polled> events;
};

/// The worst of what a viewer would notice over frames of uneven length.
struct Roughness {
    /// Metres by which a frame's move differed from what the velocity drawn would give.
    double jump = 0;
    double slowest = 1;  ///< The race's pace against real time.
    double fastest = 1;
    double correction = 0;  ///< As `jump`, for the latest poses, which are not smoothed.
};

Roughness watch(Game& game, double until) {
    Roughness worst;
    Random random{3};
    const Session& session = game.session;
    for (kartstep_state before = session.state(); before.time < until;) {
        std::vector<std::pair<kartstep_pose, kartstep_pose>> karts;
        karts.reserve(before.kart_count);
        for (std::uint32_t kart = 0; kart < before.kart_count; ++kart) {
            karts.emplace_back(session.pose(kart), session.pose(kart, KARTSTEP_POSE_LATEST));
        }
        const Duration duration = 4ms + Duration{random.next() % 6000};
        game.frame(duration);
        const kartstep_state after = session.state();
        const double pace = (after.time - before.time) / std::chrono::duration<double>{duration}.count();
        worst.slowest = std::min(worst.slowest, pace);
        worst.fastest = std::max(worst.fastest, pace);
        for (std::uint32_t kart = 0; const auto& [drawn, latest] : karts) {
            const auto surprise = [&](const kartstep_pose& was, std::int32_t which, double seconds) {
                return length(session.position(kart, which) - point(was.position) -
                              point(was.velocity) * seconds);
            };
            worst.jump =
                std::max(worst.jump, surprise(drawn, KARTSTEP_POSE_SMOOTHED, after.time - before.time));
            worst.correction = std::max(worst.correction, surprise(latest, KARTSTEP_POSE_LATEST,
                                                                   (after.tick - before.tick) * one_tick));
            ++kart;
        }
        BOOST_REQUIRE(after.phase == KARTSTEP_PHASE_RACING);
        before = after;
    }
    BOOST_TEST_MESSAGE("jump " << worst.jump << " m, correction " << worst.correction << " m, pace "
                               << worst.slowest << " to " << worst.fastest);
    return worst;
}

/// The ids of the karts' confirmed events. It checks that each prediction was settled once.
std::vector<std::uint64_t> settled(std::span<const Session::Polled> events) {
    std::set<std::uint64_t> foreseen;
    std::vector<std::uint64_t> confirmed;
    for (const Session::Polled& event : events) {
        if (event.certainty == KARTSTEP_PREDICTED) {
            BOOST_TEST(foreseen.insert(event.id).second);
        } else if (event.kart >= 0) {
            const bool was_foreseen = foreseen.erase(event.id) == 1;
            BOOST_TEST((was_foreseen || event.certainty == KARTSTEP_CONFIRMED));
            confirmed.insert(confirmed.end(), event.certainty == KARTSTEP_CONFIRMED ? 1 : 0, event.id);
        }
    }
    BOOST_TEST(foreseen.empty());
    return confirmed;
}

BOOST_AUTO_TEST_CASE(a_race_over_a_poor_link_is_drawn_smoothly_and_ends_as_the_servers_does) {
    NetworkedRace race{4, 1};
    // No client can foresee a shove of 6 m/s, which is over half a metre by the time that it hears.
    race.after_row = [&](Room& room) {
        if (race.tick() == 200) {
            room.issue({CommandKind::impulse, 1, {0, 600, 0}});
        }
    };
    Game game{race, poor_link};
    game.session.hand_to_bot();
    game.play_to_time(0);
    const Roughness worst = watch(game, 9);
    BOOST_TEST(worst.correction > 0.5);
    // In 10 ms the spring covers at most 7% of a correction. Bumps and landings within a tick add to that.
    BOOST_TEST(worst.jump < worst.correction / 3);
    BOOST_TEST(worst.slowest > 0.9);
    BOOST_TEST(worst.fastest < 1.1);

    const kartstep_network network = game.session.network();
    BOOST_TEST((network.round_trip > 0.13 && network.round_trip < 0.2));
    BOOST_TEST((network.loss_down > 0 && network.loss_down < 0.2));
    BOOST_TEST(network.deepest_rollback >= 4U);
    BOOST_TEST(network.inputs_late * 20 < network.inputs_due);

    game.play_to_phase(KARTSTEP_PHASE_CLOSED);
    BOOST_TEST(game.session.connection().close_reason == "done");
    BOOST_TEST(game.session.state().hash == race.live.back().hashes.back());
    BOOST_TEST(game.session.kart().finished == 1U);
    BOOST_TEST(game.session.network().desyncs == 0U);

    const std::vector<std::uint64_t> confirmed = settled(game.events);
    BOOST_CHECK(std::ranges::equal(confirmed, race.live.back().events, {}, {}, &Event::id));
}

BOOST_AUTO_TEST_CASE(an_event_that_a_rollback_moves_is_fresh_only_once) {
    NetworkedRace race{1, 1};
    Game game{race, {.delay = 150ms}};
    const Session& session = game.session;
    const auto touches = [&](auto condition) {
        return std::ranges::count_if(game.events, [&](const kartstep_event& event) {
            return event.kind == KARTSTEP_EVENT_WALL_TOUCH && condition(event);
        });
    };
    // Straight ahead is the ring's outer wall. Once the client foresees the touch, a shove brings it forward.
    session.press(KARTSTEP_BUTTON_ACCELERATE);
    game.play_until([&] { return touches(std::mem_fn(&kartstep_event::fresh)) == 1; });
    const std::uint32_t foreseen = game.events.back().tick;
    race.after_row = [&, done = false](Room& room) mutable {
        if (!std::exchange(done, true)) {
            room.issue({CommandKind::impulse, 0, {1000, 0, 500}});
        }
    };
    game.play_until([&] { return session.state().confirmed_tick > foreseen; });
    BOOST_TEST(touches([&](const kartstep_event& event) {
                   return event.certainty == KARTSTEP_CONFIRMED && event.tick < foreseen;
               }) == 1);
    BOOST_TEST(touches([&](const kartstep_event& event) {
                   return event.fresh == 1 && event.tick <= foreseen;
               }) == 1);
}

BOOST_AUTO_TEST_CASE(a_prediction_is_cancelled_if_the_race_or_the_connection_is_cut_short) {
    for (const bool leaves : {false, true}) {
        NetworkedRace race{1, 1};
        Game game{race, clean_link};
        game.session.press(KARTSTEP_BUTTON_ACCELERATE);
        game.play_until(
            [&] { return !game.events.empty() && game.events.back().certainty == KARTSTEP_PREDICTED; });
        if (leaves) {
            ok(kartstep_session_leave(game.session.get()));
        } else {
            race.network.server().shard().close_room(race.network.now(), "room");
        }
        game.play_to_phase(KARTSTEP_PHASE_CLOSED);
        game.frame();
        BOOST_TEST(settled(game.events).empty());
    }
}

BOOST_AUTO_TEST_CASE(an_input_shows_on_the_next_predicted_tick_and_reaches_the_server_at_that_tick) {
    NetworkedRace race{1, 1};
    Game game{race, poor_link};
    const Session& session = game.session;
    game.play_to_time(0.5);
    const Real3 parked = session.position();
    const std::uint32_t tick = session.state().tick;
    session.press(KARTSTEP_BUTTON_ACCELERATE, 1);
    game.play_until([&] { return session.state().tick > tick; });
    BOOST_TEST(session.state().tick == tick + 1);
    BOOST_TEST(session.kart().input_x == 1);
    BOOST_TEST(session.kart().speed > 0);
    game.frame();
    BOOST_TEST(length(session.position() - parked) > 0);
    BOOST_CHECK(session.position(0, KARTSTEP_POSE_CONFIRMED) == parked);

    game.play_to_time(1.5);
    BOOST_CHECK(race.live.back().rows.at(tick - 1).inputs[0] == Input{});
    BOOST_CHECK((race.live.back().rows.at(tick).inputs[0] == Input{127, 0, button::a}));
}

BOOST_AUTO_TEST_CASE(a_spectator_who_joins_late_sees_a_steady_race_and_gets_its_track) {
    NetworkedRace race{2, 1, 2};
    race.join(clean_link);
    race.run_to_tick(150);
    Game game{race, poor_link, {.flags = KARTSTEP_ONLINE_SPECTATE}};
    kartstep_track* track = nullptr;
    BOOST_TEST(kartstep_session_get_track(game.session.get(), &track) == KARTSTEP_NONE);
    game.play_to_time(6);
    const Roughness worst = watch(game, 14);
    BOOST_TEST(worst.slowest > 0.5);
    BOOST_TEST(worst.fastest < 1.26);
    BOOST_TEST(game.session.network().rollbacks == 0U);
    BOOST_TEST(game.session.kart().seat == -1);

    ok(kartstep_session_get_track(game.session.get(), &track));
    const TrackHandle owned{track, kartstep_track_free};
    BOOST_TEST(filled<kartstep_track_info>(kartstep_track_get_info, track).name == "ring");
}

BOOST_AUTO_TEST_CASE(a_lobby_waits_for_a_choice_and_opens_again_for_the_next_race) {
    kartstep::Setup setup = setup_for(2);
    setup.vehicles.push_back({.name = "other"});
    setup.time_limit_ticks = 30;
    RoomSpec rules = room_rules(setup, 1);
    rules.races = 2;
    NetworkedRace race{rules};
    Game game{race,
              clean_link,
              {.flags = KARTSTEP_ONLINE_READY_MANUALLY, .name = "Ann\t", .data = "hat", .data_size = 3}};
    kartstep_session* const handle = game.session.get();
    game.play_to_phase(KARTSTEP_PHASE_LOBBY);
    const auto lobby = filled<kartstep_lobby>(kartstep_session_get_lobby, handle);
    BOOST_REQUIRE(lobby.vehicle_count == 2U);
    BOOST_TEST(lobby.track_name == "ring");
    BOOST_TEST((lobby.starts_in > 29 && lobby.starts_in <= 30));
    const auto member = filled<kartstep_member>(kartstep_session_get_member, handle, 0U);
    BOOST_TEST(member.name == R"(Ann\x09)");
    BOOST_CHECK(member.local == 1 && member.ready == 0 && member.data_size == 3);

    const char* const unknown = "tank";
    BOOST_TEST(fails(kartstep_session_choose_vehicles(handle, &unknown, 1), KARTSTEP_ERROR_INPUT, "tank"));
    ok(kartstep_session_choose_vehicles(handle, &lobby.vehicles[1], 1));
    ok(kartstep_session_send_message(handle, "a\0b", 3));
    BOOST_TEST(game.play_to_event(KARTSTEP_EVENT_MESSAGE) == std::string("a\0b", 3));
    BOOST_TEST(game.session.state().phase == KARTSTEP_PHASE_LOBBY);

    for (const std::uint32_t number : {1U, 2U}) {
        game.play_to_phase(KARTSTEP_PHASE_LOBBY);
        ok(kartstep_session_set_ready(handle, 1));
        game.play_to_event(KARTSTEP_EVENT_RACE_LOADED);
        BOOST_TEST(game.session.state().race == number);
        BOOST_TEST(game.session.state().end == KARTSTEP_END_NONE);
        BOOST_TEST(game.session.state().time < -2.5);
        BOOST_TEST(game.session.kart().vehicle == "other");
        BOOST_TEST(
            fails(kartstep_session_choose_vehicles(handle, &unknown, 1), KARTSTEP_ERROR_STATE, "lobby"));
        game.play_to_event(KARTSTEP_EVENT_RACE_ENDED);
        BOOST_TEST(game.session.state().end == KARTSTEP_END_TIME_LIMIT);
    }
}

BOOST_AUTO_TEST_CASE(a_ticket_takes_the_seat_back_and_the_server_hears_of_a_leaving_at_once) {
    NetworkedRace race{2, 2};
    race.join(clean_link);
    std::string ticket;
    {
        Game crashed{race, clean_link};
        crashed.play_to_time(0);
        ticket = crashed.session.connection().ticket;
    }
    race.network.run_for(5s);
    Game game{race, clean_link, {.ticket = ticket.c_str()}};
    game.address.port = 2;
    game.play_to_time(7);
    BOOST_TEST(game.session.kart(1).seat == 0);
    BOOST_CHECK(race.live.back().rows.back().sources[1] == InputSource::player);

    ok(kartstep_session_leave(game.session.get()));
    BOOST_TEST(game.session.connection().close_reason == "done");
    const std::uint32_t left = race.tick();
    game.play_until([&] { return race.tick() > left + 5; });
    BOOST_TEST(std::ranges::count(race.status().members, true, &MemberStatus::connected) == 1);
}

BOOST_AUTO_TEST_CASE(a_refusal_and_a_silence_close_the_session_with_their_reasons) {
    NetworkedRace race{1, 1};
    Game game{race, clean_link, {.room = "elsewhere"}};
    game.play_to_phase(KARTSTEP_PHASE_CLOSED);
    BOOST_TEST(game.session.connection().close_reason == "no_such_room");

    const Session unheard = Game::join({.address = ""});
    const Bytes junk(5000, 7);
    ok(kartstep_session_put_datagram(unheard.get(), junk.data(), 5000));
    ok(kartstep_session_put_datagram(unheard.get(), nullptr, 0));
    unheard.update(9);
    BOOST_TEST(unheard.state().phase == KARTSTEP_PHASE_CONNECTING);
    unheard.update(2);
    BOOST_TEST(unheard.connection().close_reason == "timed_out");
}

BOOST_AUTO_TEST_CASE(impairing_adds_its_delay_in_each_direction) {
    NetworkedRace race{1, 1};
    Game game{race, {}};
    BOOST_TEST(
        fails(kartstep_session_impair(game.session.get(), 0, 0, NAN), KARTSTEP_ERROR_ARGUMENT, "loss"));
    ok(kartstep_session_impair(game.session.get(), 0.1F, 0, 0));
    game.play_to_time(0);
    BOOST_TEST(std::abs(game.session.network().round_trip - 0.21) < 0.03);
}

BOOST_AUTO_TEST_CASE(a_race_over_udp_leaves_a_replay_that_the_server_has_signed) {
    const ServerSettings settings = bare_server();
    const std::string key = to_text(settings.gate.key.public_key());
    RaceCollector collector{{.witness = settings.gate.key}};
    Server server{settings, collector, SecretRandom::seeded(1)};
    // A strict room goes as fast as its player.
    RoomSpec rules = room_rules(setup_for(2), 1);
    rules.strict = true;
    BOOST_REQUIRE(!server.shard().create_room(real_time(), rules));
    UdpSocket socket{resolve("127.0.0.1:0").front()};

    const std::string address = to_text(socket.local_address());
    const Session session =
        Session::online({.address = address.c_str(), .server_key = key.c_str(), .room = "room"});
    session.hand_to_bot();
    for (const Instant limit = real_time() + 120s;
         session.state().phase != KARTSTEP_PHASE_CLOSED && real_time() < limit;) {
        socket.wait_until(real_time() + 1ms);
        while (const std::optional<Datagram> datagram = socket.receive()) {
            server.handle_datagram(real_time(), real_wall_time(), *datagram);
        }
        server.handle_timeout(real_time());
        while (const std::optional<Datagram> datagram = server.poll_datagram()) {
            socket.send(*datagram);
        }
        session.update(0);
    }
    BOOST_TEST(session.connection().strict == 1U);
    BOOST_TEST(session.connection().server_key == key);
    BOOST_TEST(session.kart().finished == 1U);
    BOOST_TEST(
        fails(kartstep_session_put_datagram(session.get(), "x", 1), KARTSTEP_ERROR_STATE, "TRANSPORT"));

    kartstep_replay_source source = source_of(collector.races().at(0).replay);
    BOOST_TEST(verification_of(source).verdict == KARTSTEP_VERDICT_TRACK_MISSING);
    const TrackHandle track = track_from(encode_track(ring_data()));
    source.track = track.get();
    BOOST_TEST(verification_of(source).verdict == KARTSTEP_VERDICT_REPRODUCED);
    BOOST_TEST(verification_of(source).signer == key);
    BOOST_TEST(verification_of(source, key.c_str()).verdict == KARTSTEP_VERDICT_WITNESSED);
    BOOST_TEST(verification_of(source).final_hash == session.state().hash);
}

BOOST_AUTO_TEST_CASE(a_race_by_the_rules_of_a_fixed_seed_room_has_the_servers_rules_hash) {
    RoomSpec rules = room_rules(setup_for(2, 1, 7), 1);
    rules.seed_is_fixed = true;
    NetworkedRace race{rules};
    Game game{race, clean_link};
    game.play_to_phase(KARTSTEP_PHASE_RACING);
    const Session practice = Session::offline({.rules_of = game.session.get(), .karts = 2});
    auto saved = sized<kartstep_replay_source>();
    ok(kartstep_session_encode_replay(practice.get(), &saved.bytes, &saved.byte_count));
    BOOST_TEST(verification_of(saved).rules_hash == to_hex(rules_hash(rules.race.setup(), true)));
    BOOST_CHECK(rules_hash(rules.race.setup(), true) != rules_hash(rules.race.setup(), false));
}

BOOST_AUTO_TEST_CASE(each_command_arrives_by_name_and_shows_in_the_kart) {
    NetworkedRace race{4, 1};
    race.after_row = [&](Room& room) {
        if (race.tick() == 150) {
            BOOST_TEST(room.issue({CommandKind::slow, 1, {50}, 300}));
            BOOST_TEST(room.issue({CommandKind::stun, 2, {}, 300}));
            BOOST_TEST(room.issue({CommandKind::shield, 3, {}, 300}));
            BOOST_TEST(room.issue({CommandKind::place, 0, {20}}));
        }
    };
    Game game{race, clean_link};
    game.play_to_time(0);
    const std::uint32_t cuts = game.session.pose().cuts;
    game.play_to_time(4);
    std::string names;
    for (const auto& event : game.events) {
        if (event.kind == KARTSTEP_EVENT_COMMAND && event.fresh == 1) {
            BOOST_TEST(event.text == command_names.at(event.value));
            names += std::to_string(event.kart) + event.text + ' ';
        }
    }
    BOOST_TEST(names == "1slow 2stun 3shield 0place ");
    BOOST_TEST(game.session.pose().cuts == cuts + 1);
    for (std::uint32_t index = 0; index < 4; ++index) {
        const kartstep_kart kart = game.session.kart(index);
        BOOST_TEST((kart.slowed == 1) == (index == 1));
        BOOST_TEST((kart.stunned == 1) == (index == 2));
        BOOST_TEST((kart.shielded == 1) == (index == 3));
    }
}

BOOST_AUTO_TEST_CASE(a_game_opens_a_private_cup_and_is_its_host) {
    Setup setup = setup_for(4, 9);
    setup.countdown_ticks = 0;
    setup.teams = 2;
    for (Entrant& entrant : setup.karts) {
        entrant.team = static_cast<std::uint8_t>(entrant.grid_slot % 2 + 1);
    }
    RoomSpec rules = room_rules(setup, 4);
    rules.cup = {{rules.race, rules.arena}, {rules.race, rules.arena}};
    rules.races = 2;
    rules.vote = rules.takeover = true;
    rules.data = {4, 2};
    ServerSettings server = bare_server();
    server.shard.private_room = [&](std::span<const std::string> options) {
        BOOST_TEST((options.size() == 1 && options[0] == "laps=2"));
        return Result{rules};
    };
    NetworkedRace race{rules, server};
    const char* const option = "laps=2";
    Game game{race,
              clean_link,
              {.flags = KARTSTEP_ONLINE_OPEN_ROOM | KARTSTEP_ONLINE_READY_MANUALLY,
               .room = "",
               .name = "A\n",
               .room_options = &option,
               .room_option_count = 1,
               .team = 2}};
    kartstep_session* const session = game.session.get();
    const auto own = [&] { return filled<kartstep_member>(kartstep_session_get_member, session, 0U); };
    game.play_to_phase(KARTSTEP_PHASE_LOBBY);
    const kartstep_connection connection = game.session.connection();
    BOOST_TEST((connection.is_private == 1 && connection.is_host == 1 && connection.data_size == 2));
    const auto lobby = filled<kartstep_lobby>(kartstep_session_get_lobby, session);
    BOOST_TEST(
        (lobby.track_count == 2 && lobby.has_vote == 1 && lobby.teams == 2 && lobby.game == setup.game.name));
    BOOST_TEST((own().vote == -1 && own().is_host == 1));
    game.play_until([&] { return own().teams[0] == 2; });
    BOOST_TEST(fails(kartstep_session_vote(session, 2), KARTSTEP_ERROR_INPUT, "ballot"));
    BOOST_TEST(fails(kartstep_session_end_race(session), KARTSTEP_ERROR_STATE, "running"));
    const std::uint8_t team = 1;
    ok(kartstep_session_choose_teams(session, &team, 1));
    ok(kartstep_session_vote(session, 1));
    game.play_until([&] { return own().vote == 1 && own().teams[0] == 1; });
    BOOST_TEST(filled<kartstep_lobby_track>(kartstep_session_get_lobby_track, session, 1U).votes == 1U);

    ok(kartstep_session_start_race(session));
    game.play_to_time(3);
    race.network.add_client(clean_link, {.room = game.session.connection().room, .name = "Bo"});
    game.play_until([&] { return game.session.kart(1).name == std::string_view{"Bo"}; });
    ok(kartstep_session_end_race(session));
    BOOST_TEST(game.play_to_event(KARTSTEP_EVENT_RACE_ENDED) == "the host ended the race");
    const auto cup = filled<kartstep_cup>(kartstep_session_get_cup, session);
    BOOST_TEST((cup.races_run == 1 && cup.races == 2 && cup.kart_count == 4 && cup.team_count == 2));
    // Its kart never moved.
    const auto last = filled<kartstep_cup_standing>(kartstep_session_get_cup_kart, session, 3U);
    BOOST_TEST(
        (last.kart == 0 && last.local == 1 && last.team == 1 && last.points == 9 && last.points_gained == 9));
    BOOST_TEST(last.name == "A\\x0a");
    BOOST_TEST(filled<kartstep_cup_standing>(kartstep_session_get_cup_team, session, 0U).points ==
               race.result().cup->teams[0].points);
    game.play_to_phase(KARTSTEP_PHASE_LOBBY);
    BOOST_TEST(filled<kartstep_lobby_track>(kartstep_session_get_lobby_track, session, 1U).is_open == 0U);
}

BOOST_AUTO_TEST_SUITE_END()
