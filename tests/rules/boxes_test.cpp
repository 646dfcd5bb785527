#include <boost/test/unit_test.hpp>
#include <cmath>
#include <map>
#include <set>

#include "content/game_designs.hpp"
#include "content/tracks.hpp"
#include "race/classic_rules.hpp"
#include "tests/rules/scene.hpp"

namespace kartstep::test {
namespace {

GameFile game_giving(std::vector<DrawSpec> gives) {
    GameFile game = game_of(std::vector<ItemSpec>(3, {.count = 2, .user = {{EffectKind::boost}}}));
    game.boxes[0].gives = std::move(gives);
    return game;
}

TrackData plain_with_marker(const char* name, Vec3 position = {}, Fixed degrees = {}) {
    TrackData data = plain_data();
    data.markers = {{name, Point::nearest(position), Angle::from_degrees(degrees)}};
    return data;
}

std::vector<GameObject> boxes_on(TrackData data, const GameFile& file) {
    Setup setup = setup_for(1);
    setup.game = must(compile("test", file));
    const Simulation simulation{std::move(data), setup};
    const Rules& rules = simulation.race.rules();
    std::vector<GameObject> boxes;
    rules.list_objects(simulation.race, simulation.state, {}, boxes);
    std::erase_if(
        boxes, [&](const GameObject& object) { return rules.kinds()[object.kind].role != Role::item_box; });
    return boxes;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(boxes)

BOOST_AUTO_TEST_CASE(they_lie_at_markers_or_else_at_pickups) {
    const auto roles = [](bool marked, bool bananas) {
        TrackData data = marked ? plain_with_marker("itembox") : plain_data();
        data.pickups = {{Point::nearest({10_fx, {}, {}}), PickupKind::banana},
                        {Point::nearest({20_fx, {}, {}}), PickupKind::oil}};
        GameFile game = game_giving({{"a"}});
        game.bananas = bananas;
        const Scene scene{game, setup_for(1), data};
        std::string text;
        for (const GameObject& object : scene.objects()) {
            text += scene.race.rules().kinds()[object.kind].name + std::to_string(object.position.x.round()) +
                    ' ';
        }
        return text;
    };
    BOOST_TEST(roles(false, false) == "box10 box20 ");
    BOOST_TEST(roles(false, true) == "banana10 box20 ");
    BOOST_TEST(roles(true, false) == "box0 ");
    BOOST_TEST(roles(true, true) == "box0 banana10 ");
}

BOOST_AUTO_TEST_CASE(lone_bananas_get_a_row_of_the_kinds_of_box) {
    // Its 16 m of road has three lines of four bananas, and five other pickups.
    const std::vector<GameObject> boxes =
        boxes_on(builtin_track("meadow").value().track->data(), balloons_game());
    BOOST_TEST(boxes.size() == 5U + 3 * 4);
    std::map<std::uint16_t, int> counts;
    for (const GameObject& box : boxes) {
        ++counts[box.kind];
        for (const GameObject& other : boxes) {
            BOOST_TEST((&box == &other || length(other.position - box.position) > pickup_radius * 2));
        }
    }
    BOOST_TEST(counts.size() == 5U);
    BOOST_TEST(std::ranges::all_of(counts, [](const auto& count) { return count.second >= 3; }));
}

BOOST_AUTO_TEST_CASE(a_track_without_pickups_gets_even_rows_or_boxes_at_its_spawn_points) {
    // The ring is 314 m long and 16 m wide.
    const std::vector<GameObject> boxes = boxes_on(ring_data(), party_game());
    BOOST_TEST(boxes.size() == 2U * 4);
    for (const GameObject& box : boxes) {
        BOOST_TEST(std::abs(real(length(flat(box.position))) - 50) < 7.5);
    }
    TrackData arena = builtin_track("bowl").value().track->data();
    arena.markers.clear();
    arena.pickups.clear();
    BOOST_TEST(boxes_on(arena, battle_game()).size() == arena.grid.size());
}

BOOST_AUTO_TEST_CASE(a_roulette_hides_the_item_and_the_box_comes_back) {
    Scene scene{game_giving({{"b"}}), Places{{}}, plain_with_marker("itembox")};
    scene.wait(10);
    scene.press(0);
    BOOST_TEST((scene.view().drawing && !scene.view().item && scene.objects().empty()));
    scene.wait(47);
    BOOST_TEST(scene.first_tick(EventKind::item_ready) == 30);
    BOOST_TEST((scene.view().item == 1 && scene.view().item_count == 2 && scene.objects().empty()));
    scene.wait(20);
    BOOST_TEST(scene.objects().size() == 1U, "a kart with full hands leaves it");
}

BOOST_AUTO_TEST_CASE(draws_follow_the_weights_of_the_place) {
    Scene scene{game_giving({{"a", 3, 0, 0}, {"b", 1, 4, 0}, {"c", 0, 0, 1}}), setup_for(5)};
    constexpr int draws = 600;
    std::array<std::array<double, 3>, 5> shares{};
    for (int draw = 0; draw < draws; ++draw) {
        scene.own().hands.fill({.roulette_ticks = 1, .drawing_from = 0});
        scene.wait(1);
        for (std::size_t kart = 0; kart < shares.size(); ++kart) {
            shares[kart].at(scene.view(kart).item.value_or(3)) += 1.0 / draws;
        }
    }
    constexpr std::array<std::array<double, 3>, 5> expected{
        {{0.75, 0.25, 0}, {0.375, 0.625, 0}, {0, 1, 0}, {0, 0.8, 0.2}, {0, 0, 1}}};
    for (std::size_t kart = 0; kart < shares.size(); ++kart) {
        for (std::size_t item = 0; item < 3; ++item) {
            BOOST_TEST(std::abs(shares[kart][item] - expected[kart][item]) <=
                       (expected[kart][item] > 0 ? 0.06 : 0));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_secret_draw_waits_for_a_reveal_and_depends_on_that_alone) {
    const auto drawn = [](std::uint64_t seed, std::uint64_t secret, int delay) {
        Setup setup = setup_for(1, 1, seed);
        setup.secret_draws = true;
        Scene scene{game_giving({{"a"}, {"b"}, {"c"}}), setup, plain_with_marker("itembox")};
        scene.put(0, {});
        scene.wait(delay);
        BOOST_REQUIRE(scene.state.wants_secret && scene.view().drawing &&
                      scene.own().hands[0].item == nobody);
        scene.command(reveal_command(secret));
        BOOST_REQUIRE(!scene.state.wants_secret);
        scene.wait(30);
        BOOST_REQUIRE(scene.first_tick(EventKind::item_ready) == std::max(delay, 30));
        return scene.view().item.value_or(3);
    };
    std::set<int> items;
    for (std::uint64_t secret = 0; secret < 16; ++secret) {
        const int item = drawn(1, secret, 3);
        BOOST_TEST(item == drawn(2 + secret, secret, 50));
        items.insert(item);
    }
    BOOST_TEST((items == std::set{0, 1, 2}));
}

BOOST_AUTO_TEST_CASE(a_colour_levels_up_and_another_starts_again) {
    GameFile game = game_giving({{"a"}, {"b"}});
    game.boxes[0].levels = true;
    game.boxes.push_back({{"other"}, true, {{"c"}}});
    TrackData data = plain_with_marker("itembox");
    data.markers.push_back({"itembox", Point::nearest({20_fx, {}, {}})});
    Scene scene{game, setup_for(1), data};
    // It stays for longer than the box takes to return.
    const auto visit = [&](Fixed x) {
        scene.put(0, {x, {}});
        scene.wait(130);
        scene.put(0, {10_fx, {}});
        scene.wait(60);
        return scene.view().item.value_or(3);
    };
    BOOST_TEST(visit(0_fx) == 0);
    BOOST_TEST(visit(0_fx) == 1);
    scene.press(0);
    BOOST_TEST(visit(0_fx) == 1);
    BOOST_TEST(scene.view().item_count == 2);
    BOOST_TEST(visit(20_fx) == 2);
    BOOST_TEST(visit(0_fx) == 0);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(hazards)

BOOST_AUTO_TEST_CASE(one_goes_round_its_path_from_the_marker_and_hits_on_each_pass) {
    // The marker faces +X. The hazard goes a metre a tick, out and back.
    const GameFile game{
        .hazards = {
            {{"rock"}, "rock", {{.up = 0.75_fx}, {.up = 0.75_fx, .forward = 60_fx}}, 4_fx, 1_fx, tap()}}};
    Scene scene{game, Places{{30_fx, 5_fx}, {30_fx, 7_fx}}, plain_with_marker("rock", {{}, {}, 5_fx}, 90_fx)};
    scene.wait(100);
    BOOST_TEST(real(length(scene.objects().at(0).position - Vec3{20_fx, 0.75_fx, 5_fx})) < 0.01);
    BOOST_TEST(scene.first_tick(EventKind::hit) == 28);
    BOOST_TEST(scene.hits() == (Counts{2, 0}));
}

BOOST_AUTO_TEST_CASE(a_kart_that_stops_inside_one_is_hit_once) {
    const GameFile game{
        .hazards = {{.appearance = {"pool"}, .marker = "pool", .radius = 5_fx, .hit = tap()}}};
    Scene scene{game, Places{{{}, -6_fx}}, plain_with_marker("pool")};
    scene.body().shove = {{}, 0.5_fx};
    scene.wait(100);
    BOOST_TEST(scene.hits() == Counts{1});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
