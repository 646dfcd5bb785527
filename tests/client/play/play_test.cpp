#include <boost/test/unit_test.hpp>
#include <cmath>
#include <fstream>
#include <sstream>

#include "client/play/controls.hpp"
#include "client/play/game_session.hpp"
#include "client/play/options.hpp"
#include "client/play/text.hpp"
#include "codec/track_codec.hpp"
#include "race/step.hpp"
#include "replay/writer.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/ring.hpp"

namespace kartstep::play {
namespace {

namespace tt = boost::test_tools;

constexpr std::uint32_t accelerate = KARTSTEP_BUTTON_ACCELERATE;
constexpr std::uint32_t brake = KARTSTEP_BUTTON_BRAKE;
constexpr std::uint32_t drift = KARTSTEP_BUTTON_DRIFT;

struct Parsed {
    std::variant<Options, int> result;
    std::string errors;
};

Parsed parse(std::vector<const char*> arguments) {
    arguments.insert(arguments.begin(), "kartstep-play");
    std::ostringstream out;
    std::ostringstream errors;
    auto result = parse_options(static_cast<int>(arguments.size()), arguments.data(), out, errors);
    return {std::move(result), errors.str()};
}

Plan plan_of(std::vector<const char*> arguments) {
    return std::get<Options>(parse(std::move(arguments)).result).plan;
}

SDL_Event key_event(SDL_Scancode key, bool is_down) {
    SDL_Event event{};
    event.type = is_down ? SDL_KEYDOWN : SDL_KEYUP;
    event.key.keysym.scancode = key;
    return event;
}

/// SDL's own pretend gamepad, so that its events are real ones.
struct VirtualPad {
    VirtualPad() {
        SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
        BOOST_REQUIRE(SDL_Init(SDL_INIT_GAMECONTROLLER) == 0);
        controls.emplace();
    }
    ~VirtualPad() {
        controls.reset();
        SDL_Quit();
    }

    void plug_in() {
        index = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                          SDL_CONTROLLER_BUTTON_MAX, 0);
        joystick = SDL_JoystickOpen(index);
        BOOST_REQUIRE(joystick != nullptr);
        drive();
        // A trigger rests at the bottom of its axis.
        move(SDL_CONTROLLER_AXIS_TRIGGERLEFT, SDL_JOYSTICK_AXIS_MIN);
        move(SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_JOYSTICK_AXIS_MIN);
        drive();
    }

    void move(SDL_GameControllerAxis axis, Sint16 value) const {
        SDL_JoystickSetVirtualAxis(joystick, axis, value);
    }

    Drive drive(std::int32_t model = KARTSTEP_MODEL_DKR) {
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
            controls->handle(event);
        }
        return controls->drive(model);
    }

    std::optional<Controls> controls;
    int index = -1;
    SDL_Joystick* joystick = nullptr;
};

