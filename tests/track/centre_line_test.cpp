#include "track/centre_line.hpp"

#include <boost/test/unit_test.hpp>

#include "math/random.hpp"
#include "tests/support/effort.hpp"
#include "tests/support/road_audit.hpp"
#include "tests/support/simulation.hpp"

namespace kartstep {
namespace {

using test::must;
using test::real;

CentreLine through(std::initializer_list<std::array<int, 3>> x_z_height) {
    CentreLine line;
    for (const auto& [x, z, height] : x_z_height) {
        line.points.push_back({.position = {Fixed::whole(x), Fixed::whole(height), Fixed::whole(z)}});
    }
    return line;
}

/// Straights along z = 0, toward +X, and z = -2 × radius, with left turns between. The right hand is +Z.
CentreLine stadium(int radius = 40) {
    const int back = -2 * radius;
    return through({{0, 0},
                    {50, 0},
                    {100, 0},
                    {100 + radius, -radius},
                    {100, back},
                    {0, back},
                    {-100, back},
                    {-100 - radius, -radius},
                    {-100, 0},
                    {-50, 0}});
}

/// Crosses itself at the origin.
CentreLine figure_of_eight(int height) {
    return through({{-10, 0},
                    {30, 0},
                    {60, 0},
                    {120, -60},
                    {60, -120, height},
                    {0, -60, height},
                    {0, 0, height},
                    {0, 60, height},
                    {-60, 120, height},
                    {-120, 60},
                    {-60, 0}});
}

CentreLine as_sprint(CentreLine line) {
    line.sprint = true;
    return line;
}

Track built(const CentreLine& line) {
    return must(Track::build(must(bake(line))));
}

Column column_at(const Track& track, Fixed x, Fixed z) {
    return track.floors().probe({x, 100_fx, z});
}

std::string material_at(const Track& track, Fixed x, Fixed z) {
    const Column column = column_at(track, x, z);
    return column.has_floor() ? track.data().materials[column.material].name : "nothing";
}

bool wall_at(const Track& track, Vec3 point) {
    return track.walls().deepest_touch(track.walls().near(point), point, 0.1_fx).has_value();
}

void check_refusal(const CentreLine& line, std::string_view expected) {
    const Result<TrackData> data = bake(line);
    const std::string message = data ? "it was accepted" : data.problem().message;
    BOOST_TEST(message.find(expected) != std::string::npos,
               "expected '" << expected << "', but: " << message);
}

BOOST_AUTO_TEST_SUITE(centre_line)

BOOST_AUTO_TEST_CASE(four_points_on_a_circle_give_the_circle) {
    const Track track = built(through({{0, 50}, {50, 0}, {0, -50}, {-50, 0}}));
    for (const DrivelineNode& node : track.data().loop) {
        // A cubic is within 0.03% of a quarter circle.
        BOOST_TEST(abs(length(node.centre.position()) - 50_fx) < 0.015_fx);
    }
    BOOST_TEST(abs(track.driveline().lap_length() - pi * 100) < 0.1_fx);
}

BOOST_AUTO_TEST_CASE(a_lap_may_go_round_the_whole_world) {
    const TrackData data = must(bake(through({{0, 15800}, {15800, 0}, {0, -15800}, {-15800, 0}})));
    // 2π × 15,800 m at one node to 2 m, within the 0.06% by which chords and cubics differ from a circle.
    BOOST_TEST(std::abs(std::ssize(data.loop) - 49637) < 30);
}

BOOST_AUTO_TEST_CASE(straights_are_straight_and_heights_never_overshoot) {
    CentreLine line = stadium();
    line.points[4].position.y = line.points[5].position.y = 6_fx;
    const TrackData data = must(bake(line));
    for (const DrivelineNode& node : data.loop) {
        const Vec3 centre = node.centre.position();
        BOOST_TEST((abs(centre.x) > 100_fx || centre.z == Fixed{} || centre.z == -80_fx));
        BOOST_TEST((centre.y >= Fixed{} && centre.y <= 6_fx));
        BOOST_TEST((centre.z != Fixed{} || centre.y == Fixed{}));
    }
}

BOOST_AUTO_TEST_CASE(road_verges_and_walls_lie_on_the_sides_that_they_name) {
    CentreLine line = stadium();
    for (ControlPoint& point : line.points) {
        point.left = {.width = 3_fx, .verge = 2_fx, .verge_surface = Surface::sand, .wall = {}};
        point.right = {.width = 6_fx, .verge = 4_fx, .wall = 5_fx};
    }
    line.points[1].surface = Surface::ice;
    const Track track = built(line);
    BOOST_TEST(material_at(track, 20_fx, -5.1_fx) == "nothing");
    BOOST_TEST(material_at(track, 20_fx, -3.1_fx) == "sand");
    BOOST_TEST(material_at(track, 20_fx, -2.9_fx) == "road");
    BOOST_TEST(material_at(track, 49.9_fx, 5.9_fx) == "road");
    BOOST_TEST(material_at(track, 50.1_fx, 5.9_fx) == "ice");
    BOOST_TEST(material_at(track, 50.1_fx, 6.1_fx) == "grass");
    BOOST_TEST(wall_at(track, {20_fx, 4.9_fx, 10_fx}));
    BOOST_TEST(!wall_at(track, {20_fx, 5.2_fx, 10_fx}));
    BOOST_TEST(!wall_at(track, {20_fx, 1_fx, -5_fx}));
    const DrivelineNode& start = track.data().loop.front();
    BOOST_TEST((start.left == 3_fx && start.right == 6_fx && start.run_off >= 4_fx));
}

BOOST_AUTO_TEST_CASE(a_positive_bank_raises_the_right_edge) {
    CentreLine line = stadium();
    for (ControlPoint& point : line.points) {
        point.bank = 30_fx;
    }
    // 6 m × tan 30°
    BOOST_TEST(abs(column_at(built(line), 20_fx, 6_fx).floor - 3.4641_fx) < 0.001_fx);
}

BOOST_AUTO_TEST_CASE(patches_cover_their_rectangle_and_earlier_patches_even_over_the_finish) {
    CentreLine line = stadium();
    line.patches = {{.start = {9, 45_fx}, .length = 20_fx, .across = {{{}, 1_fx}}, .surface = Surface::sand},
                    {.start = {0, 10_fx}, .length = 3_fx, .across = {-0.5_fx, 0.5_fx}, .zipper = true}};
    const Track track = built(line);
    BOOST_TEST(material_at(track, -5.1_fx, 1_fx) == "road");
    BOOST_TEST(material_at(track, -4.9_fx, 1_fx) == "sand");
    BOOST_TEST(material_at(track, 5_fx, -0.1_fx) == "road");
    BOOST_TEST(material_at(track, 12_fx, 3.4_fx) == "zipper");
    BOOST_TEST(material_at(track, 12_fx, 3.6_fx) == "sand");
    BOOST_TEST(material_at(track, 15.1_fx, 1_fx) == "road");
    BOOST_TEST(test::find_leak(track.data()) == "");
}

BOOST_AUTO_TEST_CASE(a_ramp_curves_up_to_a_drop_or_a_gap_between_taller_walls) {
    CentreLine line = stadium();
    line.ramps = {{.start = {0, 10_fx}, .length = 16_fx, .height = 2_fx}};
    const Track drop = built(line);
    BOOST_TEST(abs(column_at(drop, 18_fx, {}).floor - 0.5_fx) < 0.01_fx);
    BOOST_TEST(abs(column_at(drop, 25.99_fx, {}).floor - 2_fx) < 0.01_fx);
    BOOST_TEST(column_at(drop, 26.3_fx, {}).floor == Fixed{});
    BOOST_TEST(wall_at(drop, {70_fx, 11_fx, 11_fx}));
    BOOST_TEST(test::find_leak(drop.data()) == "");

    line.ramps[0].gap = 8_fx;
    const Track gap = built(line);
    BOOST_TEST(material_at(gap, 26.1_fx, {}) == "nothing");
    BOOST_TEST(material_at(gap, 33.9_fx, {}) == "nothing");
    BOOST_TEST(material_at(gap, 34.1_fx, {}) == "road");
}

BOOST_AUTO_TEST_CASE(a_kart_gets_over_a_ramp_at_full_speed_and_at_a_crawl) {
    CentreLine line = stadium();
    line.ramps = {{.start = {0, 30_fx}, .length = 16_fx, .height = 2_fx}};
    for (const Fixed speed_limit : {1_fx, 0.08_fx}) {
        test::Simulation simulation{must(bake(line)), test::setup_for(1)};
        bool flew = false;
        for (int tick = 0; tick < 1500 && simulation.body().position.x < 80_fx; ++tick) {
            simulation.run(1, simulation.body().travel.x < speed_limit ? test::accelerate : Input{});
            flew |= !simulation.body().grounded();
        }
        BOOST_TEST(flew);
        BOOST_TEST(simulation.body().position.x >= 80_fx);
        BOOST_TEST(simulation.count(EventKind::respawn) == 0);
    }
}

BOOST_AUTO_TEST_CASE(the_grid_is_behind_the_line_and_pickups_spread_evenly) {
    CentreLine line = stadium();
    line.pickups = {{.start = {1, 5_fx},
                     .kind = PickupKind::oil,
                     .count = 3,
                     .across = {-1_fx, 0.5_fx},
                     .length = 10_fx}};
    const TrackData data = must(bake(line));
    BOOST_REQUIRE(data.grid.size() == karts_max);
    Fixed ahead;
    for (const GridSlot& slot : data.grid) {
        const Vec3 ground = slot.ground.position();
        BOOST_TEST((ground.x < ahead - 2_fx && ground.x > -42_fx && abs(ground.z) < 6_fx));
        BOOST_TEST(slot.heading.degrees() == 90_fx);
        ahead = ground.x;
    }
    BOOST_REQUIRE(data.pickups.size() == 3);
    BOOST_TEST(length(data.pickups[1].ground.position() - Vec3{60_fx, {}, -1.75_fx}) < 0.01_fx);
    BOOST_TEST(length(data.pickups[2].ground.position() - Vec3{65_fx, {}, 3.5_fx}) < 0.01_fx);
}

BOOST_AUTO_TEST_CASE(verges_and_then_the_road_give_way_between_close_stretches) {
    // 18 m apart there is room for the road but not the verges, and 12 m apart not even for the road.
    for (const auto& [radius, road] : {std::pair{9, 7.0}, std::pair{6, 5.5}}) {
        const Track track = built(stadium(radius));
        BOOST_TEST(real(track.data().loop.front().left) == road, boost::test_tools::tolerance(0.01));
        BOOST_TEST(track.data().loop.front().right == 7_fx);
        BOOST_TEST(material_at(track, 20_fx, Fixed::whole(-radius)) == "nothing");
        BOOST_TEST(test::find_leak(track.data()) == "");
        BOOST_TEST(test::find_obstacle(track) == "");
    }
}

BOOST_AUTO_TEST_CASE(walls_stop_under_a_bridge_and_a_level_crossing_is_refused) {
    CentreLine line = figure_of_eight(5);
    for (ControlPoint& point : line.points) {
        point.left.wall = point.right.wall = 10_fx;
    }
    const Track track = built(line);
    const Column under = track.floors().probe({{}, 1_fx, {}});
    BOOST_TEST((under.floor == Fixed{} && under.ceiling == 5_fx));
    BOOST_TEST(wall_at(track, {{}, 4_fx, 11_fx}));
    BOOST_TEST(!wall_at(track, {{}, 5.2_fx, 11_fx}));
    BOOST_TEST(wall_at(track, {40_fx, 9_fx, 11_fx}));
    BOOST_TEST(test::find_obstacle(track) == "");
    check_refusal(figure_of_eight(2), "point 1: the road after this point runs into the road after point 6");
}

BOOST_AUTO_TEST_CASE(a_twisting_road_changes_slope_gently_along_every_lane) {
    CentreLine line = stadium();
    line.points[1].bank = 20_fx;
    const Track track = built(line);
    for (const Fixed z : {-6_fx, 0.5_fx, 6_fx}) {
        for (Fixed x; x < 98_fx; x += 0.5_fx) {
            const auto height = [&](Fixed ahead) { return column_at(track, x + ahead, z).floor; };
            // One quad across the road would give 0.15.
            BOOST_TEST(abs(height({}) - height(0.5_fx) * 2 + height(1_fx)) * 2 < 0.03_fx);
        }
    }
}

BOOST_AUTO_TEST_CASE(problems_name_the_place_and_the_cause) {
    const auto check = [](std::string_view expected, void (*spoil)(CentreLine&)) {
        CentreLine line = stadium();
        spoil(line);
        check_refusal(line, expected);
    };
    check("has 2 points", [](CentreLine& line) { line.points.resize(2); });
    check("point 2: the bank must be -35 to 35 degrees, not 40",
          [](CentreLine& line) { line.points[1].bank = 40_fx; });
    check("line 7: the road's width must be 3 to 100 m, not 2.2", [](CentreLine& line) {
        line.points[1].left.width = line.points[1].right.width = 1.1_fx;
        line.points[1].line = 7;
    });
    check("point 1: the point is within 5 cm", [](CentreLine& line) { line.points[1] = line.points[0]; });
    check("point 1: the road is steeper", [](CentreLine& line) { line.points[1].position.y = 60_fx; });
    check("point 1: the ground after this point tilts",
          [](CentreLine& line) { line.points[1].position.y = 49_fx; });
    check("16 km", [](CentreLine& line) {
        for (ControlPoint& point : line.points) {
            point.position.x += 15855_fx;
        }
    });
    check("must be 60 m", [](CentreLine& line) { line = through({{0, 0}, {9, 0}, {0, 9}}); });
    check("the road", [](CentreLine& line) { line = through({{0, 0}, {50, 0}, {100, 0}}); });
    check("no such point", [](CentreLine& line) { line.ramps = {{.start = {10}}}; });
    check("overlaps another", [](CentreLine& line) { line.ramps = {{.start = {1}}, {.start = {1, 6_fx}}}; });
    check("in the way of the grid", [](CentreLine& line) { line.ramps = {{.start = {9, 20_fx}}}; });
    check("over the gap", [](CentreLine& line) {
        line.ramps = {{.start = {1}, .gap = 10_fx}};
        line.pickups = {{.start = {1, 15_fx}}};
    });
}

BOOST_AUTO_TEST_CASE(any_centre_line_is_refused_or_gives_a_sound_road) {
    const std::int64_t cases = test::cases(60);
    std::int64_t accepted = 0;
    for (std::int64_t seed = 0; seed < cases; ++seed) {
        Random random{static_cast<std::uint64_t>(seed)};
        const auto between = [&](int low, int high) {
            return random.between(Fixed::whole(low), Fixed::whole(high));
        };
        const auto side = [&] { return RoadSide{.width = between(2, 9), .verge = between(0, 8)}; };
        CentreLine line;
        const auto count = between(3, 14).floor();
        for (std::int64_t i = 0; i < count; ++i) {
            const Vec2 plan = direction(Angle::from_turns(Fixed::ratio(i, count))) * between(20, 90);
            line.points.push_back({at_height(plan, between(0, 3)), between(-8, 8), {}, side(), side()});
        }
        line.patches = {
            {.start = {1, between(0, 900)}, .length = between(1, 50), .across = {between(-1, 0), 1_fx}}};
        if (const Result<TrackData> data = bake(line)) {
            ++accepted;
            BOOST_TEST_INFO_SCOPE("seed " << seed);
            BOOST_TEST(test::find_leak(*data) == "");
            BOOST_TEST(test::find_obstacle(must(Track::build(*data))) == "");
        }
    }
    BOOST_TEST(accepted > cases * 2 / 3);
}

BOOST_AUTO_TEST_CASE(a_sprint_has_level_straights_beyond_its_lines_and_walls_across_its_ends) {
    CentreLine line = as_sprint(through({{0, 0}, {100, 0, 5}}));
    line.patches = {{.start = {1}, .length = 500_fx, .surface = Surface::sand}};
    const Track track = built(line);
    const TrackData& data = track.data();
    const auto node_is_at = [&](std::size_t node, Fixed x, Fixed height) {
        return length(data.loop[node].centre.position() - Vec3{x, height, {}}) < 0.01_fx;
    };
    BOOST_TEST((node_is_at(0, -50_fx, {}) && node_is_at(data.start_node, {}, {})));
    BOOST_TEST(
        (node_is_at(data.finish_node, 100_fx, 5_fx) && node_is_at(data.loop.size() - 1, 160_fx, 5_fx)));
    BOOST_TEST(abs(data.grid.front().ground.position().x + 4_fx) < 0.01_fx);
    BOOST_TEST(abs(data.grid.back().ground.position().x + 41.5_fx) < 0.01_fx);
    BOOST_TEST(test::find_leak(data) == "");
    // A patch stops at the end of the road, and does not come round to the grid.
    BOOST_TEST(data.materials[column_at(track, 150_fx, {}).material].name == "sand");
    BOOST_TEST(data.materials[column_at(track, -45_fx, {}).material].name == "road");
}

BOOST_AUTO_TEST_CASE(a_sprint_may_cross_itself_only_on_a_bridge) {
    CentreLine line = as_sprint(figure_of_eight(0));
    line.points.resize(8);
    const Result<TrackData> level = bake(line);
    BOOST_REQUIRE(!level);
    BOOST_TEST(level.problem().message.find("runs into") != std::string::npos);
    line.points.front().position.x = -150_fx;
    line.points.back().position.z = 150_fx;
    line.bridge_crossings = true;
    BOOST_TEST(abs(column_at(built(line), {}, {}).floor - 4.5_fx) < 0.1_fx);
}

BOOST_AUTO_TEST_CASE(a_sprint_whose_added_straights_meet_the_road_is_told_so) {
    const Result<TrackData> data = bake(as_sprint(stadium()));
    BOOST_REQUIRE(!data);
    BOOST_TEST(
        data.problem().message.starts_with("point 1: the grid's 50 m straight before this point runs into"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace kartstep
