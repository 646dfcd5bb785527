// What a room does while its race runs.

#include <boost/test/unit_test.hpp>

#include "codec/snapshot_codec.hpp"
#include "server/examples/thunderbolt.hpp"
#include "tests/server/puppet.hpp"

using namespace kartstep;
using namespace kartstep::test;

namespace {

RoomSpec strict_rules(std::size_t seats, std::uint32_t ticks) {
    RoomSpec rules = sprint_rules(3, seats, ticks);
    rules.strict = true;
    return rules;
}

/// Makes a client hold the accelerator, and `buttons` in the ticks that `when` picks.
void script(SimulatedClient& client, std::uint16_t buttons, std::function<bool(std::uint32_t)> when) {
    client.drive = [buttons, when = std::move(when)](Instant now, ClientSession& session) {
        while (session.wants_input(now)) {
            Input input{.buttons = button::a};
            input.set(buttons, when(session.predictor()->next_tick()));
            session.submit(now, std::array{input});
        }
    };
}

}  // namespace

BOOST_AUTO_TEST_SUITE(running_races)

BOOST_AUTO_TEST_CASE(a_tap_made_during_an_outage_fires_once_after_it) {
    NetworkedRace race{sprint_rules(2, 1, 120)};
    SimulatedClient& client = race.join(clean_link);
    script(client, button::item, [](std::uint32_t tick) { return tick == 60; });
    race.run_to_tick(50);
    client.up_cut_until = race.network.now() + 550ms;
    race.finish();
    std::vector<std::size_t> pressed;
    for (std::size_t tick = 0; tick < race.tick(); ++tick) {
        if (race.live[0].rows[tick].inputs[0].held(button::item)) {
            pressed.push_back(tick);
        }
    }
    BOOST_REQUIRE(pressed.size() == 1);
    BOOST_TEST((pressed[0] > 60 && pressed[0] <= 60 + late_tap_ticks_max));
    BOOST_TEST(race.agrees(client));
}

