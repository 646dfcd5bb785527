// The classes between a game's controls and its picture, used as a C++ game would use them.

#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <numbers>
#include <stdexcept>
#include <string>
#include <vector>

#include "client/event_merger.hpp"
#include "client/offline_session.hpp"
#include "client/replay_session.hpp"
#include "client/smoother.hpp"
#include "codec/error.hpp"
#include "race/step.hpp"
#include "tests/support/darts.hpp"
#include "tests/support/network.hpp"

using namespace kartstep;
using namespace kartstep::test;

BOOST_AUTO_TEST_SUITE(presentation)

constexpr Input accelerating{.buttons = button::a};

/// Two karts: 3 s of countdown, then 2 s of racing.
Race five_second_race() {
    Setup setup = setup_for(2);
    setup.time_limit_ticks = 60;
    setup.track_hash = ring_track().hash;
    return must(Race::create(setup, ring_track().track));
}

std::vector<Notice> notices_of(LocalSession& session) {
    std::vector<Notice> notices;
    while (const std::optional<Notice> notice = session.poll_notice()) {
        notices.push_back(*notice);
    }
    return notices;
}

BOOST_AUTO_TEST_CASE(each_tap_between_reads_lasts_a_tick_and_a_backlog_ends_as_held) {
    InputLatch latch;
    const auto reads = [&] {
        std::string text;
        for (int tick = 0; tick < 5; ++tick) {
            text += latch.read().held(button::a) ? '1' : '0';
        }
        return text;
    };
    latch.set(accelerating);
    latch.set({});
    BOOST_TEST(latch.read().held(button::a));
    latch.set(accelerating);
    latch.set({});
    BOOST_TEST(reads() == "01000");

    for (int tap = 0; tap < 50; ++tap) {
        latch.set(accelerating);
        latch.set({});
    }
    latch.set({.x = 7, .buttons = button::a});
    BOOST_TEST(reads() == "10111");
    BOOST_TEST(latch.read().x == 7);
}

BOOST_AUTO_TEST_CASE(an_event_is_fresh_once_unless_a_rollback_moves_it_far) {
    EventMerger merger;
    const auto fresh = [&](std::uint32_t tick, Certainty certainty) {
        Event event{};
        event.kind = EventKind::pickup;
        event.tick = tick;
        merger.push(notice::RaceEvent{event, certainty});
        return merger.poll().value().fresh;
    };
    BOOST_TEST(fresh(100, Certainty::predicted));
    BOOST_TEST(!fresh(100, Certainty::cancelled));
    BOOST_TEST(!fresh(106, Certainty::predicted));
    BOOST_TEST(!fresh(106, Certainty::cancelled));
    BOOST_TEST(fresh(113, Certainty::predicted));
    BOOST_TEST(!fresh(113, Certainty::confirmed));
    BOOST_TEST(fresh(114, Certainty::confirmed));

    BOOST_TEST(fresh(200, Certainty::predicted));
    merger.push(notice::Loaded{2});
    const auto cancelled = std::get<notice::RaceEvent>(merger.poll().value().notice);
    BOOST_CHECK(cancelled.certainty == Certainty::cancelled && cancelled.event.tick == 200);
    BOOST_TEST(std::holds_alternative<notice::Loaded>(merger.poll().value().notice));
    BOOST_TEST(!merger.poll());
}

BOOST_AUTO_TEST_CASE(a_hit_that_a_rollback_moves_is_fresh_again_only_from_another_kart) {
    EventMerger merger;
    const auto fresh = [&](std::uint32_t tick, std::uint8_t by, Certainty certainty) {
        merger.push(notice::RaceEvent{{.tick = tick, .kind = EventKind::hit, .other = by}, certainty});
        return merger.poll().value().fresh;
    };
    BOOST_TEST(fresh(100, 1, Certainty::predicted));
    BOOST_TEST(!fresh(100, 1, Certainty::cancelled));
    BOOST_TEST(fresh(100, 2, Certainty::confirmed));
    BOOST_TEST(!fresh(112, 1, Certainty::confirmed));
}

Race dart_race(const GameFile& file = dart_game()) {
    const LoadedTrack track = must(load_track(dart_track()));
    Setup setup = setup_for(2);
    setup.track_hash = track.hash;
    setup.game = must(compile("darts", file));
    return must(Race::create(setup, track.track));
}

