#include <algorithm>
#include <array>
#include <boost/test/unit_test.hpp>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "content/games.hpp"
#include "content/tracks.hpp"
#include "race/rules.hpp"
#include "tests/bot/open_tracks.hpp"

namespace kartstep::test {
namespace {

enum StagedKind : std::uint16_t { staged_item, staged_danger, staged_box, staged_other_box };

/// Rules that do nothing, and publish what a test tells them to.
struct StagedRules final : Rules {
    mutable std::vector<ObjectKind> all_kinds{{.radius = 1.5_fx, .role = Role::danger, .range = 40_fx},
                                              {.radius = 1.5_fx, .role = Role::danger},
                                              {.radius = 1_fx, .role = Role::item_box},
                                              {.radius = 1_fx, .role = Role::item_box}};
    mutable std::vector<GameObject> objects;
    mutable KartView kart_view;
    mutable GameView game_view;

    [[nodiscard]] std::span<const ObjectKind> kinds() const override { return all_kinds; }
    void list_objects(const Race& /*race*/, const RaceState& /*state*/, const Area& area,
                      std::vector<GameObject>& listed) const override {
        for (const GameObject& object : objects) {
            if (area.holds(object.position)) {
                listed.push_back(object);
            }
        }
    }
    [[nodiscard]] KartView view_of(const Race& /*race*/, const RaceState& /*state*/,
                                   std::size_t /*kart*/) const override {
        return kart_view;
    }
    [[nodiscard]] GameView view(const Race& /*race*/, const RaceState& /*state*/) const override {
        return game_view;
    }
};

/// A bot in kart 0, a rival in kart 1 and a team mate in kart 2. Those two are far behind until put
/// somewhere.
struct Stage {
    static constexpr std::size_t rival = 1;
    static constexpr std::size_t mate = 2;

    static Setup staged_setup() {
        Setup setup = setup_for(3);
        setup.teams = 2;
        setup.karts[0].team = setup.karts[mate].team = 1;
        setup.karts[rival].team = 2;
        setup.game = {.name = "staged", .id = "test.staged", .make_rules = [](const Race&) {
                          return Result<std::shared_ptr<const Rules>>{std::make_shared<const StagedRules>()};
                      }};
        return setup;
    }

    explicit Stage(TrackData data = ring_data(200_fx, false))
        : simulation{std::move(data), staged_setup()}, line{simulation.race.track()} {
        simulation.run(1, {});
        clear();
    }

    [[nodiscard]] const StagedRules& rules() const {
        return dynamic_cast<const StagedRules&>(simulation.race.rules());
    }

    void hold(Use use, bool backwards = false) {
        rules().all_kinds[staged_item].use = use;
        rules().all_kinds[staged_item].backwards = backwards;
        rules().kart_view = {.item = staged_item, .item_count = 1, .wants_box = false};
        clear();
    }

    [[nodiscard]] Vec3 at(Fixed ahead, Fixed right = {}) {
        const Vec2 nose = direction(simulation.body().heading);
        return simulation.body().position + at_height(nose * ahead + right_of(nose) * right, {});
    }

    void put(std::size_t kart, Fixed ahead, Fixed right = {}) {
        simulation.state.karts[kart].body.position = at(ahead, right);
        simulation.state.karts[kart].progress.distance = simulation.kart().progress.distance + ahead;
    }

    void clear() {
        put(rival, -100_fx);
        put(mate, -110_fx);
    }

    /// What a new bot does while the clock runs and nothing moves.
    [[nodiscard]] std::vector<Input> inputs(int ticks, BotSkill skill = BotSkill::expert) const {
        Driver driver{simulation.race, 0, skill};
        RaceState state = simulation.state;
        std::vector<Input> made;
        for (; std::ssize(made) < ticks; ++state.tick) {
            made.push_back(driver.drive(simulation.race, line, state));
        }
        return made;
    }

    [[nodiscard]] bool uses(int ticks = ticks_per_second, BotSkill skill = BotSkill::expert) const {
        return std::ranges::any_of(inputs(ticks, skill),
                                   [](Input input) { return input.held(button::item); });
    }

    void drive(Driver& driver) {
        Row row;
        row.inputs[0] = driver.drive(simulation.race, line, simulation.state);
        simulation.step(row);
    }

