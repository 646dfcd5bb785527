#include <algorithm>
#include <cstddef>

#include "codec/files.hpp"
#include "codec/text.hpp"
#include "codec/track_codec.hpp"
#include "local/race_plan.hpp"
#include "race/step.hpp"
#include "replay/writer.hpp"
#include "tests/client/c/handles.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/ring.hpp"

using namespace kartstep;
using namespace kartstep::test;

BOOST_AUTO_TEST_SUITE(offline)

/// One lap of a track that is not built in, whose handle is freed at once.
Session ring_race(std::uint32_t karts = 2) {
    const TrackHandle track = track_from(encode_track(ring_data()));
    Session session =
        Session::offline({.seed = 5, .track = track.get(), .name = "Zoë\n", .karts = karts, .laps = 1});
    session.hand_to_bot();
    return session;
}

Bytes replay_of(const Session& session) {
    const void* first = nullptr;
    std::uint32_t count = 0;
    ok(kartstep_session_encode_replay(session.get(), &first, &count));
    const ByteView file{static_cast<const std::uint8_t*>(first), count};
    return {file.begin(), file.end()};
}

BOOST_AUTO_TEST_CASE(a_plane_climbs_and_loops_as_the_header_says) {
    const std::array vehicles{"dkr/plane", "dkr/exact"};
    const Session session = Session::offline({.vehicles = vehicles.data(), .vehicle_count = 2, .karts = 2});
    BOOST_TEST(session.kart(0).model == KARTSTEP_MODEL_DKR_PLANE);
    BOOST_TEST(session.kart(1).model == KARTSTEP_MODEL_DKR_EXACT);
    const auto fly = [&](float y, std::uint32_t buttons, double seconds) {
        ok(kartstep_session_set_input(session.get(), 0, 0, y, KARTSTEP_BUTTON_ACCELERATE | buttons));
        session.update(seconds);
    };
    fly(-0.5F, 0, 5.5);
    BOOST_TEST(session.position(0).y > session.position(1).y + 2);
    BOOST_TEST(session.kart(0).material == -1);
    BOOST_TEST(session.kart(1).material >= 0);

    for (int press = 0; press < 2; ++press) {
        fly(0, KARTSTEP_BUTTON_DRIFT, 2 * one_tick);
        fly(0, 0, 2 * one_tick);
    }
    const float heading = session.pose().heading;
    double lowest_up = 1;
    for (int frame = 0; frame < 60; ++frame) {
        fly(0, 0, 0.02);
        const kartstep_pose pose = session.pose();
        lowest_up = std::min(lowest_up, turned_by(point(pose.rotation), pose.rotation[3], {0, 1, 0}).y);
        BOOST_TEST(std::abs(pose.heading - heading) < 0.01F);
        BOOST_TEST(session.kart().speed > 10);
    }
    BOOST_TEST(lowest_up < -0.99);
}

BOOST_AUTO_TEST_CASE(a_race_of_every_model_reports_its_laps_pickups_and_standings) {
    const std::array vehicles{"dkr/diddy", "pod/sebulba", "grip/tux", "momentum/runner"};
    const Session session =
        Session::offline({.vehicles = vehicles.data(), .vehicle_count = 4, .karts = 4, .laps = 1});
    session.hand_to_bot();
    BOOST_TEST(session.state().time == -3);
    std::vector<std::int32_t> finishers;
    int pickups = 0;
    while (session.state().phase == KARTSTEP_PHASE_RACING) {
        session.update(one_tick);
        const kartstep_state state = session.state();
        for (const Session::Polled& event : session.events()) {
            BOOST_REQUIRE((event.certainty == KARTSTEP_CONFIRMED && event.fresh == 1));
            BOOST_REQUIRE((event.kind == KARTSTEP_EVENT_RACE_ENDED) <= (state.end != KARTSTEP_END_NONE));
            if (event.kind == KARTSTEP_EVENT_FINISH) {
                finishers.push_back(event.kart);
                BOOST_TEST(std::abs(session.kart(static_cast<std::uint32_t>(event.kart)).lap_start -
                                    state.time) <= one_tick);
            } else if (event.kind == KARTSTEP_EVENT_PICKUP) {
                ++pickups;
                BOOST_TEST(state.pickups_present[event.value] == 0);
            }
        }
    }
    BOOST_TEST(session.state().end == KARTSTEP_END_ALL_FINISHED);
    BOOST_TEST(pickups > 0);
    BOOST_REQUIRE(finishers.size() == 4U);
    for (std::uint32_t index = 0; index < 4; ++index) {
        const auto kart = filled<kartstep_kart>(kartstep_session_get_standing, session.get(), index);
        BOOST_TEST(static_cast<std::int32_t>(kart.index) == finishers[index]);
        BOOST_TEST(kart.place == index + 1);
        BOOST_TEST(kart.model == static_cast<std::int32_t>(kart.index));
        BOOST_TEST(kart.vehicle == vehicles.at(kart.index));
        BOOST_TEST(kart.seat == (kart.index == 0 ? 0 : -1));
    }
}