/// Kart 0 stands on the grid, and throws a dart in one tick or in none.
struct DartThrow {
    /// From the start, as a rollback would.
    void run(std::uint32_t throw_tick, std::uint32_t until) {
        RaceState state = initial_state(race);
        for (Events events; state.tick < until;) {
            step(race, state,
                 {.inputs = {state.tick == throw_tick ? Input{.buttons = button::item} : Input{}}}, events);
            trail.record(race, state);
        }
    }
    [[nodiscard]] Real3 drawn() const {
        BOOST_REQUIRE(smoother.objects().size() == 1);
        return smoother.objects()[0].position;
    }
    [[nodiscard]] Real3 actual(std::uint32_t tick) const {
        return to_double(trail.objects(tick)[0].position);
    }

    Race race = dart_race();
    PoseTrail trail{race, initial_state(race)};
    Smoother smoother{trail};
};

BOOST_FIXTURE_TEST_CASE(a_shot_that_is_heard_of_late_flies_out_of_its_kart_and_catches_up, DartThrow) {
    run(0, 105);
    smoother.cut_to(trail, 105);
    BOOST_TEST(smoother.objects().empty());
    run(100, 120);
    BOOST_REQUIRE(length(actual(105) - smoother.pose(0).position) > 5);
    smoother.show(trail, 105, 0);
    BOOST_TEST(length(drawn() - smoother.pose(0).position) < 1e-6);
    smoother.show(trail, 120, 0.5);
    BOOST_TEST(length(drawn() - actual(120)) < 0.01);
}

BOOST_FIXTURE_TEST_CASE(a_shot_whose_launch_a_rollback_moves_does_not_jump, DartThrow) {
    run(100, 110);
    smoother.cut_to(trail, 110);
    const Real3 before = drawn();
    run(103, 110);
    BOOST_REQUIRE(length(actual(110) - before) > 2);
    smoother.show(trail, 110, 0);
    BOOST_TEST(length(drawn() - before) < 1e-6);
}

BOOST_FIXTURE_TEST_CASE(a_shot_starts_from_where_its_kart_is_drawn, DartThrow) {
    run(100, 100);
    RaceState guessed = initial_state(race);
    guessed.tick = 100;
    guessed.karts[0].body.position.z += 3_fx;
    trail.record(race, guessed);
    smoother.cut_to(trail, 100);
    run(100, 101);
    smoother.show(trail, 100.01, 0.001);
    BOOST_REQUIRE(length(smoother.pose(0).position - trail.at(100, 0).pose.position) > 2.9);
    BOOST_TEST(length(drawn() - smoother.pose(0).position) < 0.05);
}

BOOST_AUTO_TEST_CASE(an_elimination_is_never_predicted) {
    GameFile file = dart_game();
    file.mode = Mode::elimination;
    file.interval = 1_fx;
    NoticeQueue notices;
    ClientStatistics statistics;
    Predictor predictor{dart_race(file), {0}, notices, statistics};
    RaceState near_the_time = predictor.confirmed();
    near_the_time.tick = 118;
    predictor.restore(near_the_time, {});
    for (int tick = 0; tick < 5; ++tick) {
        predictor.predict(std::vector{Input{}});
    }
    BOOST_TEST(predictor.predicted().karts[1].tally.eliminated());
    while (const std::optional<Notice> notice = notices.poll()) {
        const auto* const report = std::get_if<notice::RaceEvent>(&*notice);
        BOOST_CHECK(report == nullptr || report->event.kind != EventKind::eliminated);
    }
}

BOOST_AUTO_TEST_CASE(an_offline_race_marks_its_seats_as_players) {
    LocalPlayers players;
    const OfflineSession session{{five_second_race()}, players};
    BOOST_TEST(session.current_race().race.setup().karts[0].is_player);
    BOOST_TEST(!session.current_race().race.setup().karts[1].is_player);
}