void run_for(GameSession& session, double seconds) {
    for (int frame = 0; frame < static_cast<int>(seconds * 50); ++frame) {
        session.update(0.02);
    }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(text)

BOOST_AUTO_TEST_CASE(times_gaps_and_places_read_as_on_a_timing_screen) {
    BOOST_TEST(clock_text(62.345) == "1:02.345");
    BOOST_TEST(clock_text(59.9996) == "0:59.999");
    BOOST_TEST(clock_text(-2) == "0:00.000");
    BOOST_TEST(gap_text(-1.5) == "-1.50");
    BOOST_TEST(gap_text(-0.001) == "+0.00");
    std::string suffixes;
    for (const int place : {1, 2, 3, 4, 11, 12, 13, 16}) {
        suffixes += ordinal_suffix(place);
    }
    BOOST_TEST(suffixes == "stndrdththththth");
}

BOOST_AUTO_TEST_CASE(a_name_is_cut_between_characters_and_stays_on_its_line) {
    BOOST_TEST(one_line("%s{}\n", 5) == "%s{} ");
    BOOST_TEST(one_line("Zoë Ål", 3) == "Zoë..");
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE(options)

BOOST_AUTO_TEST_CASE(each_command_gives_its_plan) {
    BOOST_TEST((plan_of({}).mode == Mode::race));
    BOOST_TEST(plan_of({}).autopilot == KARTSTEP_BOT_NONE);
    BOOST_TEST(plan_of({"--screenshot", "a.png"}).autopilot == KARTSTEP_BOT_EXPERT);

    const Plan race =
        plan_of({"race", "--track", "dunes", "--laps", "2", "--bot", "novice", "--bot", "expert"});
    BOOST_TEST(race.track == "dunes");
    BOOST_TEST(race.laps == 2);
    BOOST_TEST((race.bots == std::vector<std::int32_t>{KARTSTEP_BOT_NOVICE, KARTSTEP_BOT_EXPERT}));

    const Plan join = plan_of({"--vehicle", "grip/tux", "join", "[::1]:7", "--name", "Zoë", "--rtt", "150"});
    BOOST_TEST((join.mode == Mode::join));
    BOOST_TEST(join.server == "[::1]:7");
    BOOST_TEST(join.name == "Zoë");
    BOOST_TEST(join.vehicles == std::vector<std::string>{"grip/tux"});
    BOOST_TEST(join.impairment.round_trip_ms == 150);
    BOOST_TEST(plan_of({"join", "[::1]:7", "--loss", "2.5"}).impairment.loss_percent == 2.5F);

    BOOST_TEST((plan_of({"ghost", "a.ksr"}).mode == Mode::ghost));
    BOOST_TEST(plan_of({"watch", "a.ksr", "--kart", "3"}).kart.value() == 3U);
}

BOOST_AUTO_TEST_CASE(a_token_comes_from_its_file_without_the_line_end) {
    const test::TemporaryFolder folder;
    const std::string path = folder / "token";
    std::ofstream{path} << "abc\r\n";
    BOOST_TEST(plan_of({"join", "[::1]:7", "--token-file", path.c_str()}).token == "abc");
}

BOOST_AUTO_TEST_CASE(a_bad_line_is_refused_with_the_option_at_fault) {
    const std::vector<std::pair<std::vector<const char*>, std::string>> lines{
        {{"--karts", "17"}, "--karts"},
        {{"--seed", "-1"}, "--seed"},
        {{"--bot", "ace"}, "--bot"},
        {{"--after", "3"}, "--screenshot"},
        {{"--screenshot", "a.png", "--after", "nan"}, "--after"},
        {{"--kart", "1"}, "--kart: does not apply to a driver"},
        {{"--out", "absent/a.ksr"}, "--out: there is no folder absent"},
        {{"--out", "."}, "--out: . is a folder"},
        {{"join"}, "server"},
        {{"join", "[::1]:7", "--loss", "nan"}, "--loss"},
        {{"join", "[::1]:7", "--laps", "2"}, "--laps: does not apply to join"},
        {{"join", "[::1]:7", "--token-file", "absent"}, "absent"},
        {{"watch", "a.ksr", "--out", "b.ksr"}, "--out"},
    };
    for (const auto& [line, fault] : lines) {
        const Parsed parsed = parse(line);
        BOOST_TEST_INFO_SCOPE(fault);
        BOOST_REQUIRE(std::holds_alternative<int>(parsed.result));
        BOOST_TEST(std::get<int>(parsed.result) == 2);
        BOOST_TEST(parsed.errors.find(fault) != std::string::npos);
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE(controls)

BOOST_FIXTURE_TEST_CASE(a_planes_elevator_is_apart_from_its_pedals, VirtualPad) {
    constexpr std::int32_t plane = KARTSTEP_MODEL_DKR_PLANE;
    for (const auto& [key, y] : {std::pair{SDL_SCANCODE_UP, 0.F},
                                 {SDL_SCANCODE_DOWN, 0.F},
                                 {SDL_SCANCODE_Q, -1.F},
                                 {SDL_SCANCODE_Z, 1.F}}) {
        controls->handle(key_event(key, true));
        BOOST_TEST(drive(plane).y == y);
        controls->handle(key_event(key, false));
    }
    BOOST_TEST(controls->drive(plane, Pointer{0, 0.5F}).y == -0.5F);
    BOOST_TEST(controls->drive(plane, Pointer{0, -0.5F}).buttons == accelerate);

    plug_in();
    move(SDL_CONTROLLER_AXIS_TRIGGERLEFT, SDL_JOYSTICK_AXIS_MAX);
    BOOST_TEST(drive(plane).y == 0);
    BOOST_TEST(drive(plane).buttons == brake);
    BOOST_TEST(drive(KARTSTEP_MODEL_DKR_EXACT).y == -1);
    move(SDL_CONTROLLER_AXIS_LEFTY, SDL_JOYSTICK_AXIS_MIN);
    BOOST_TEST(drive(plane).y == 1);
}

BOOST_AUTO_TEST_CASE(a_tap_of_a_steering_key_lasts_until_a_tick_has_seen_it) {
    Controls controls;
    controls.handle(key_event(SDL_SCANCODE_LEFT, true));
    controls.handle(key_event(SDL_SCANCODE_LEFT, false));
    BOOST_TEST(controls.drive(KARTSTEP_MODEL_DKR).x == -1);
    controls.tick_passed();
    BOOST_TEST(controls.drive(KARTSTEP_MODEL_DKR).x == 0);
}

BOOST_AUTO_TEST_CASE(a_steering_key_keeps_a_grip_kart_within_a_roads_grip) {
    Controls controls;
    controls.handle(key_event(SDL_SCANCODE_D, true));
    BOOST_TEST(controls.drive(KARTSTEP_MODEL_POD).x == 1);
    // Full lock is 0.8 rad/s, ten bananas make 27.5 m/s, and a road holds 2 g.
    const float share = controls.drive(KARTSTEP_MODEL_GRIP).x;
    BOOST_TEST(share > 0.8F);
    BOOST_TEST(share * 0.8F * 27.5F < 2 * 9.81F);
}

BOOST_AUTO_TEST_CASE(the_pointer_is_a_grip_karts_stick_and_the_others_pedals) {
    const Pointer pointer =
        pointer_at(1000 - 500 * pointer_reach, 1000 * (pointer_rest - pointer_reach / 2), 2000, 1000);
    const Controls controls;
    const Drive grip = controls.drive(KARTSTEP_MODEL_GRIP, pointer);
    BOOST_TEST(grip.x == -0.5F, tt::tolerance(1e-4F));
    BOOST_TEST(grip.y == 0.5F, tt::tolerance(1e-4F));
    BOOST_TEST(grip.buttons == 0U);
    BOOST_TEST(controls.drive(KARTSTEP_MODEL_DKR, pointer).buttons == accelerate);

    const Drive back = controls.drive(KARTSTEP_MODEL_DKR, pointer_at(5000, 1000, 2000, 1000));
    BOOST_TEST(back.x == 1);
    BOOST_TEST(back.y == -1);
    BOOST_TEST(back.buttons == brake);
}

BOOST_FIXTURE_TEST_CASE(a_gamepad_drives_from_when_it_is_plugged_in_until_it_is_pulled_out, VirtualPad) {
    plug_in();
    BOOST_TEST(controls->has_gamepad());
    move(SDL_CONTROLLER_AXIS_LEFTX, 3000);
    BOOST_TEST(drive().x == 0);
    BOOST_TEST(drive().buttons == 0U);

    move(SDL_CONTROLLER_AXIS_LEFTX, SDL_JOYSTICK_AXIS_MIN);
    move(SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 0);
    SDL_JoystickSetVirtualButton(joystick, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, SDL_PRESSED);
    BOOST_TEST(drive().x == -1);
    BOOST_TEST(drive().buttons == (accelerate | drift));
    // Half a trigger, less the dead zone, is a grip kart's reach.
    BOOST_TEST(drive(KARTSTEP_MODEL_GRIP).y == 0.35F / 0.85F, tt::tolerance(1e-3F));
    BOOST_TEST(drive(KARTSTEP_MODEL_GRIP).buttons == drift);

    SDL_JoystickDetachVirtual(index);
    BOOST_TEST(drive().x == 0);
    BOOST_TEST(drive().buttons == 0U);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE(progress)

BOOST_AUTO_TEST_CASE(the_gap_is_how_long_ago_the_leader_was_here) {
    GhostGap behind;
    GhostGap ahead;
    for (int second = 0; second <= 9; ++second) {
        behind.add(second, 10 * second, 20 * second);
        ahead.add(second, 20 * second, 10 * second);
    }
    // The slower is at 90 m, which the faster passed at 4.5 s.
    BOOST_TEST(behind.seconds().value() == 4.5);
    BOOST_TEST(ahead.seconds().value() == -4.5);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE(game_sessions)

BOOST_AUTO_TEST_CASE(left_is_left_and_right_is_right_in_every_model) {
    for (const char* vehicle : {"dkr/diddy", "pod/sebulba", "grip/tux", "momentum/runner"}) {
        for (const float side : {-1.0F, 1.0F}) {
            for (const bool by_mouse : {false, true}) {
                BOOST_TEST_INFO_SCOPE(vehicle << " to side " << side
                                              << (by_mouse ? " by mouse" : " by keys"));
                GameSession session{{.vehicles = {vehicle}, .karts = 1}};
                Controls controls;
                const auto drive_for = [&](double seconds, Pointer pointer) {
                    const Drive drive = controls.drive(session.followed().kart.model,
                                                       by_mouse ? std::optional{pointer} : std::nullopt);
                    check(kartstep_session_set_input(session.handle(), 0, drive.x, drive.y, drive.buttons));
                    run_for(session, seconds);
                    return session.followed().pose;
                };
                drive_for(3, {});
                controls.handle(key_event(SDL_SCANCODE_UP, !by_mouse));
                const kartstep_pose before = drive_for(1, {0, 1});
                controls.handle(key_event(side < 0 ? SDL_SCANCODE_LEFT : SDL_SCANCODE_RIGHT, !by_mouse));
                const kartstep_pose after = drive_for(0.6, {side, 1});
                // With Y up, one who faces (sin, 0, cos) has (-cos, 0, sin) to the right.
                const float to_the_right =
                    (before.position[0] - after.position[0]) * std::cos(before.heading) +
                    (after.position[2] - before.position[2]) * std::sin(before.heading);
                BOOST_TEST(to_the_right * side > 0.1F);
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(only_drivers_who_share_a_name_are_numbered) {
    const GameSession session{{.name = "Zoë", .karts = 3}};
    BOOST_TEST(session.driver_name(session.racers()[0].kart) == "Zoë");
    BOOST_TEST(session.driver_name(session.racers()[2].kart) == "skilled bot 2");
}

BOOST_AUTO_TEST_CASE(a_saved_race_can_be_watched_and_its_ghost_raced) {
    const test::TemporaryFolder folder;
    const std::string path = folder / "race.ksr";
    GameSession race{{.vehicles = {"grip/tux"}, .autopilot = KARTSTEP_BOT_NOVICE, .karts = 3, .laps = 1}};
    run_for(race, 70);
    BOOST_REQUIRE(race.state().end == KARTSTEP_END_ALL_FINISHED);
    const double winning_time = race.standings()[0].lap_start;
    check(kartstep_session_save_replay(race.handle(), path.c_str()));

    GameSession watching{{.mode = Mode::watch, .replay = path}};
    BOOST_TEST(!watching.is_driving());
    watching.seek(10);
    watching.playback.scale_speed(2);
    run_for(watching, 1);
    watching.playback.paused = true;
    run_for(watching, 1);
    BOOST_TEST(watching.state().time == 12, tt::tolerance(1e-4));
    watching.playback.paused = false;
    for (const int ticks : {1, 1, -1, -1, -1, 1}) {
        const std::int64_t before = watching.state().tick;
        watching.step(ticks);
        run_for(watching, 0.1);
        BOOST_TEST(watching.state().tick == before + ticks);
    }
    watching.follow(watching.standings()[0].index);
    watching.follow_by_place(-1);
    BOOST_TEST(watching.followed().kart.place == 3U);

    GameSession idle{{.mode = Mode::ghost, .replay = path}};
    BOOST_TEST(idle.followed().kart.vehicle == std::string{"grip/tux"});
    BOOST_TEST(idle.ghost_time().value() == winning_time);
    run_for(idle, 8);
    BOOST_TEST(idle.ghost()->kart.distance > 30);
    GameSession chasing{{.mode = Mode::ghost, .autopilot = KARTSTEP_BOT_EXPERT, .replay = path}};
    run_for(chasing, 70);
    BOOST_TEST(chasing.has_results());
    BOOST_TEST(chasing.ghost_gap().value() == chasing.followed().kart.lap_start - winning_time);

    BOOST_CHECK_THROW((GameSession{{.mode = Mode::ghost, .kart = 3, .replay = path}}), std::runtime_error);
}

BOOST_AUTO_TEST_CASE(a_replay_with_other_inputs_than_its_race_is_no_ghost_and_is_watched_under_a_warning) {
    const LoadedTrack track = test::must(load_track(test::ring_data()));
    kartstep::Setup setup = test::setup_for(1);
    setup.track_hash = track.hash;
    const Race race = test::must(Race::create(setup, track.track));
    ReplayWriter writer{race, {}, TrackStorage::embedded};
    RaceState state = initial_state(race);
    for (Events events; state.tick < 150;) {
        step(race, state, {}, events);
        writer.add({.inputs = {Input{.buttons = button::a}}}, state);
    }
    writer.finish(state, "enough");
    const Bytes bytes = writer.take();
    const test::TemporaryFolder folder;
    const std::string path = folder / "forged.ksr";
    std::ofstream{path, std::ios::binary}.write(reinterpret_cast<const char*>(bytes.data()),
                                                std::ssize(bytes));

    BOOST_CHECK_EXCEPTION(
        (GameSession{{.mode = Mode::ghost, .replay = path}}), std::runtime_error,
        [](const auto& error) { return std::string_view{error.what()}.ends_with("race that it recorded"); });
    GameSession watching{{.mode = Mode::watch, .replay = path}};
    BOOST_TEST(watching.replay_warning().empty());
    run_for(watching, 5);
    BOOST_TEST(!watching.replay_warning().empty());
}

BOOST_AUTO_TEST_CASE(a_game_and_its_teams_come_from_the_command_line) {
    const GameSession session{plan_of({"--game", "battle", "--track", "bowl", "--teams", "2"})};
    BOOST_TEST(session.game().name == "battle");
    BOOST_TEST(session.racers()[1].kart.team == 2U);
    BOOST_TEST(session.has_places());
    BOOST_TEST(!session.objects().empty());
    BOOST_CHECK_THROW(GameSession{plan_of({"--game", "missing.ksgame"})}, std::runtime_error);
    BOOST_TEST(parse({"watch", "a.ksr", "--game", "party"}).errors.find("--game") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_private_room_is_opened_or_joined_but_not_both) {
    const Plan plan = plan_of({"join", "localhost:1", "--open", "--room-option", "laps=1", "--team", "2"});
    BOOST_CHECK(plan.opens_room && plan.room_options == std::vector<std::string>{"laps=1"} && plan.team == 2);
    BOOST_TEST(!parse({"join", "localhost:1", "--open", "--room", "a"}).errors.empty());
    BOOST_TEST(!parse({"join", "localhost:1", "--room-option", "laps=1"}).errors.empty());
}

BOOST_AUTO_TEST_CASE(a_tap_of_the_throw_key_holds_the_stick_back_for_its_press_and_its_release) {
    Controls controls;
    controls.handle(key_event(SDL_SCANCODE_F, true));
    BOOST_TEST(controls.drive(KARTSTEP_MODEL_KART).buttons == std::uint32_t{KARTSTEP_BUTTON_ITEM});
    controls.handle(key_event(SDL_SCANCODE_F, false));
    for (const float y : {-1.0F, -1.0F, 0.0F}) {
        BOOST_TEST(controls.drive(KARTSTEP_MODEL_KART).y == y);
        controls.tick_passed();
    }
}

BOOST_AUTO_TEST_CASE(a_blast_is_where_its_own_bomb_was_last_drawn) {
    const kartstep_object bomb{.id = 1, .kind = 4, .owner = 2, .position = {7, 0, 0}};
    const kartstep_object anothers{.id = 2, .kind = 4, .owner = 3};
    Incidents incidents;
    incidents.advance(10, {bomb, anothers}, {});
    incidents.hear({.kind = KARTSTEP_EVENT_BLAST, .kart = 2, .object_kind = 4}, {.time = 10});
    incidents.hear({.kind = KARTSTEP_EVENT_BLAST, .kart = 2, .object_kind = 5}, {.time = 10});
    BOOST_TEST(incidents.source_of(incidents.recent().at(0)).value().position[0] == 7);
    BOOST_TEST(!incidents.source_of(incidents.recent().at(1)));
    incidents.advance(16, {}, {});
    BOOST_TEST(incidents.recent().empty());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::play