BOOST_AUTO_TEST_CASE(the_frame_rate_changes_neither_the_race_nor_where_a_kart_is_drawn) {
    const Session whole = ring_race();
    whole.update(6.25);
    for (const int rate : {4, 60, 144, 1000}) {
        const Session session = ring_race();
        for (int frame = 0; frame < rate * 25 / 4; ++frame) {
            session.update(1.0 / rate);
        }
        BOOST_TEST(session.state().hash == whole.state().hash);
        BOOST_TEST(length(session.position() - whole.position()) < 0.001);
    }
    // 6.25 s is half-way through a tick.
    const Real3 after = whole.position(0, KARTSTEP_POSE_LATEST);
    const Session earlier = ring_race();
    earlier.update(6.25 - one_tick);
    const Real3 before = earlier.position(0, KARTSTEP_POSE_LATEST);
    BOOST_TEST(length(after - before) > 0.3);
    BOOST_TEST(length(whole.position() - (before + after) * 0.5) < 0.001);
    BOOST_TEST(length(point(whole.pose(0, KARTSTEP_POSE_LATEST).velocity) - (after - before) * 30) < 0.01);
}

BOOST_AUTO_TEST_CASE(a_tap_between_two_ticks_counts_for_one_and_each_seat_has_its_own_kart) {
    const Session session = Session::offline({.karts = 2, .seats = 2});
    ok(kartstep_session_set_input(session.get(), 1, 0, 1, KARTSTEP_BUTTON_GAME));
    session.press(KARTSTEP_BUTTON_ITEM);
    session.press(0);
    session.update(one_tick);
    BOOST_TEST(session.kart().buttons == std::uint32_t{KARTSTEP_BUTTON_ITEM});
    session.update(one_tick);
    BOOST_TEST(session.kart().buttons == 0U);
    BOOST_TEST(session.kart(1).buttons == std::uint32_t{KARTSTEP_BUTTON_GAME});
    BOOST_TEST(session.kart(1).input_y == 1);
}

BOOST_AUTO_TEST_CASE(a_respawn_is_one_cut_and_no_glide) {
    const Session session = ring_race(1);
    session.update(6);
    ok(kartstep_session_set_bot(session.get(), 0, KARTSTEP_BOT_NONE));
    const std::uint32_t cuts = session.pose().cuts;
    session.press(KARTSTEP_BUTTON_RECOVER);
    session.press(0);
    session.update(one_tick / 4);
    BOOST_TEST(session.kart().recovering == 1U);
    BOOST_CHECK(session.position() == session.position(0, KARTSTEP_POSE_LATEST));
    for (int frame = 0; frame < 400; ++frame) {
        session.update(one_tick / 4);
    }
    BOOST_TEST(session.kart().respawns == 1U);
    BOOST_TEST(session.pose().cuts == cuts + 1);
}

