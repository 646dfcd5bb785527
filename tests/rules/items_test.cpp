#include <boost/test/unit_test.hpp>
#include <cmath>

#include "content/game_designs.hpp"
#include "tests/rules/scene.hpp"
#include "tests/support/effort.hpp"

namespace kartstep::test {
namespace {

/// A metre a tick.
ItemSpec shot(Flight flight = Flight::straight) {
    return {.hit = tap(), .flight = flight, .speed = 30_fx};
}

ItemSpec trap() {
    return {.hit = tap(), .flight = Flight::drop};
}

TrackData plain_with_wall(Fixed z) {
    TrackData data = plain_data();
    add_wall(data, {-40_fx, z}, {40_fx, z});
    return data;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(items)

BOOST_AUTO_TEST_CASE(an_item_acts_on_each_press_until_its_count_is_spent) {
    Scene scene{game_of({{.count = 3, .user = {{EffectKind::boost, 1_fx}}}}), Places{{}}};
    scene.give(0);
    scene.run(1, {0, 0, button::item});
    BOOST_TEST(scene.readout().boosting);
    scene.run(10, {0, 0, button::item});
    BOOST_TEST(scene.view().item_count == 2);
    scene.wait(1);
    for (int press = 0; press < 4; ++press) {
        scene.press(0);
    }
    BOOST_TEST(scene.kart().tally.items_used == 3);
    BOOST_TEST(!scene.view().item);
}

BOOST_AUTO_TEST_CASE(a_stun_does_not_release_a_held_button) {
    Scene scene{game_of({shot()}, {.use_on_release = true}), Places{{}}};
    constexpr Input holding{0, 0, button::item};
    scene.give(0);
    scene.run(2, holding);
    scene.command({.kind = CommandKind::stun, .ticks = 5}, holding);
    scene.run(10, holding);
    BOOST_TEST(scene.count(EventKind::item_used) == 0);
    scene.wait(1);
    BOOST_TEST(scene.count(EventKind::item_used) == 1);
}

BOOST_AUTO_TEST_CASE(a_shot_hits_the_first_kart_in_its_line_when_it_gets_there) {
    Scene scene{game_of({shot()}), Places{{}, {2_fx, 10_fx}, {{}, 20_fx}, {{}, 30_fx}}};
    scene.use(0);
    scene.wait(40);
    BOOST_TEST(scene.hits() == (Counts{0, 0, 1, 0}));
    // It starts 1.25 m out and reaches 1.625 m, so the 18th metre does it.
    BOOST_TEST(scene.first_tick(EventKind::hit) == 17);
    BOOST_TEST(scene.objects().empty());
}

BOOST_AUTO_TEST_CASE(only_an_item_that_may_goes_backwards) {
    for (const bool backwards : {false, true}) {
        ItemSpec item = shot();
        item.backwards = backwards;
        Scene scene{game_of({item}), Places{{}, {{}, 10_fx}, {{}, -10_fx}}};
        scene.use(0, 0, -128);
        scene.wait(20);
        BOOST_TEST(scene.hits() == (backwards ? Counts{0, 0, 1} : Counts{0, 1, 0}));
    }
}

BOOST_AUTO_TEST_CASE(a_wall_ends_a_shot_or_mirrors_it) {
    for (const int bounces : {0, 1}) {
        ItemSpec item = shot();
        item.bounces = static_cast<std::uint8_t>(bounces);
        Scene scene{game_of({item}), Places{{}, {19_fx, {}}}, plain_with_wall(10_fx)};
        scene.place(0, {}, 45_fx);
        scene.use(0);
        scene.wait(40);
        BOOST_TEST(scene.hits() == (Counts{0, bounces}));
        BOOST_TEST(scene.objects().empty());
    }
}

BOOST_AUTO_TEST_CASE(a_kart_is_safe_behind_a_thin_wall_or_on_a_thin_bridge) {
    ItemSpec item = shot();
    item.radius = 4_fx;
    Scene walled{game_of({item}), Places{{}, {{}, 10.7_fx}}, plain_with_wall(10_fx)};
    TrackData data = plain_data();
    add_quad(data, {{{-9_fx, 2_fx, 5_fx}, {-9_fx, 2_fx, 25_fx}, {9_fx, 2_fx, 25_fx}, {9_fx, 2_fx, 5_fx}}});
    Scene bridged{game_of({item}), Places{{}, {}}, data};
    bridged.place(1, {{}, 2_fx, 15_fx}, 0_fx);
    for (Scene* const scene : {&walled, &bridged}) {
        scene->use(0);
        scene->wait(30);
        BOOST_TEST(scene->hits() == (Counts{0, 0}));
    }
}

BOOST_AUTO_TEST_CASE(the_fastest_and_smallest_shot_never_skips_an_oncoming_kart) {
    ItemSpec item = shot();
    item.speed = 120_fx;
    item.radius = 0.1_fx;
    Scene start{game_of({item}), Places{{}, {}}};
    Random random{1};
    for (std::int64_t trial = 0; trial < cases(100); ++trial) {
        Scene scene = start;
        const bool in_line = trial % 2 == 0;
        scene.place(1, {in_line ? random.between(-0.6_fx, 0.6_fx) : 1.3_fx, {}, random.between(40_fx, 60_fx)},
                    180_fx);
        scene.body(1).shove = {{}, -travel_max};
        scene.use(0);
        scene.wait(15);
        BOOST_REQUIRE(scene.hits() == (Counts{0, in_line ? 1 : 0}));
    }
}

BOOST_AUTO_TEST_CASE(a_seeker_turns_to_the_kart_nearest_the_line_within_its_cone_and_range) {
    const auto hits_with = [](Vec2 second) {
        Scene scene{game_of({shot(Flight::home)}), Places{{}, {20_fx, 30_fx}, second}};
        scene.use(0);
        scene.wait(90);
        return scene.hits();
    };
    BOOST_TEST(hits_with({-15_fx, 50_fx}) == (Counts{0, 0, 1}));
    BOOST_TEST(hits_with({-15_fx, 14_fx}) == (Counts{0, 1, 0}));
    BOOST_TEST(hits_with({-15_fx, 81_fx}) == (Counts{0, 1, 0}));
}

BOOST_AUTO_TEST_CASE(one_that_follows_the_course_goes_round_walls_to_its_target) {
    for (const Aim aim : {Aim::next_ahead, Aim::leader}) {
        ItemSpec item = shot(Flight::course);
        item.aim = aim;
        Scene scene{game_of({item}), setup_for(3), ring_data()};
        scene.command({CommandKind::place, 0, {200}});
        scene.command({CommandKind::place, 1, {120}});
        scene.use(2);
        scene.wait(250);
        BOOST_TEST(scene.hits() == (aim == Aim::leader ? Counts{1, 0, 0} : Counts{0, 1, 0}));
    }
}

BOOST_AUTO_TEST_CASE(a_trap_lies_behind_and_takes_one_victim_or_runs_out) {
    ItemSpec item = trap();
    item.lifetime = 2_fx;
    Scene scene{game_of({item}), Places{{}, {{}, -20_fx}, {{}, -30_fx}}};
    scene.use(0);
    scene.place(0, {20_fx, {}, {}}, 0_fx);
    scene.wait(58);
    BOOST_REQUIRE(scene.objects().size() == 1U);
    BOOST_TEST(real(length(scene.objects()[0].position - Vec3{{}, 0.4_fx, -1.25_fx})) < 0.01);
    Scene left_alone = scene;
    left_alone.wait(1);
    BOOST_TEST(left_alone.objects().empty());
    scene.place(1, {1_fx, {}, -1.25_fx}, 0_fx);
    scene.place(2, {-1_fx, {}, -1.25_fx}, 0_fx);
    scene.wait(2);
    BOOST_TEST(scene.count(EventKind::hit) == 1);
}

BOOST_AUTO_TEST_CASE(an_owner_is_safe_for_half_a_second) {
    Scene scene{game_of({trap()}), Places{{}}};
    scene.use(0);
    scene.wait(30);
    BOOST_TEST(scene.first_tick(EventKind::hit) == 15);
}

BOOST_AUTO_TEST_CASE(a_bomb_flies_its_arc_and_blows_up_once_on_those_in_reach) {
    // It is up for 2 × 20 / 40 s, so it lands about 21 m away, over the kart at 10 m.
    const ItemSpec bomb{
        .hit = tap(), .flight = Flight::drop, .speed = 20_fx, .up = 20_fx, .lifetime = 2_fx, .blast = 5_fx};
    Scene scene{game_of({bomb}), Places{{}, {{}, 10_fx}, {4_fx, 21_fx}, {-4_fx, 21_fx}, {{}, 28_fx}}};
    scene.use(0);
    scene.wait(90);
    BOOST_TEST(scene.hits() == (Counts{0, 0, 1, 1, 0}));
    BOOST_TEST(scene.first_tick(EventKind::blast) == 60);
    BOOST_TEST(scene.count(EventKind::blast) == 1);
}

BOOST_AUTO_TEST_CASE(a_throw_straight_up_comes_down) {
    // Gravity takes exactly 1/16 m a tick from its climb of 1 m.
    Scene scene{game_of({{.flight = Flight::drop, .up = 30_fx, .gravity = 56.25_fx}}), Places{{}}};
    scene.use(0);
    scene.place(0, {20_fx, {}, {}}, 0_fx);
    scene.wait(60);
    BOOST_TEST(real(scene.objects().at(0).position.y) < 0.41);
}

BOOST_AUTO_TEST_CASE(a_blast_round_its_user_throws_the_others_outward) {
    const ItemSpec item{.hit = {{{.effect = EffectKind::impulse, .forward = 10_fx}}}, .blast = 5_fx};
    Scene scene{game_of({item}), Places{{}, {5.5_fx, {}}, {-5.7_fx, {}}}};
    scene.use(0);
    BOOST_TEST(scene.hits() == (Counts{0, 1, 0}));
    BOOST_TEST(real(scene.body(1).travel.x) > 0.2);
}

BOOST_AUTO_TEST_CASE(a_strike_hits_those_it_is_aimed_at) {
    for (const auto& [aim, hits] : {std::pair{Aim::next_ahead, Counts{0, 1, 0, 0}},
                                    {Aim::leader, Counts{1, 0, 0, 0}},
                                    {Aim::all_ahead, Counts{1, 1, 0, 0}},
                                    {Aim::all, Counts{1, 1, 0, 1}}}) {
        Scene scene{game_of({{.hit = tap(), .aim = aim, .strikes = true}}), setup_for(4)};
        scene.use(2);
        BOOST_TEST(scene.hits() == hits);
    }
}

BOOST_AUTO_TEST_CASE(a_shield_stops_its_number_of_hits_and_a_hit_makes_a_kart_safe) {
    const GameFile game = game_of(
        {{.hit = tap(), .aim = Aim::all, .strikes = true}, {.user = {{EffectKind::shield, 2_fx, 9_fx}}}},
        {.safe_seconds = 1_fx});
    Scene scene{game, setup_for(2)};
    scene.use(1, 1);
    for (int strike = 0; strike < 4; ++strike) {
        scene.use(0);
    }
    BOOST_TEST(scene.count(EventKind::blocked) == 3);
    BOOST_TEST(scene.hits() == (Counts{0, 1}));
    scene.wait(28);
    scene.use(0);
    BOOST_TEST(scene.hits() == (Counts{0, 2}));
}

BOOST_AUTO_TEST_CASE(a_magnet_closes_the_gap_at_its_speed_either_way) {
    for (const Tuning& tuning : {Tuning{}, Tuning{dkr::CarTuning{}}}) {
        for (const Pull pull : {Pull::user, Pull::target}) {
            Setup setup = setup_for(2);
            setup.vehicles[0].tuning = tuning;
            Scene scene{game_of({{.pull = pull, .pull_speed = 15_fx, .active_seconds = 9_fx}}), setup};
            scene.put(0, {});
            scene.put(1, {{}, 60_fx});
            scene.use(0);
            scene.wait(58);
            const double user = real(scene.body(0).position.z);
            const double target = 60 - real(scene.body(1).position.z);
            BOOST_TEST(std::abs((pull == Pull::user ? user : target) - 28) < 4);
            BOOST_TEST(std::abs(pull == Pull::user ? target : user) < 1);
            BOOST_TEST(scene.view().aura.has_value());
            scene.wait(90);
            BOOST_TEST(!scene.view().aura);
        }
    }
}

BOOST_AUTO_TEST_CASE(touching_hits_once_and_only_while_it_lasts) {
    for (const int delay : {0, 90}) {
        Scene scene{game_of({{.hit = tap(), .hits_on_touch = true}}), Places{{}, {{}, 2_fx}}};
        scene.use(0);
        scene.wait(delay);
        scene.body(0).shove = {{}, 0.5_fx};
        scene.wait(10);
        BOOST_TEST(scene.count(EventKind::kart_touch) >= 2);
        BOOST_TEST(scene.hits() == (Counts{0, delay == 0 ? 1 : 0}));
    }
}

BOOST_AUTO_TEST_CASE(the_oldest_object_gives_way) {
    Scene scene{game_of({shot()}), Places{{}}};
    for (int launch = 0; launch < 48; ++launch) {
        scene.use(0);
    }
    const std::vector<GameObject> before = scene.objects();
    scene.use(0);
    BOOST_TEST(before.size() == 48U);
    BOOST_TEST(scene.objects().size() == 48U);
    BOOST_TEST(scene.objects().front().id == before[1].id);
}

BOOST_AUTO_TEST_CASE(a_balloon_missile_gets_the_exact_cars_own_response) {
    // The game's 8.5 and 10.5 units a sixtieth: the height of a throw goes with their squares.
    const auto height_with = [](std::uint8_t bananas) {
        Setup setup = setup_for(2);
        setup.vehicles[0].tuning = dkr::CarTuning{};
        Scene scene{balloons_game(), setup};
        scene.put(0, {});
        scene.put(1, {{}, 40_fx});
        scene.kart(1).bananas = bananas;
        scene.wait(10);
        const Fixed ground = scene.body(1).position.y;
        scene.use(0, balloons_game().find_item("missile").value_or(0));
        Fixed highest = ground;
        for (int tick = 0; tick < 90; ++tick) {
            scene.wait(1);
            highest = max(highest, scene.body(1).position.y);
        }
        BOOST_TEST(scene.hits() == (Counts{0, 1}));
        BOOST_TEST(scene.kart(1).bananas == std::max(bananas - 2, 0));
        return real(highest - ground);
    };
    const double with_none = height_with(0);
    BOOST_TEST(std::abs(with_none / height_with(5) - 1.526) < 0.15);
    BOOST_TEST(std::abs(with_none / height_with(1) - 1.526) < 0.15);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