BOOST_AUTO_TEST_CASE(an_offline_race_is_drawn_between_ticks_and_its_replay_shows_the_same) {
    LocalPlayers players;
    BOOST_CHECK_THROW((OfflineSession{{five_second_race(), 3}, players}), InputError);
    OfflineSession race{{five_second_race()}, players};
    players.set_input(0, accelerating);
    race.update(4s);
    race.update(-1s);
    const Real3 before = race.presenter().pose(0).position;
    race.update(std::chrono::nanoseconds{1s} / 60);
    BOOST_TEST(std::abs(race.presenter().tick() - 120.5) < 1e-6);
    const CurrentRace now = race.current_race();
    BOOST_TEST(now.latest.tick == 121U);
    const Real3 after = pose_of(now.race, now.latest, 0).position;
    const Real3 drawn = race.presenter().pose(0).position;
    BOOST_TEST(length(after - before) > 0.05);
    BOOST_TEST(length(drawn - (before + after) * 0.5) < 1e-6);

    race.update(1min);
    BOOST_TEST(race.has_ended());
    const auto result = std::get<notice::Finished>(notices_of(race).back()).result;
    BOOST_TEST(result->state.tick == 150U);

    const auto file = std::make_shared<const Replay>(read_replay(race.encode_replay()).replay.value());
    ReplaySession replay{must(ReplayPlayer::open(
        file, [](const Digest&) -> Result<LoadedTrack> { return Problem{"it is embedded"}; }))};
    replay.seek(120);
    replay.seek(120.5);
    BOOST_TEST(replay.presenter().cuts(0) == 1U);
    BOOST_TEST(length(replay.presenter().pose(0).position - drawn) < 1e-6);
    replay.update(1min);
    BOOST_TEST(std::get<notice::Finished>(notices_of(replay).back()).result->final_hash ==
               result->final_hash);
    replay.seek(std::nan(""));
    BOOST_TEST(replay.presenter().tick() == 0);
}

BOOST_AUTO_TEST_CASE(an_online_tap_reaches_the_server_once_and_the_picture_follows_each_race) {
    RoomSpec rules = room_rules(five_second_race().setup(), 1);
    rules.races = 2;
    rules.results_time = 0s;
    NetworkedRace race{rules};
    SimulatedClient& client = race.join(clean_link, {.keep_trail = true});
    LocalPlayers players;
    Presenter presenter;
    client.drive = [&](Instant now, ClientSession& session) { players.drive(now, session); };
    const auto draw_until = [&](RaceNumber number, double tick) {
        race.run_until([&] {
            presenter.update(client.session, race.network.time_of(client));
            return client.session.race_number() == number && presenter.tick() >= tick;
        });
        const CurrentRace now = current_race(client.session).value();
        BOOST_TEST(presenter.tick() < tick + 1);
        BOOST_TEST(now.latest.tick - presenter.tick() <= 1);
        BOOST_TEST(length(presenter.pose(0).position - pose_of(now.race, now.latest, 0).position) < 0.1);
    };
    BOOST_TEST(!presenter.has_race());
    draw_until(1, 100);
    players.set_input(0, accelerating);
    players.set_input(0, {});
    draw_until(2, 50);
    BOOST_TEST(std::ranges::count(race.live.front().rows, accelerating,
                                  [](const Row& row) { return row.inputs[0]; }) == 1);
}

BOOST_AUTO_TEST_CASE(a_presenter_refuses_a_session_that_keeps_no_trail) {
    NetworkedRace race{2, 1};
    const SimulatedClient& client = race.join(clean_link);
    race.run_to_tick(1);
    BOOST_CHECK_THROW(Presenter{}.update(client.session, race.network.now()), std::logic_error);
}

/// One kart whose angles a test sets by hand, in the game's 65,536ths of a turn.
template <class Model>
struct Posed {
    static Race one_kart() {
        Setup setup = setup_for(1);
        setup.vehicles[0].tuning = typename Model::Tuning{};
        return must(Race::create(setup, ring_track().track));
    }

    Model::State& model() { return std::get<typename Model::State>(state.karts[0].model); }
    Body& body() { return state.karts[0].body; }

    Race race = one_kart();
    RaceState state = initial_state(race);
};

Real3 axis_of(const Pose& pose, Real3 axis) {
    const auto [x, y, z, w] = pose.rotation();
    return axis + cross(Real3{x, y, z}, cross(Real3{x, y, z}, axis) + axis * w) * 2;
}