BOOST_AUTO_TEST_CASE(a_saved_race_verifies_plays_and_seeks) {
    const Session live = ring_race();
    live.update(8.01);
    const kartstep_state midway = live.state();
    const Real3 midway_position = live.position(1);
    const Bytes early = replay_of(live);
    live.update(60);
    const TemporaryFolder folder;
    const std::string path = (folder / "race.ksr").string();
    ok(kartstep_session_save_replay(live.get(), path.c_str()));

    const auto source = sized<kartstep_replay_source>({.path = path.c_str()});
    BOOST_TEST(verification_of(source).verdict == KARTSTEP_VERDICT_REPRODUCED);
    BOOST_TEST(verification_of(source).final_hash == live.state().hash);
    BOOST_TEST(verification_of(source_of(early)).final_hash == midway.hash);

    const Session replay = Session::replay(source);
    BOOST_TEST(replay.kart().name == R"(Zoë\x0a)");
    replay.update(3600);
    BOOST_TEST(replay.state().hash == live.state().hash);
    BOOST_TEST(replay.state().time == replay.state().end_time);
    BOOST_CHECK(
        std::ranges::equal(replay.events(), live.events(), {}, &kartstep_event::id, &kartstep_event::id));

    ok(kartstep_session_seek(replay.get(), midway.time));
    BOOST_TEST(replay.state().phase == KARTSTEP_PHASE_RACING);
    BOOST_TEST(replay.state().hash == midway.hash);
    BOOST_TEST(length(replay.position(1) - midway_position) < 0.001);
    ok(kartstep_session_seek(replay.get(), -HUGE_VAL));
    BOOST_TEST(replay.state().tick == 0U);
    ok(kartstep_session_seek(replay.get(), HUGE_VAL));
    BOOST_TEST(replay.state().hash == live.state().hash);
    BOOST_TEST(replay.events().empty());
    BOOST_TEST(fails(kartstep_session_seek(replay.get(), NAN), KARTSTEP_ERROR_ARGUMENT, "time"));

    const Session stopped = Session::replay(source_of(early));
    stopped.update(60);
    BOOST_TEST(stopped.state().end == KARTSTEP_END_STOPPED);
    BOOST_TEST(stopped.events().back().text == "it was saved before its end");
    const Session empty = Session::replay(source_of(replay_of(ring_race())));
    BOOST_TEST(empty.events().back().kind == KARTSTEP_EVENT_RACE_ENDED);
}

BOOST_AUTO_TEST_CASE(a_ghost_keeps_level_with_a_race_that_is_driven_the_same_way) {
    const Session first = ring_race(1);
    first.update(60);
    const Bytes file = replay_of(first);
    const Session ghost = Session::replay(source_of(file));
    const Session live = Session::offline({.rules_of = ghost.get(), .karts = 1});
    live.hand_to_bot();
    double widest_gap = 0;
    while (live.state().phase == KARTSTEP_PHASE_RACING) {
        live.update(1.0 / 75);
        ok(kartstep_session_seek(ghost.get(), live.state().time));
        widest_gap = std::max(widest_gap, length(ghost.position() - live.position()));
    }
    BOOST_TEST(widest_gap < 0.001);
    BOOST_TEST(ghost.pose().cuts == 0U);
    const std::string rules = verification_of(source_of(file)).rules_hash;
    BOOST_TEST(rules.size() == 64U);
    BOOST_TEST(verification_of(source_of(replay_of(live))).rules_hash == rules);
}