BOOST_AUTO_TEST_CASE(only_honest_inputs_reach_a_row) {
    NetworkedRace race{sprint_rules(2, 1, 100)};
    Puppet puppet{race, {.room = "room"}};
    puppet.get_ready_and_load();
    puppet.run_for(100ms);
    constexpr Input forged{.x = 99};
    puppet.send_inputs(prediction_ticks_max, {forged});
    puppet.send_inputs(0xffff'ffff, {forged, forged});
    puppet.send_inputs(0, {forged}, 2);
    const Bytes two_karts = encode_rows(std::array{Row{.inputs = {forged, forged}}}, 2);
    puppet.send({.tick_count = 1, .inputs = two_karts});
    puppet.send({.rows_received = 5});
    puppet.send_inputs(0, {{.x = 1}});
    puppet.send_inputs(0, {forged, {.x = 2}});  // Tick 0 cannot be revised.
    puppet.run_until([&] { return race.tick() == 100; });
    BOOST_TEST(race.network.server().shard().statistics().bad_payloads == 4U);
    BOOST_TEST(race.rows_from(InputSource::player, 0) == 2U);
    BOOST_TEST(race.rows_from(InputSource::bot, 1) == 100U);
    BOOST_CHECK(race.live[0].rows[0].inputs[0].x == 1 && race.live[0].rows[1].inputs[0].x == 2);
}

BOOST_AUTO_TEST_CASE(a_paused_server_holds_the_race_up_instead_of_racing_on_without_its_players) {
    NetworkedRace race{sprint_rules(2, 2, 300)};
    SimulatedClient& one = race.join(clean_link);
    SimulatedClient& other = race.join(clean_link);
    race.run_to_tick(60);
    race.network.pause_server(5s);
    race.network.run_for(5100ms);
    BOOST_TEST(race.tick() <= 65U);
    race.finish();
    const ShardStatistics& statistics = race.network.server().shard().statistics();
    BOOST_TEST(statistics.inputs_late == 0U);
    BOOST_TEST(statistics.clock_shifts == 1U);
    BOOST_TEST(statistics.tick_lateness.counts.front() == 299U);
    BOOST_TEST(statistics.tick_lateness.counts.back() == 1U);
    BOOST_TEST((race.agrees(one) && race.agrees(other)));
}

BOOST_AUTO_TEST_CASE(a_kart_loses_the_time_of_stalls_between_the_start_signal_and_its_finish) {
    NetworkedRace race{2, 2};
    race.join(clean_link);
    race.network.add_client(clean_link, {.room = "room"}, BotSkill::novice);
    std::array<bool, 2> finished{};
    race.after_row = [&](Room& room) {
        finished = {room.match().state().karts[0].progress.finished,
                    room.match().state().karts[1].progress.finished};
    };
    race.run_until([&] { return !race.live.empty(); });
    race.network.pause_server(2s);
    race.run_to_tick(10);
    race.network.pause_server(2s);
    race.run_to_tick(200);
    race.network.pause_server(3s);
    race.run_until([&] { return finished[0] || finished[1]; });
    BOOST_REQUIRE(finished[0] != finished[1]);
    const std::size_t winner = finished[0] ? 0 : 1;
    race.network.pause_server(1s);
    race.finish();
    BOOST_CHECK(std::chrono::abs(race.result().time_lost[winner] - 3s) <= tick_period);
    BOOST_CHECK(std::chrono::abs(race.result().time_lost[1 - winner] - 4s) <= 2 * tick_period);
}

BOOST_AUTO_TEST_CASE(a_steadily_slow_server_loses_time_and_a_jittery_one_none) {
    for (const Duration pause : {60ms, 200ms}) {
        NetworkedRace race{sprint_rules(2, 1, 150)};
        race.join(clean_link);
        race.run_to_tick(1);
        const Instant start = race.network.now();
        while (race.tick() < 150) {
            race.network.pause_server(pause);
            race.network.run_for(pause + 50ms);
        }
        const Duration longer = race.network.now() - start - 5s;
        race.finish();
        const Duration lost = race.result().time_lost[0];
        BOOST_CHECK(pause == 60ms ? lost == 0s : lost > 5s && std::chrono::abs(lost - longer) < 100ms);
    }
}

BOOST_AUTO_TEST_CASE(a_strict_room_loses_the_time_that_it_waits) {
    RoomSpec rules = sprint_rules(2, 1, 60);
    rules.strict = true;
    NetworkedRace race{rules};
    race.join(clean_link);
    race.finish();
    // Each of its 60 rows waits for a round trip of 100 ms.
    BOOST_CHECK(std::chrono::abs(race.result().time_lost[0] - (6s - 2s)) < 200ms);
}

BOOST_AUTO_TEST_CASE(the_operator_sees_each_members_link) {
    NetworkedRace race{sprint_rules(3, 2, 600)};
    race.join(clean_link, {.name = "near"});
    race.network.run_for(1s);
    race.join({.delay = 150ms, .loss_ppm = 200'000}, {.name = "far"});
    race.run_to_tick(400);
    const RoomStatus status = race.status();
    const MemberStatus& near = status.members.at(0);
    const MemberStatus& far = status.members.at(1);
    BOOST_CHECK(status.phase == RoomPhase::racing && status.tick == race.tick() &&
                far.info.karts == Bytes{1});
    BOOST_CHECK(std::chrono::abs(near.round_trip - 100ms) < 5ms &&
                std::chrono::abs(far.round_trip - 300ms) < 5ms);
    BOOST_CHECK(near.loss == 0 && far.loss > 65'536 / 20 && far.loss < 65'536 * 2 / 5);
    BOOST_CHECK(std::chrono::abs(near.input_margin - 2 * tick_period) < 10ms &&
                far.input_margin > near.input_margin);
    BOOST_CHECK(near.inputs.due_ticks == race.tick() && near.inputs.late_ticks == 0);
    std::uint32_t deepest = 0;
    while (race.tick() < 500) {
        race.network.run_for(tick_period);
        deepest = std::max(deepest, race.status().members.at(1).rollback_depth);
    }
    BOOST_TEST(deepest >= 9U);  // The round trip alone.
}

BOOST_AUTO_TEST_CASE(spectators_who_come_at_any_time_reach_the_final_hash_and_hold_nothing_up) {
    for (const Duration delay : {0s, 20s}) {
        RoomSpec rules = sprint_rules(2, 1, 300);
        rules.spectator_delay = delay;
        rules.races = 2;
        NetworkedRace race{rules};
        SimulatedClient& early = race.join(bad_link, {.seats = 0});
        SimulatedClient& player = race.join(clean_link);
        int finishes = 0;
        early.on_notice = [&](const Notice& notice) {
            finishes += std::holds_alternative<notice::Finished>(notice) ? 1 : 0;
        };
        race.run_until([&] { return race.live.size() == 2 && race.tick() > 200; });
        SimulatedClient& late = race.join(bad_link, {.seats = 0});
        race.finish();
        BOOST_TEST(finishes == 2);
        BOOST_TEST((race.agrees(early) && race.agrees(late) && race.agrees(player)));
        BOOST_TEST(race.late_rows(0) == 0U);
    }
}

BOOST_AUTO_TEST_CASE(nothing_newer_than_the_delay_reaches_a_spectator) {
    constexpr std::uint32_t ticks = 400;
    constexpr std::uint32_t delay = 90;
    RoomSpec rules = sprint_rules(2, 1, ticks);
    rules.spectator_delay = 3s;
    NetworkedRace race{rules};
    race.after_row = [&](Room& room) {
        if (race.tick() == 300) {
            room.broadcast(bytes_of("tick 300"));
        }
    };
    race.join(clean_link);
    race.run_to_tick(250);
    Puppet spy{race, {.seats = 0, .room = "room"}};
    spy.say(message::Loaded{});
    while (race.tick() < ticks) {
        spy.say(message::SnapshotRequest{});
        spy.send({.rows_received = race.tick()});
        spy.run_for(100ms);
    }
    const std::size_t downs_before_the_end = spy.downs.size();
    BOOST_REQUIRE(downs_before_the_end > 100);
    for (const auto& [bytes, live_tick] : spy.downs) {
        const Down down = decode_down(bytes).value();
        BOOST_REQUIRE(down.first_tick + down.row_count <= live_tick - delay + (live_tick == ticks ? 3 : 0));
        BOOST_REQUIRE(down.hash ==
                      static_cast<std::uint32_t>(race.live[0].hashes[down.first_tick + down.row_count - 1]));
    }
    for (const auto& [bytes, live_tick] : spy.messages) {
        const Message message = decode_message(bytes).value();
        if (const auto* const snapshot = std::get_if<message::Snapshot>(&message);
            snapshot && live_tick < ticks) {
            BOOST_TEST(must(decode_snapshot(race.result().race, snapshot->state)).tick == live_tick - delay);
        } else if (std::holds_alternative<message::Game>(message)) {
            BOOST_TEST(live_tick == 300 + delay);
        }
    }
    BOOST_TEST((spy.heard<message::Snapshot>().size() > 10 && spy.heard<message::Snapshot>().size() <= 20));
    BOOST_TEST(spy.heard<message::Game>().size() == 1U);
    spy.run_for(2800ms);
    BOOST_TEST(spy.heard<message::Outcome>().empty());
    spy.run_for(300ms);
    BOOST_TEST(spy.heard<message::Outcome>().at(0).final_hash == race.live[0].hashes.back());
}

BOOST_AUTO_TEST_CASE(a_message_that_waits_for_the_delay_is_not_lost_when_the_next_lobby_opens) {
    RoomSpec rules = sprint_rules(2, 1);
    rules.spectator_delay = 3s;
    rules.races = 2;
    NetworkedRace race{rules};
    race.join(clean_link);
    Puppet spectator{race, {.seats = 0, .room = "room"}};
    spectator.get_ready_and_load();
    spectator.run_until([&] { return race.tick() == 60; });
    // It never acknowledges the last row, so the room waits for it as long as it may.
    spectator.run_for(rules.spectator_delay + Limits{}.linger_time_max - 1s);
    spectator.say(message::Game{bytes_of("echo")});
    spectator.run_for(500ms);
    BOOST_TEST(spectator.heard<message::Game>().empty());
    spectator.run_for(1s);
    BOOST_TEST(race.status().race == 2U);
    BOOST_TEST(spectator.heard<message::Game>().size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_stopped_race_tells_a_delayed_spectator_nothing_of_its_state) {
    RoomSpec rules = sprint_rules(2, 1, 400);
    rules.spectator_delay = 3s;
    NetworkedRace race{rules};
    race.join(clean_link);
    Puppet spy{race, {.seats = 0, .room = "room"}};
    spy.get_ready_and_load();
    spy.run_until([&] { return race.tick() > 100; });
    race.network.server().shard().close_room(race.network.now(), "room");
    spy.run_for(100ms);
    BOOST_TEST(spy.closed_for(CloseReason::room_closed));
    BOOST_TEST(spy.heard<message::Outcome>().empty());
}

BOOST_AUTO_TEST_CASE(a_strict_room_goes_at_the_pace_of_its_slowest_player_and_misses_no_input) {
    for (const Duration delay : {1ms, 100ms}) {
        NetworkedRace race{strict_rules(2, 600)};
        SimulatedClient& quick = race.join({.delay = 500us});
        SimulatedClient& slow = race.join({.delay = delay});
        race.run_to_tick(1);
        const Instant start = race.network.now();
        race.run_until([&] { return race.tick() >= 500; });
        BOOST_CHECK(std::chrono::abs(race.network.now() - start - 499 * 2 * delay) < 30ms);
        race.finish();
        BOOST_TEST(race.late_rows(0) + race.late_rows(1) == 0U);
        BOOST_TEST(race.result().occasion.strict);
        BOOST_TEST((race.agrees(quick) && race.agrees(slow)));
    }
}

BOOST_AUTO_TEST_CASE(a_strict_room_survives_loss_and_stops_waiting_for_a_silent_player) {
    NetworkedRace race{strict_rules(2, 600)};
    SimulatedClient& lossy = race.join({.delay = 5ms, .loss_ppm = 100'000});
    SimulatedClient& sleeper = race.join({.delay = 5ms});
    race.run_to_tick(100);
    const std::uint32_t before = race.tick();
    sleeper.paused_until = race.network.now() + 5s;
    race.network.run_for(2900ms);
    BOOST_TEST(race.tick() <= before + 3);
    race.network.run_for(2s);
    BOOST_TEST(race.tick() > before + 60);
    race.finish();
    BOOST_TEST(race.late_rows(0) == 0U);
    BOOST_TEST(race.late_rows(1, 400) == 0U);
    BOOST_TEST((race.agrees(lossy) && race.agrees(sleeper)));
}

BOOST_AUTO_TEST_CASE(races_go_on_past_the_wrap_of_their_number_on_the_wire) {
    RoomSpec rules = strict_rules(1, 3);
    rules.races = 260;
    rules.results_time = {};
    NetworkedRace race{rules};
    SimulatedClient& client = race.join({.delay = 10ms, .jitter = 5ms});
    race.finish();
    BOOST_TEST(race.races().size() == 260U);
    BOOST_TEST(race.network.server().shard().statistics().inputs_due == 3 * 260U);
    BOOST_TEST(race.network.server().shard().statistics().inputs_late == 0U);
    BOOST_TEST(race.agrees(client));
}

BOOST_AUTO_TEST_CASE(the_longest_down_fits_a_packet_and_is_read_at_any_alignment) {
    const Bytes rows(coded_rows_bytes_max, 7);
    const Bytes payload = encode(Down{.first_tick = 9, .clock_ahead = -3, .rows = rows, .race = 2});
    BOOST_TEST(payload.size() <= payload_bytes_max);
    for (std::size_t offset = 0; offset < 8; ++offset) {
        Bytes datagram(offset);
        datagram.insert(datagram.end(), payload.begin(), payload.end());
        const Down down = decode_down(ByteView{datagram}.subspan(offset)).value();
        BOOST_CHECK(down.first_tick == 9 && down.clock_ahead == -3 && down.race == 2);
        BOOST_CHECK(std::ranges::equal(down.rows, rows) && down.rows.data() > datagram.data() &&
                    down.rows.data() < datagram.data() + datagram.size());
    }
    BOOST_TEST(!decode_down(ByteView{payload}.first(payload.size() / 2)));
}

BOOST_AUTO_TEST_CASE(commands_wait_for_room_in_a_row_and_messages_for_a_slow_client_are_refused) {
    NetworkedRace race{sprint_rules(2, 1)};
    SimulatedClient& client = race.join(clean_link);
    int issued = 0;
    int sent = 0;
    race.after_row = [&](Room& room) {
        if (race.tick() == 10) {
            BOOST_TEST(!room.issue({.kart = 2}));
            BOOST_TEST(!room.send(1, Bytes(game_message_bytes_max + 1)));
            for (int attempt = 0; attempt < 200; ++attempt) {
                issued += room.issue({.kind = CommandKind::bananas, .values = {1}}) ? 1 : 0;
                sent += room.send(1, Bytes(game_message_bytes_max)) ? 1 : 0;
            }
        }
    };
    int received = 0;
    client.on_notice = [&](const Notice& notice) {
        received += std::holds_alternative<notice::GameMessage>(notice) ? 1 : 0;
    };
    race.finish();
    BOOST_TEST(issued == 64);
    BOOST_TEST(race.result().state.karts[0].bananas == 64);
    BOOST_CHECK(race.live[0].rows[25].command_count == 4 && race.live[0].rows[26].command_count == 0);
    BOOST_TEST((sent == 48 && received == 48));
    BOOST_TEST(race.agrees(client));
}

BOOST_AUTO_TEST_CASE(the_example_thunderbolt_spins_those_ahead_once_for_each_lap) {
    using examples::Thunderbolt;
    Thunderbolt thunderbolt;
    RaceCollector collector;
    ObserverGroup observers{{&collector, &thunderbolt}};
    NetworkSimulation network{bare_server(), observers, 1};
    const RoomSpec rules = room_rules(setup_for(2, 2), 1);
    BOOST_REQUIRE(!network.create_room(rules));

    // A novice who starts two seconds late, and keeps pressing the button.
    SimulatedClient& client = network.add_client(clean_link, {.room = "room"});
    Driver driver{rules.race, 0, BotSkill::novice};
    client.drive = [&](Instant now, ClientSession& session) {
        while (session.wants_input(now)) {
            const RaceState& state = session.predictor()->predicted();
            Input input = state.tick < 150 ? Input{} : driver.drive(rules.race, rules.arena->line, state);
            input.set(Thunderbolt::throw_button, state.tick % 10 == 0);
            session.submit(now, std::array{input});
        }
    };
    std::vector<Bytes> news;
    std::vector<int> spun;
    client.on_notice = [&](const Notice& notice) {
        if (const auto* const message = std::get_if<notice::GameMessage>(&notice)) {
            news.push_back(message->data);
        } else if (const auto* const seen = std::get_if<notice::RaceEvent>(&notice);
                   seen && seen->certainty == Certainty::confirmed &&
                   seen->event.kind == EventKind::spin_out) {
            spun.push_back(seen->event.kart);
        }
    };
    network.run();

    constexpr auto armed = static_cast<std::uint8_t>(Thunderbolt::News::armed);
    constexpr auto thrown = static_cast<std::uint8_t>(Thunderbolt::News::thrown);
    BOOST_CHECK(news == (std::vector<Bytes>{{armed, 1}, {armed, 0}, {thrown, 0}}));
    BOOST_CHECK(spun == std::vector{1});
    BOOST_TEST(client.session.statistics().desyncs == 0U);
    const Verification verification =
        verify_replay(collector.races().at(0).replay, [](const Digest&) { return Result{ring_track()}; });
    BOOST_CHECK(verification.verdict == Verdict::reproduced);
}

BOOST_AUTO_TEST_CASE(a_replay_is_handed_out_as_the_race_runs) {
    struct Appender : Recorder {
        void on_replay_bytes(const Room&, Bytes bytes) override {
            file.insert(file.end(), bytes.begin(), bytes.end());
        }
        void on_recorded(const Room&, std::shared_ptr<const RaceRecord>) override {}
        Bytes file;
    } appender;
    NetworkSimulation network{bare_server(), appender, 1};
    BOOST_REQUIRE(!network.create_room(sprint_rules(2, 1, 600)));
    network.add_client(clean_link, {.room = "room"});
    network.run_for(9s);
    const std::uint32_t tick = network.server().shard().room_status("room").value().tick;
    BOOST_TEST(tick > 180U);
    BOOST_TEST(read_replay(appender.file).replay.value().rows.size() == tick / 60 * 60);
}

BOOST_AUTO_TEST_SUITE_END()
