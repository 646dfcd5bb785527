#include <boost/test/unit_test.hpp>
#include <cmath>
#include <numbers>

#include "import/centre_line_file.hpp"
#include "import/circuit_file.hpp"
#include "import/track_source.hpp"
#include "inspect/track_check.hpp"
#include "tests/support/bot_race.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/road_audit.hpp"

namespace kartstep {
namespace {

using test::must;
using test::refuses;
using Kind = Finding::Kind;

const std::string diamond = "0,0,4,4\n30,30,4,4\n0,60,4,4\n-30,30,4,4\n";

ImportedTrack circuit(const std::string& text, Decimal scale = {1, 0}) {
    return bake_circuit(CsvTable{text, "c.csv"}, {.scale = scale});
}

std::string row(double x, double y) {
    return std::to_string(x) + ',' + std::to_string(y) + ",5,5\n";
}

bool warns(const ImportedTrack& imported, std::string_view words) {
    return std::ranges::any_of(imported.warnings, [&](const std::string& warning) {
        return warning.starts_with("c.csv:") && warning.find(words) != std::string::npos;
    });
}

void check_is_raced(const LoadedTrack& loaded) {
    BOOST_TEST(test::find_leak(loaded.track->data()) == "");
    BOOST_TEST(check_track(*loaded.track).empty());
    Setup setup = test::setup_for(2);
    test::Simulation race{must(Race::create(setup, loaded.track))};
    test::drive_to_end(race, RacingLine{*loaded.track});
    BOOST_TEST(race.state.tick < setup.time_limit_ticks);
    BOOST_TEST(race.count(EventKind::respawn) == 0);
}

BOOST_AUTO_TEST_SUITE(circuits)

BOOST_AUTO_TEST_CASE(every_way_of_writing_a_circuit_gives_one_track) {
    const TrackData clean = circuit(diamond).data;
    for (const std::string& text : {
             "0,0,4,4\n" + diamond + "0.001,0,4,4\n",
             std::string{
                 "Easting\tNorthing\tWIDTH\tspeed\n0\t0\t8\t1\n30\t30\t8\t2\n0\t60\t8\t3\n-30\t30\t8\t4\n"},
             std::string{
                 "z,posX,posY,widthLeft,widthRight\n0,0,0,4,4\n0,30,30,4,4\n0,0,60,4,4\n0,-30,30,4,4\n"},
             std::string{"0,0,4,4,start\n30,30,4,4\n0,60,4,4,hairpin\n-30,30,4,4\n"},
             std::string{"500000,5e6,4,4\n500030,5000030,4,4\n500000,5000060,4,4\n499970,5000030,4,4\n"},
         }) {
        BOOST_TEST((circuit(text).data == clean), text);
    }
    BOOST_TEST((circuit("0,0,.4,.4\n3,3,.4,.4\n0,6,.4,.4\n-3,3,.4,.4\n", {1, 1}).data == clean));
}

BOOST_AUTO_TEST_CASE(a_height_column_is_scaled_with_the_rest) {
    const TrackData data =
        circuit("x,y,right,left,Elevation\n0,0,2,2,1\n15,15,2,2,2\n0,30,2,2,3\n-15,15,2,2,2\n", {2, 0}).data;
    BOOST_TEST(data.loop.front().centre.position().y == 2_fx);
    BOOST_TEST(abs(data.loop[data.loop.size() / 2].centre.position().y - 6_fx) < 0.05_fx);
}

BOOST_AUTO_TEST_CASE(doubts_are_named) {
    for (const auto& [text, expected] : std::initializer_list<std::pair<std::string, std::string>>{
             {"0,0,4,4,1\n", "c.csv:1: column 5 holds a number but has no name"},
             {"0,0,4\n", "c.csv:1: column 3 holds a number but has no name"},
             {"x_in,x_out,y\n", "both 'x_in' and 'x_out' could be the x"},
             {"lat,lon,alt_ft\n1,1,1\n", "'alt_ft' must be in metres"},
             {"a,b,left,right\n" + diamond, "c.csv:1: the header must have exactly one column"},
             {"x_ft,y_ft,right,left\n" + diamond, "c.csv:1: 'x_ft' is not in metres"},
             {"x,y,right,left,z,height\n", "both 'z' and 'height' could be the height"},
             {"x,y,z,width\n0,0,0,8\n30,1,30,8\n0,0,60,8\n",
              "'z' is read as the height, but varies more than 'y'"},
             {"0,0,1,1\n30,30,1,1\n0,60,1,1\n", "try `scale` 10"},
             {"0,0,400,400\n3000,3000,400,400\n0,6000,400,400\n", "try `scale` 0.01"},
         }) {
        BOOST_TEST(refuses([content = text] { return circuit(content); }, expected));
    }
}

BOOST_AUTO_TEST_CASE(titles_comments_and_notes_never_change_the_columns) {
    const TrackData clean = circuit(diamond).data;
    for (const std::string top :
         {"My circuit,2024,3\nx,y,right,left\n", "Circuit East, North loop\nx,y,right,left\n",
          "x,y,right,left\n# y, x, left, right was the old order\nm,m,m,m\n"}) {
        BOOST_TEST((circuit(top + diamond).data == clean), top);
    }
    BOOST_TEST((circuit("0,0,4,4,\"a;b\"\n30,30,4,4,a;b\n0,60,4,4,a;b\n-30,30,4,4,a;b\n").data == clean));

    BOOST_TEST(refuses([] { return circuit("Hochwert,Rechtswert,links,rechts\n" + diamond); },
                       "c.csv:1: this looks like a header"));
    BOOST_TEST(refuses([] { return circuit("x,y,right,left\nNaN,NaN,NaN,4\n" + diamond); },
                       "c.csv:2: x must be a number"));
    BOOST_TEST(refuses([] { return circuit("x,y,right_ft,left\n" + diamond); }, "another unit"));
    BOOST_TEST(refuses([] { return circuit("x,y,right,left\nft,ft,ft,ft\n" + diamond); }, "not in metres"));
}

BOOST_AUTO_TEST_CASE(a_file_that_was_cut_short_gets_a_warning) {
    std::string rows;
    for (int degrees = 0; degrees < 360; degrees += 5) {
        rows += row(100 * std::cos(degrees * std::numbers::pi / 180),
                    100 * std::sin(degrees * std::numbers::pi / 180));
        if (degrees == 270 || degrees == 355) {
            BOOST_TEST(warns(circuit(rows), "cut short") == (degrees == 270));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_flat_crossing_becomes_a_bridge) {
    std::string text;
    for (int step = 0; step < 40; ++step) {
        const double angle = step * std::numbers::pi / 20;
        text += row(70 * std::cos(angle), 30 * std::sin(2 * angle));
    }
    const ImportedTrack imported = circuit(text);
    BOOST_TEST(warns(imported, "bridge"));
    const LoadedTrack loaded = must(load_track(imported.data));
    const Column middle = loaded.track->floors().probe({{}, 1_fx, {}});
    BOOST_TEST(middle.floor == Fixed{});
    BOOST_TEST(abs(middle.ceiling - 4.5_fx) < 0.01_fx);
    check_is_raced(loaded);
}

BOOST_AUTO_TEST_CASE(a_needle_of_a_hairpin_is_rounded_off_and_narrowed) {
    for (const int step : {1, 5}) {
        BOOST_TEST_INFO_SCOPE(step);
        std::string text;
        for (int x = 0; x < 150; x += step) {
            text += row(x, 0);
        }
        for (int x = 150; x >= 0; x -= step) {
            text += row(x, (150 - x) * 0.3);
        }
        const ImportedTrack imported = circuit(text + row(-22, 22));
        BOOST_TEST((warns(imported, "rounded off") && warns(imported, "narrowed")));
        check_is_raced(must(load_track(imported.data)));
    }
}

BOOST_AUTO_TEST_CASE(a_line_whose_ends_no_road_can_join_is_a_sprint) {
    std::string rows;
    for (int x = 0; x <= 400; x += 10) {
        rows += row(x, 0);
    }
    const ImportedTrack imported = circuit(rows);
    BOOST_TEST((imported.data.layout == Layout::sprint && warns(imported, "the line is a sprint")));
    BOOST_TEST(abs(Driveline{imported.data}.lap_length() - 400_fx) < 0.1_fx);
    BOOST_TEST(refuses([&] { return circuit(rows + "410,0,5,500\n"); }, "c.csv:42: the width to the left"));
}

BOOST_AUTO_TEST_CASE(model_circuits_race_at_ten_times_their_size,
                     *test::needs(test::sample_path("circuits"))) {
    for (const std::string name : {"Montreal", "Oschersleben"}) {
        const std::string path = test::sample_path("circuits/" + name + "_centerline.csv").string();
        BOOST_TEST(refuses([&] { return open_track(path); }, "try `scale` 10"));
        check_is_raced(open_track(path, {.scale = {1, 1}}));
    }
}

BOOST_AUTO_TEST_CASE(scale_multiplies_the_lengths_that_toml_gives_and_nothing_else) {
    const CentreLine line = centre_line_from_toml(
        parse_toml("[[point]]\nx = 1\nz = 2\nbank = 3\nwidth = 0.8\nramp = {after = 0.5, gap = 1}\n", "t"),
        {1, 1});
    const ControlPoint& point = line.points.at(0);
    BOOST_TEST((point.position == Vec3{10_fx, {}, 20_fx} && point.left.width == 4_fx));
    BOOST_TEST((point.bank == 3_fx && point.left.verge == RoadSide{}.verge));
    BOOST_TEST((line.ramps.at(0).start.after == 5_fx && line.ramps.at(0).gap == 10_fx));
    BOOST_TEST(refuses([] { return open_track("meadow", {.scale = {2, 0}}); }, "already baked"));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE(track_check)

/// The ring passes (50, 0, 0) after a quarter of its 314 m, with road from x = 42 to 58.
void check_finds(const TrackData& data, Kind kind) {
    const std::vector<Finding> findings = check_track(must(Track::build(data)));
    BOOST_REQUIRE(findings.size() == 1);
    BOOST_TEST((findings[0].kind == kind));
    BOOST_TEST(abs(findings[0].lap_distance - 78.5_fx) < 8_fx);
    BOOST_TEST(length(findings[0].position - Vec3{50_fx, {}, {}}) < 8_fx);
}

TrackData ring_with_walls(std::initializer_list<std::array<Vec2, 2>> walls) {
    TrackData data = test::ring_data();
    for (const auto& [from, to] : walls) {
        test::add_wall(data, from, to);
    }
    return data;
}

TrackData ring_with_slab(Fixed height, const Material& material) {
    TrackData data = test::ring_data();
    data.materials.push_back(material);
    test::add_quad(
        data,
        {{{40_fx, height, -2_fx}, {40_fx, height, 2_fx}, {60_fx, height, 2_fx}, {60_fx, height, -2_fx}}}, 1);
    return data;
}

BOOST_AUTO_TEST_CASE(sound_tracks_pass) {
    for (const std::string name : {"meadow", "flyover", "dunes", "glacier", "summit", "bowl"}) {
        BOOST_TEST(check_track(*open_track(name).track).empty(), name);
    }
    // A wall over most of the road leaves a way round, and a high roof leaves room.
    BOOST_TEST(check_track(must(Track::build(ring_with_walls({{{{42_fx, {}}, {54_fx, {}}}}})))).empty());
    BOOST_TEST(check_track(must(Track::build(ring_with_slab(2_fx, {})))).empty());
}

BOOST_AUTO_TEST_CASE(obstacles_are_found_where_they_stand) {
    check_finds(ring_with_walls({{{{40_fx, {}}, {60_fx, {}}}}}), Kind::blocked);
    check_finds(ring_with_walls({{{{40_fx, -6_fx}, {60_fx, 6_fx}}}}), Kind::blocked);
    check_finds(ring_with_walls({{{{40_fx, {}}, {49.2_fx, {}}}}, {{{50.8_fx, {}}, {60_fx, {}}}}}),
                Kind::narrow);
    check_finds(ring_with_slab(1.2_fx, {}), Kind::low_roof);
    check_finds(ring_with_slab(0.1_fx, {.rescue = true}), Kind::hole);
}

BOOST_AUTO_TEST_CASE(a_gap_is_a_jump_only_after_a_ramp) {
    for (const auto& [height, kind] : {std::pair{"1.5", Kind::jump}, std::pair{"0", Kind::hole}}) {
        const std::string text =
            std::string{"point = [{x = 0, z = 0, ramp = {after = 10, gap = 8, height = "} + height +
            "}}, {x = 120, z = 0}, {x = 60, z = -90}]";
        const TrackData data = must(bake(centre_line_from_toml(parse_toml(text, "t"))));
        const std::vector<Finding> findings = check_track(must(Track::build(data)));
        BOOST_REQUIRE(findings.size() == 1);
        BOOST_TEST((findings[0].kind == kind));
        BOOST_TEST(abs(findings[0].lap_distance - 22_fx) < 1_fx);
        BOOST_TEST(abs(findings[0].length - 8_fx) < 1_fx);
    }
}

BOOST_AUTO_TEST_CASE(an_arenas_spawn_points_must_be_on_ground_and_clear) {
    TrackData data = open_track("bowl").track->data();
    data.grid[2].ground = Point::nearest({{}, 0.5_fx, -37_fx});  // Over the pit.
    data.grid[3].ground = Point::nearest({59.9_fx, 3.5_fx, {}});
    data.grid[5].ground = Point::nearest(data.grid[4].ground.position() + Vec3{0.5_fx, {}, {}});
    data.markers.push_back({.name = "lost", .position = data.grid[2].ground});
    const std::vector<Finding> findings = check_track(must(Track::build(data)));
    BOOST_REQUIRE(findings.size() == 4);
    BOOST_TEST((findings[0].kind == Kind::grid_in_air && findings[0].slot == 3));
    BOOST_TEST((findings[1].kind == Kind::grid_in_wall && findings[1].slot == 4));
    BOOST_TEST((findings[2].kind == Kind::grid_overlap && findings[2].slot == 6));
    BOOST_TEST((findings[3].marker == "lost" && !findings[3].is_fault()));
}

BOOST_AUTO_TEST_CASE(a_sprint_is_checked_from_its_grid_to_its_finish) {
    TrackData data = must(bake({.points = {{}, {.position = {100_fx, {}, {}}}}, .sprint = true}));
    for (const Fixed x : {-48_fx, -2_fx, 110_fx}) {
        test::add_wall(data, {x, -20_fx}, {x, 20_fx});
    }
    for (const Vec3 position : {Vec3{50_fx, {}, 9_fx}, Vec3{60_fx, {}, 40_fx}, Vec3{120_fx, {}, {}}}) {
        data.checkpoints.push_back(Point::nearest(position));
    }
    const std::vector<Finding> findings = check_track(must(Track::build(data)));
    BOOST_REQUIRE(findings.size() == 3);
    BOOST_TEST((findings[0].kind == Kind::blocked && abs(findings[0].lap_distance + 2_fx) < 1_fx));
    BOOST_TEST((findings[1].kind == Kind::stray_checkpoint && findings[1].position.x == 60_fx));
    BOOST_TEST((findings[2].kind == Kind::stray_checkpoint && findings[2].position.x == 120_fx));
}

BOOST_AUTO_TEST_CASE(misplaced_grid_slots_are_numbered) {
    TrackData data = test::ring_data();
    data.grid[1].ground = Point::nearest({-3_fx, {}, 57.8_fx});
    data.grid[4].ground.y = Point::steps(3_fx);
    const std::vector<Finding> findings = check_track(must(Track::build(data)));
    BOOST_REQUIRE(findings.size() == 2);
    BOOST_TEST((findings[0].kind == Kind::grid_in_wall && findings[0].slot == 2));
    BOOST_TEST((findings[1].kind == Kind::grid_in_air && findings[1].slot == 5));
    BOOST_TEST(abs(findings[1].lap_distance - 303_fx) < 1_fx);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace kartstep