BOOST_AUTO_TEST_CASE(a_damaged_replay_is_a_verdict_and_one_cut_short_still_plays) {
    const Session live = ring_race();
    live.update(60);
    Bytes file = replay_of(live);
    const kartstep_replay_source cut = source_of(ByteView{file}.first(file.size() - 10));
    BOOST_TEST(verification_of(cut).verdict == KARTSTEP_VERDICT_INCOMPLETE);
    const Session replay = Session::replay(cut);
    replay.update(8);
    BOOST_TEST(replay.kart().distance > 20);

    file[file.size() / 2] ^= 1;
    const kartstep_replay_source damaged = source_of(file);
    BOOST_TEST(verification_of(damaged).verdict == KARTSTEP_VERDICT_CORRUPT);
    kartstep_session* session = nullptr;
    BOOST_TEST(fails(kartstep_session_open_replay(&damaged, &session), KARTSTEP_ERROR_INPUT,
                     verification_of(damaged).reason));
    BOOST_TEST(verification_of(source_of(ByteView{file}.subspan(1))).verdict == KARTSTEP_VERDICT_CORRUPT);

    const TemporaryFolder folder;
    BOOST_TEST(fails(kartstep_session_save_replay(live.get(), (folder / "absent/race.ksr").c_str()),
                     KARTSTEP_ERROR_INPUT, "race.ksr"));
}

BOOST_AUTO_TEST_CASE(a_replay_whose_inputs_were_changed_says_so_once_whether_played_or_sought) {
    const LoadedTrack track = must(load_track(ring_data()));
    kartstep::Setup setup = setup_for(1);
    setup.track_hash = track.hash;
    const Race race = must(Race::create(setup, track.track));
    ReplayWriter writer{race, {}, TrackStorage::embedded};
    RaceState state = initial_state(race);
    for (Events events; state.tick < 200;) {
        step(race, state, {}, events);
        writer.add({.inputs = {Input{.buttons = state.tick > 130 ? button::a : std::uint16_t{}}}}, state);
    }
    writer.finish(state, "enough");
    const Bytes file = writer.take();
    BOOST_TEST(verification_of(source_of(file)).verdict == KARTSTEP_VERDICT_MISMATCH);

    for (const auto move_on : {kartstep_session_update, kartstep_session_seek}) {
        const Session replay = Session::replay(source_of(file));
        ok(move_on(replay.get(), 60));
        ok(kartstep_session_seek(replay.get(), -3));
        replay.update(60);
        std::vector<Session::Polled> events = replay.events();
        std::erase_if(events, [](const auto& event) { return event.kind != KARTSTEP_EVENT_DESYNCED; });
        BOOST_REQUIRE(events.size() == 1U);
        // The file has a hash for each second.
        BOOST_TEST(events[0].tick == 150U);
    }
}

std::string rules_hash_of(const Session& session) {
    return verification_of(source_of(replay_of(session))).rules_hash;
}

std::string rules_hash_of(const RaceRules& rules) {
    return to_hex(rules_hash(make_race(rules, LoadedContent{}).race.setup()));
}

BOOST_AUTO_TEST_CASE(options_by_key_make_the_same_rules_as_in_cpp) {
    const std::array options{"settings=weight=2", "physics=1", "cheats=vitaminb", "cheats=bogusbananas",
                             "laps=2"};
    const Session session = Session::offline({.laps = 5, .options = options.data(), .option_count = 5});
    const RaceRules rules{.laps = 2, .cheats = {true, true}, .settings = {"weight=2"}, .physics = 1};
    BOOST_TEST(rules_hash_of(session) == rules_hash_of(rules));
    // Each option counts toward the hash.
    BOOST_TEST(rules_hash_of(rules) !=
               rules_hash_of(RaceRules{.laps = 2, .cheats = rules.cheats, .physics = 1}));
    BOOST_TEST(rules_hash_of(rules) !=
               rules_hash_of(RaceRules{.laps = 2, .settings = rules.settings, .physics = 1}));
}

BOOST_AUTO_TEST_CASE(an_option_that_is_a_path_unknown_or_out_of_range_is_refused) {
    const auto refused = [](const std::string& option, const char* words) {
        const char* const text = option.c_str();
        const auto options = sized<kartstep_offline_options>({.options = &text, .option_count = 1});
        kartstep_session* session = nullptr;
        return fails(kartstep_session_open_offline(&options, &session), KARTSTEP_ERROR_INPUT, words);
    };
    const TemporaryFolder folder;
    const std::string path = folder / "ring.kstrack";
    write_file(path, encode_track(ring_data()));
    BOOST_TEST(refused("track=" + path, "ring.kstrack"));
    BOOST_TEST(refused("cheets=vitaminb", "cheats"));
    BOOST_TEST(refused("physics=999", "physics"));
    BOOST_TEST(refused("laps", "KEY=VALUE"));
}

