#include <boost/test/unit_test.hpp>
#include <cmath>

#include "tests/rules/scene.hpp"

namespace kartstep::test {
namespace {

GameFile striking(GameFile game, Aim aim = Aim::all) {
    return game_of({{.hit = tap(), .aim = aim, .strikes = true}}, std::move(game));
}

Setup in_teams(const Counts& teams) {
    Setup setup = setup_for(teams.size());
    setup.teams = 2;
    for (std::size_t kart = 0; kart < teams.size(); ++kart) {
        setup.karts[kart].team = static_cast<std::uint8_t>(teams[kart]);
    }
    return setup;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(modes)

BOOST_AUTO_TEST_CASE(elimination_takes_the_last_at_each_interval_until_one_side_is_left) {
    const GameFile game{.mode = Mode::elimination, .interval = 1_fx};
    Scene scene{game, setup_for(4)};
    scene.wait(40);
    BOOST_TEST(scene.first_tick(EventKind::eliminated) == 30);
    BOOST_TEST((scene.race.rules().view(scene.race, scene.state).ticks_left == 20U));
    scene.command({CommandKind::place, 2, {50}});
    scene.wait(100);
    BOOST_TEST((scene.state.end == RaceEnd::decided && scene.state.tick == 91));
    BOOST_TEST(scene.order() == (Counts{2, 0, 1, 3}));

    Scene teams{game, in_teams({1, 1, 2, 2})};
    teams.wait(100);
    BOOST_TEST((teams.state.end == RaceEnd::decided && teams.state.tick == 61));
}

BOOST_AUTO_TEST_CASE(a_battle_ends_by_lives_points_or_its_clock) {
    Scene lives{striking({.mode = Mode::battle, .lives = 2}), setup_for(3)};
    lives.use(2);
    BOOST_TEST((lives.view(0).lives == 1 && lives.view(2).lives == 2));
    lives.use(1);
    BOOST_TEST((lives.kart(0).tally.eliminated() && !lives.state.over()));
    lives.use(1);
    BOOST_TEST((lives.state.end == RaceEnd::decided));
    BOOST_TEST(lives.order() == (Counts{1, 2, 0}));

    Scene points{striking({.mode = Mode::battle, .points_to_win = 3}), setup_for(3)};
    points.use(2);
    BOOST_TEST((points.kart(2).tally.score == 2 && !points.state.over()));
    points.use(2);
    BOOST_TEST((points.state.end == RaceEnd::decided && points.order().front() == 2));

    Scene clock{striking({.mode = Mode::battle, .clock = 2_fx}), setup_for(3)};
    clock.use(1);
    clock.wait(100);
    BOOST_TEST((clock.state.end == RaceEnd::decided && clock.state.tick == 60));
    BOOST_TEST(clock.order() == (Counts{1, 0, 2}));
}

BOOST_AUTO_TEST_CASE(a_strike_on_all_ahead_hits_them_all_though_its_first_point_takes_the_lead) {
    Scene scene{striking({.mode = Mode::battle}, Aim::all_ahead), setup_for(4)};
    scene.use(3);
    BOOST_TEST(scene.hits() == (Counts{1, 1, 1, 0}));
}

BOOST_AUTO_TEST_CASE(team_mates_are_hit_only_with_friendly_fire_and_never_for_points) {
    for (const bool friendly_fire : {false, true}) {
        Scene scene{striking({.mode = Mode::battle, .points_to_win = 4, .friendly_fire = friendly_fire}),
                    in_teams({1, 2, 1, 2})};
        scene.use(3);
        BOOST_TEST(scene.hits() == (Counts{1, friendly_fire ? 1 : 0, 1, 0}));
        BOOST_TEST(scene.kart(3).tally.score == 2);
        BOOST_TEST(scene.order() == (Counts{3, 1, 0, 2}));
        scene.use(1);
        BOOST_TEST((scene.state.end == RaceEnd::decided));
    }
}

BOOST_AUTO_TEST_CASE(an_item_aims_past_a_team_mate) {
    Scene scene{striking({.friendly_fire = true}, Aim::next_ahead), in_teams({1, 2, 2})};
    scene.use(2);
    BOOST_TEST(scene.hits() == (Counts{1, 0, 0}));
}

BOOST_AUTO_TEST_CASE(catching_up_goes_by_the_gap_to_the_player_or_the_leader) {
    for (const auto& [whom, percents] : {std::pair{CatchUp::none, Counts{0, 0, 0}},
                                         {CatchUp::bots, Counts{-10, 0, 20}},
                                         {CatchUp::all, Counts{0, 10, 20}}}) {
        Setup setup = setup_for(3);
        setup.karts[1].is_player = true;
        Scene scene{{.catch_up = whom, .catch_up_share = 0.2_fx}, setup};
        scene.command({CommandKind::place, 0, {198}});
        scene.command({CommandKind::place, 1, {150}});
        scene.wait(20);
        for (std::size_t kart = 0; kart < 3; ++kart) {
            BOOST_TEST(std::lround(real(scene.kart(kart).effects.pace) * 100) == 100 + percents[kart]);
        }
    }
}

BOOST_AUTO_TEST_CASE(the_players_window_opens_with_a_player_and_is_at_least_a_quarter_of_the_time) {
    const auto end_tick = [](std::size_t home, int seconds) {
        Setup setup = setup_for(3);
        setup.player_window_ticks = 30;
        setup.time_limit_ticks = 400;
        setup.karts[1].is_player = true;
        Scene scene{{}, setup};
        scene.wait(seconds * ticks_per_second);
        scene.kart(home).progress.finished = true;
        scene.kart(home).progress.lap_start = std::int64_t{seconds} * 1'000'000;
        scene.wait(400);
        return scene.state.tick;
    };
    BOOST_TEST(end_tick(0, 2) == 400U);
    BOOST_TEST(end_tick(1, 2) == 90U);
    BOOST_TEST(end_tick(1, 8) == 300U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