BOOST_AUTO_TEST_CASE(a_plane_stays_on_its_back_between_ticks_and_through_a_correction) {
    for (const auto angle : {&dkr::Chassis::pitch, &dkr::Chassis::roll}) {
        Posed<dkr::Plane> plane;
        plane.model().chassis.*angle = 32000;
        PoseTrail trail{plane.race, plane.state};
        Smoother smoother{trail};
        plane.model().chassis.*angle = -32000;
        ++plane.state.tick;
        trail.record(plane.race, plane.state);
        BOOST_TEST(axis_of(trail.at(0.5, 0).pose, {0, 1, 0}).y < -0.9999);

        --plane.state.tick;
        trail.record(plane.race, plane.state);
        for (int frame = 0; frame < 20; ++frame) {
            smoother.show(trail, 0, 0.02);
            BOOST_TEST(axis_of(smoother.pose(0), {0, 1, 0}).y < -0.99);
        }
    }
}

BOOST_FIXTURE_TEST_CASE(an_exact_car_that_has_swung_is_tilted_along_its_own_nose, Posed<dkr::Car>) {
    body().heading = {};
    body().pitch = 0.5_fx;
    body().roll = 0.25_fx;
    model().yaw = 8192;
    const Pose pose = pose_of(race, state, 0);
    const Real3 level = Real3{1, 0, 1} * (std::numbers::sqrt3 / 2 / std::numbers::sqrt2);
    BOOST_TEST(length(axis_of(pose, {0, 0, 1}) - level - Real3{0, 0.5, 0}) < 1e-4);
    BOOST_TEST(std::abs(axis_of(pose, {-1, 0, 0}).y - 0.25) < 1e-4);
}

BOOST_FIXTURE_TEST_CASE(a_body_does_not_go_round_as_a_pivot_ends, Posed<dkr::Car>) {
    for (const int heading : {32700, -32700}) {
        body().heading = {};
        model().yaw = 30720;
        PoseTrail trail{race, state};
        body().heading = dkr::to_angle(heading);
        model().yaw = 0;
        ++state.tick;
        trail.record(race, state);
        BOOST_TEST(axis_of(trail.at(state.tick - 0.5, 0).pose, {0, 0, 1}).z < -0.98);
    }
}

BOOST_AUTO_TEST_CASE(each_place_cuts_the_pose_once_however_short_the_move) {
    const Race race = must(Race::create(setup_for(1), ring_track().track));
    RaceState state = initial_state(race);
    PoseTrail trail{race, state};
    Smoother smoother{trail};
    Events events;
    while (state.tick < 300) {
        // The second comes while the kart is still recovering from the first.
        const bool placed = state.tick == 100 || state.tick == 105;
        step(race, state,
             placed ? Row{.commands = {Command{CommandKind::place, 0, {1}}}, .command_count = 1} : Row{},
             events);
        trail.record(race, state);
        smoother.show(trail, state.tick - 0.5, 1.0 / 30);
        if (placed) {
            BOOST_TEST(length(smoother.pose(0).position - pose_of(race, state, 0).position) == 0);
        }
    }
    BOOST_TEST(smoother.cuts(0) == 2U);
}

BOOST_AUTO_TEST_CASE(a_client_has_the_servers_times_and_none_from_a_desynced_state) {
    for (const bool desyncs : {false, true}) {
        NetworkedRace race{2, 1};
        SimulatedClient& client = race.join(clean_link);
        std::vector<KartTimes> served;
        race.after_row = [&](Room& room) { served = room.match().times(); };
        // Until the bot's second split, by when the client has heard of its first.
        for (std::uint32_t tick = 100; served.empty() || served[1].splits.size() < 2; tick += 5) {
            race.run_to_tick(tick);
            if (desyncs) {
                client.session.corrupt();
            }
        }
        const std::vector<KartTimes>& seen = client.session.predictor()->times();
        BOOST_REQUIRE(!served[1].splits.empty() && !seen[1].splits.empty());
        for (std::size_t kart = 0; kart < 2; ++kart) {
            for (std::size_t i = 0; i < seen[kart].splits.size(); ++i) {
                BOOST_TEST((seen[kart].splits[i] == served[kart].splits.at(i) ||
                            (desyncs && seen[kart].splits[i] == 0)));
            }
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()