BOOST_AUTO_TEST_CASE(release_1s_options_end_before_the_options_by_key) {
    const char* const beyond = "laps=9";
    const kartstep_offline_options options{.size = offsetof(kartstep_offline_options, options),
                                           .laps = 2,
                                           .options = &beyond,
                                           .option_count = 1};
    kartstep_session* session = nullptr;
    ok(kartstep_session_open_offline(&options, &session));
    BOOST_TEST(filled<kartstep_state>(kartstep_session_get_state, session).laps == 2U);
    kartstep_session_free(session);
}

BOOST_AUTO_TEST_CASE(laps_and_splits_are_the_same_live_verified_and_in_a_replay_that_goes_back) {
    const auto times = [](auto function, const Session& session) {
        std::vector<double> all;
        for (double seconds = 0;
             function(session.get(), 0, static_cast<std::uint32_t>(all.size()), &seconds) == KARTSTEP_OK;) {
            all.push_back(seconds);
        }
        return all;
    };
    const TrackHandle track = track_from(encode_track(ring_data()));
    const Session live = Session::offline({.track = track.get(), .karts = 1, .laps = 2});
    live.hand_to_bot();
    live.update(100);
    const std::vector<double> laps = times(kartstep_session_get_lap_time, live);
    const std::vector<double> splits = times(kartstep_session_get_split, live);
    BOOST_REQUIRE(laps.size() == 2U && splits.size() == 4U);
    BOOST_TEST(std::abs(laps[0] + laps[1] - live.kart().lap_start) < 1e-9);
    BOOST_TEST((splits[1] < laps[0] && laps[0] < splits[2]));

    const void* bytes = nullptr;
    std::uint32_t size = 0;
    ok(kartstep_session_encode_replay(live.get(), &bytes, &size));
    const kartstep_replay_source source = source_of({static_cast<const std::uint8_t*>(bytes), size});
    BOOST_REQUIRE(verification_of(source).kart_count == 1U);
    const auto verified = filled<kartstep_verified_kart>(kartstep_get_verified_kart, 0U);
    BOOST_REQUIRE(verified.lap_count == 2U && verified.split_count == 4U);
    BOOST_TEST(verified.lap_times_us[1] == std::llround(laps[1] * 1e6));
    BOOST_TEST(verified.splits_us[3] == std::llround(splits[3] * 1e6));

    const Session replay = Session::replay(source);
    ok(kartstep_session_seek(replay.get(), 100));
    BOOST_TEST(times(kartstep_session_get_split, replay) == splits);
    ok(kartstep_session_seek(replay.get(), splits[0] + 0.1));
    BOOST_TEST(times(kartstep_session_get_split, replay) == std::vector{splits[0]});
    BOOST_TEST(times(kartstep_session_get_lap_time, replay).empty());
    ok(kartstep_session_seek(replay.get(), 100));
    BOOST_TEST(times(kartstep_session_get_lap_time, replay) == laps);
}

BOOST_AUTO_TEST_CASE(a_kart_off_the_course_is_told_when_it_will_be_put_back) {
    const TrackHandle track = track_from(encode_track(ring_data(50_fx, false)));
    const Session session = Session::offline({.track = track.get(), .karts = 1});
    session.press(KARTSTEP_BUTTON_ACCELERATE);
    for (int tick = 0; tick < 600 && session.kart().off_course == 0; ++tick) {
        session.update(one_tick);
    }
    const double seconds = session.kart().recovery_in;
    BOOST_TEST(seconds > 4);
    session.update(seconds - one_tick);
    BOOST_TEST(session.kart().respawns == 0U);
    session.update(one_tick);
    BOOST_TEST(session.kart().respawns == 1U);
    BOOST_TEST(session.kart().off_course == 0U);
}

BOOST_AUTO_TEST_SUITE_END()