    Simulation simulation;
    RacingLine line;
};

Simulation game_on(const LoadedTrack& track, const std::string& game, const std::string& vehicle,
                   std::uint64_t seed, int laps = 1, std::uint8_t teams = 0) {
    Setup setup = open_race(track, 8, builtin_vehicle(vehicle).value(), seed, 300).setup();
    setup.game = builtin_game(game).value();
    setup.laps = laps;
    setup.teams = teams;
    for (std::size_t kart = 0; teams != 0 && kart < setup.karts.size(); ++kart) {
        setup.karts[kart].team = static_cast<std::uint8_t>(1 + kart % teams);
    }
    return Simulation{must(Race::create(setup, track.track))};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(bot_games)

BOOST_AUTO_TEST_CASE(a_shot_needs_a_rival_in_the_line_of_fire) {
    Stage stage;
    stage.hold(Use::shot);
    stage.put(Stage::rival, 20_fx);
    BOOST_TEST(stage.uses());
    for (const auto& [ahead, right] : {std::pair{20_fx, 4_fx}, {45_fx, 0_fx}, {-20_fx, 0_fx}}) {
        stage.put(Stage::rival, ahead, right);
        BOOST_TEST(!stage.uses());
    }
    // It will have crossed into the line by the time that the shot is there.
    stage.put(Stage::rival, 20_fx, 4_fx);
    stage.simulation.state.karts[Stage::rival].body.travel = flat(stage.at({}, -0.2_fx) - stage.at({}));
    BOOST_TEST(stage.uses());
}

BOOST_AUTO_TEST_CASE(a_shot_is_not_wasted_on_a_wall_or_on_a_kart_that_is_out) {
    Stage open;
    TrackData data = ring_data(200_fx, false);
    add_wall(data, flat(open.at(10_fx, -2_fx)), flat(open.at(10_fx, 2_fx)));
    Stage walled{data};
    open.simulation.state.karts[Stage::rival].tally.eliminated_tick = 1;
    for (Stage* const stage : {&open, &walled}) {
        stage->hold(Use::shot);
        stage->put(Stage::rival, 20_fx);
        BOOST_TEST(!stage->uses());
    }
}

BOOST_AUTO_TEST_CASE(the_stick_is_back_for_the_press_and_the_release_of_a_backward_shot) {
    Stage stage;
    stage.hold(Use::shot, true);
    for (const Fixed ahead : {-20_fx, 20_fx}) {
        stage.put(Stage::rival, ahead);
        const std::vector<Input> inputs = stage.inputs(ticks_per_second);
        const auto held = [](Input input) { return input.held(button::item); };
        BOOST_TEST_REQUIRE(std::ranges::count_if(inputs, held) == Driver::glance_period);
        const auto press = std::ranges::find_if(inputs, held);
        BOOST_TEST((press->y < -64) == (ahead < 0_fx));
        BOOST_TEST((press[Driver::glance_period].y < -64) == (ahead < 0_fx));
    }
}

BOOST_AUTO_TEST_CASE(each_weapon_waits_for_a_rival_and_spares_a_team_mate) {
    struct Case {
        Use use;
        std::pair<Fixed, Fixed> good;
        std::pair<Fixed, Fixed> bad;
    };
    Stage stage;
    for (const auto& [use, good, bad] :
         {Case{Use::shot, {20_fx, 0_fx}, {20_fx, 6_fx}}, Case{Use::seeker, {30_fx, 6_fx}, {50_fx, 0_fx}},
          Case{Use::trap, {-15_fx, 0_fx}, {15_fx, 0_fx}}, Case{Use::burst, {-5_fx, 30_fx}, {30_fx, 30_fx}}}) {
        BOOST_TEST_INFO_SCOPE(use_names[static_cast<std::size_t>(use)]);
        stage.rules().game_view.friendly_fire = false;
        stage.hold(use);
        stage.put(Stage::rival, bad.first, bad.second);
        stage.put(Stage::mate, good.first, good.second);
        BOOST_TEST(!stage.uses());
        stage.put(Stage::rival, good.first, good.second);
        BOOST_TEST(stage.uses());
        stage.rules().game_view.friendly_fire = true;
        BOOST_TEST(!stage.uses(30 * ticks_per_second));
        stage.put(Stage::mate, bad.first * 2, bad.second * 2);
        BOOST_TEST(stage.uses());
    }
}

BOOST_AUTO_TEST_CASE(an_item_that_finds_its_own_victims_is_kept_while_leading) {
    Stage stage;
    stage.hold(Use::anytime);
    BOOST_TEST(!stage.uses());
    stage.put(Stage::rival, 150_fx);
    BOOST_TEST(stage.uses());
}

BOOST_AUTO_TEST_CASE(a_shield_is_raised_against_what_is_coming) {
    Stage stage;
    stage.hold(Use::shield);
    const Vec3 onward = stage.at(1_fx) - stage.at({});
    const auto raises = [&](const GameObject& object) {
        stage.rules().objects = {object};
        return stage.uses();
    };
    BOOST_TEST(raises({.kind = staged_danger, .target = 0, .position = stage.at(-30_fx, 9_fx)}));
    BOOST_TEST(!raises({.kind = staged_danger, .target = 1, .position = stage.at(-30_fx, 9_fx)}));
    BOOST_TEST(raises({.kind = staged_danger, .position = stage.at(-20_fx), .travel = onward}));
    BOOST_TEST(!raises({.kind = staged_danger, .position = stage.at(20_fx), .travel = onward}));
    BOOST_TEST(!raises({.kind = staged_danger, .owner = 2, .position = stage.at(-20_fx), .travel = onward}));
}

BOOST_AUTO_TEST_CASE(a_boost_is_for_a_straight) {
    Stage straight;
    Stage bend{ring_data(30_fx)};
    straight.hold(Use::boost);
    bend.hold(Use::boost);
    BOOST_TEST(straight.uses());
    BOOST_TEST(!bend.uses(5 * ticks_per_second));
    BOOST_TEST(bend.uses(60 * ticks_per_second));
}

BOOST_AUTO_TEST_CASE(nothing_is_held_for_ever_unless_the_kart_is_out) {
    Stage stage;
    for (std::size_t use = 0; use < use_names.size(); ++use) {
        stage.hold(static_cast<Use>(use));
        for (const std::uint32_t out_tick : {0U, 1U}) {
            stage.simulation.state.karts[0].tally.eliminated_tick = out_tick;
            BOOST_TEST(stage.uses(10 * ticks_per_second) == (out_tick == 0), use_names[use]);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_novice_is_slow_and_shoots_wide) {
    Stage stage;
    stage.hold(Use::shot);
    stage.put(Stage::rival, 20_fx, 4_fx);
    BOOST_TEST(!stage.uses(ticks_per_second, BotSkill::novice));
    BOOST_TEST(stage.uses(2 * ticks_per_second, BotSkill::novice));
    BOOST_TEST(!stage.uses(2 * ticks_per_second, BotSkill::skilled));
}

BOOST_AUTO_TEST_CASE(an_item_that_a_box_would_improve_is_held_back_for_a_while) {
    for (const bool improves : {false, true}) {
        Stage stage;
        Driver driver{stage.simulation.race, 0, BotSkill::skilled};
        stage.rules().objects = {{.kind = staged_box, .position = stage.at(6_fx)}};
        for (int tick = 0; tick < 12; ++tick) {
            stage.drive(driver);
        }
        stage.hold(Use::boost);
        stage.rules().kart_view.wants_box = improves;
        int ticks = 0;
        for (; ticks < 300 && !stage.simulation.kart().previous_input.held(button::item); ++ticks) {
            stage.drive(driver);
        }
        BOOST_TEST((ticks > 3 * ticks_per_second) == improves);
        BOOST_TEST(ticks < 300);
    }
}

BOOST_AUTO_TEST_CASE(traps_and_hazards_are_met_far_less_often_than_by_a_blind_bot) {
    // They lie along an expert's line. Those that move cross it from side to side.
    const auto meetings = [](Role role, Fixed sway) {
        Stage stage;
        stage.rules().all_kinds[staged_danger].role = role;
        const std::span<const LinePoint> points = stage.line.fast_route(0);
        Driver driver{stage.simulation.race, 0, BotSkill::expert};
        std::array<bool, 16> met{};
        for (int tick = 0; tick < 45 * ticks_per_second; ++tick) {
            stage.rules().objects.clear();
            for (std::size_t i = 0; i < met.size(); ++i) {
                const LinePoint& point = points[(i + 1) * points.size() / (met.size() + 2)];
                const Vec3 step = at_height(right_of(point.direction) * sway, {});
                const int phase = (tick + static_cast<int>(i) * 37) % 160;
                const Vec3 position = point.position + step * Fixed::whole(std::abs(phase - 80) - 40);
                stage.rules().objects.push_back(
                    {.kind = staged_danger, .position = position, .travel = phase < 80 ? -step : step});
                met[i] = met[i] || length(flat(position - stage.simulation.body().position)) < 1.5_fx;
            }
            stage.drive(driver);
        }
        return std::ranges::count(met, true);
    };
    for (const Fixed sway : {0_fx, 0.06_fx}) {
        const std::ptrdiff_t blind = meetings(Role::prop, sway);
        BOOST_TEST(blind >= 6);
        BOOST_TEST(meetings(Role::danger, sway) * 3 <= blind);
    }
}

BOOST_AUTO_TEST_CASE(a_bot_of_every_model_drives_through_a_goal_that_moves) {
    for (const Vehicle& vehicle : one_of_each_model()) {
        Setup setup = Stage::staged_setup();
        setup.karts.resize(1);
        setup.vehicles = {vehicle};
        Simulation simulation{square_arena(60_fx), setup};
        const RacingLine line{simulation.race.track()};
        const auto& rules = dynamic_cast<const StagedRules&>(simulation.race.rules());
        Driver driver{simulation.race, 0, BotSkill::expert};
        // A ball that rolls at 3 m/s, and is put somewhere else when it is touched.
        Random random{1, 0};
        Vec3 ball{20_fx, ride_height, 20_fx};
        Vec3 roll;
        int touches = 0;
        for (int tick = 0; tick < 60 * ticks_per_second; ++tick) {
            roll = length(ball) > 35_fx ? at_height(normalized(flat(ball)) * -0.1_fx, {}) : roll;
            rules.kart_view.goal = ball = ball + roll;
            Row row;
            row.inputs[0] = driver.drive(simulation.race, line, simulation.state);
            simulation.step(row);
            if (length(simulation.body().position - ball) < 1.5_fx) {
                ++touches;
                ball = {random.between(-25_fx, 25_fx), ride_height, random.between(-25_fx, 25_fx)};
                roll = at_height(direction(Angle::from_turns(random.between(0_fx, 1_fx))) * 0.1_fx, {});
            }
        }
        BOOST_TEST(touches >= 6, vehicle.name << ": " << touches);
        BOOST_TEST(simulation.count(EventKind::respawn) == 0, vehicle.name);
    }
}

BOOST_AUTO_TEST_CASE(eight_bots_finish_party_and_balloons_on_every_circuit) {
    const std::array vehicles{"kart/medium", "dkr/diddy", "dkr/exact", "dkr/plane"};
    for (const std::string& name : builtin_track_names(Layout::circuit)) {
        const LoadedTrack track = builtin_track(name).value();
        const RacingLine line{*track.track};
        for (const char* const game : {"party", "balloons"}) {
            for (const char* const vehicle : vehicles) {
                BOOST_TEST_INFO_SCOPE(name << ", " << game << ", " << vehicle);
                Simulation simulation = game_on(track, game, vehicle, 1, 2);
                drive_to_end(simulation, line);
                BOOST_TEST((simulation.state.end == RaceEnd::all_finished));
                BOOST_TEST(simulation.count(EventKind::item_used) >= 4);
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(elimination_ends_with_one_left) {
    Simulation simulation = game_on(builtin_track("meadow").value(), "elimination", "kart/medium", 1, 9);
    drive_to_end(simulation, RacingLine{simulation.race.track()});
    BOOST_TEST((simulation.state.end == RaceEnd::decided));
    BOOST_TEST(simulation.count(EventKind::eliminated) == 7);
}

BOOST_AUTO_TEST_CASE(a_battle_is_mostly_won_well_before_its_clock) {
    const LoadedTrack track = builtin_track("bowl").value();
    const RacingLine line{*track.track};
    for (const std::uint8_t teams : {std::uint8_t{0}, std::uint8_t{2}}) {
        int early = 0;
        for (std::uint64_t seed = 1; seed <= 4; ++seed) {
            Simulation simulation = game_on(track, "battle", "kart/medium", seed, 1, teams);
            const std::size_t ticks = drive_to_end(simulation, line).size();
            BOOST_TEST((simulation.state.end == RaceEnd::decided));
            early += ticks < simulation.race.setup().game.clock_ticks * 3 / 4 ? 1 : 0;
        }
        BOOST_TEST(early >= 3);
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
