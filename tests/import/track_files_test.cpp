#include <boost/test/unit_test.hpp>

#include "codec/files.hpp"
#include "import/centre_line_file.hpp"
#include "import/circuit_file.hpp"
#include "import/track_source.hpp"
#include "inspect/track_map.hpp"
#include "inspect/track_plot.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/file_text.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/printing.hpp"
#include "tests/support/ring.hpp"
#include "tests/support/road_audit.hpp"
#include "tools/commands.hpp"

namespace kartstep {
namespace {

using test::refuses;

/// Nine lines.
const std::string triangle_toml =
    "[[point]]\nx = 0\nz = 0\n[[point]]\nx = 80\nz = 0\n[[point]]\nx = 40\nz = -70\n";
const std::string circuit_rows = "0,0,3.5,5\n60,60,3.5,5\n0,120,3.5,5\n-60,60,3.5,5\n";

struct Files {
    test::TemporaryFolder folder;

    [[nodiscard]] std::string write(const std::string& name, std::string_view text) const {
        write_file(folder / name, bytes_of(text));
        return (folder / name).string();
    }
    [[nodiscard]] LoadedTrack open(const std::string& name, std::string_view text) const {
        return open_track(write(name, text));
    }
};

int run_track_command(std::vector<const char*> arguments) {
    arguments.insert(arguments.begin(), {"kartstep", "track"});
    return run_command_line(static_cast<int>(arguments.size()), arguments.data(), add_track_command);
}

BOOST_FIXTURE_TEST_SUITE(track_files, Files)

BOOST_AUTO_TEST_CASE(toml_keys_carry_on_and_features_belong_to_their_point) {
    const CentreLine line = centre_line_from_toml(parse_toml(R"(gravity = 9.8
[[point]]
x = 0.1
z = -2
height = 3
bank = -4
width = 9
surface = "ice"
verge = [1, 2]
verge_surface = ["sand", "road"]
wall = 0
[[point]]
x = 5
z = 6
width = [2, 3]
patch = {after = 1, length = 2, across = [-0.5, 0], surface = "sand", zipper = true}
ramp = [{after = 3, length = 8, height = 2, gap = 5}]
[[point.pickup]]
kind = "oil"
count = 2
length = 7
across = 0.25
)",
                                                             "t.toml"));
    BOOST_REQUIRE(line.points.size() == 2);
    BOOST_TEST((line.gravity == 9.8_fx));
    BOOST_TEST((line.points[0].position == Vec3{0.1_fx, 3_fx, -2_fx}));
    BOOST_TEST((line.points[0].left.width == 4.5_fx && line.points[0].right.width == 4.5_fx));
    const auto& [position, bank, surface, left, right, number] = line.points[1];
    BOOST_TEST(
        (position == Vec3{5_fx, 3_fx, 6_fx} && bank == -4_fx && surface == Surface::ice && number == 12));
    BOOST_TEST((left.width == 2_fx && left.verge == 1_fx && left.verge_surface == Surface::sand));
    BOOST_TEST((right.width == 3_fx && right.verge == 2_fx && right.wall == Fixed{}));
    const Patch& patch = line.patches.at(0);
    BOOST_TEST((patch.start.point == 1 && patch.start.after == 1_fx && patch.length == 2_fx));
    BOOST_TEST((patch.across[0] == -0.5_fx && patch.surface == Surface::sand && patch.zipper));
    const Ramp& ramp = line.ramps.at(0);
    BOOST_TEST((ramp.start.after == 3_fx && ramp.length == 8_fx && ramp.height == 2_fx && ramp.gap == 5_fx));
    const PickupRow& row = line.pickups.at(0);
    BOOST_TEST(
        (row.kind == PickupKind::oil && row.count == 2 && row.length == 7_fx && row.across[1] == 0.25_fx));
}

BOOST_AUTO_TEST_CASE(toml_errors_name_the_line) {
    for (const auto& [ending, expected] : {
             std::pair{"hieght = 2", "t.toml:10: unknown key 'hieght'; the nearest is 'height'"},
             std::pair{"h\xc3\xb6he = 2", "t.toml:10: 'ö' (U+00F6) may stand only in quotes"},
             std::pair{"surface = \"snow\"", "t.toml:10: surface"},
             std::pair{"wall = [1, 2, 3]", "t.toml:10: wall must be one value or a list of two"},
             std::pair{"height = 1e30", "t.toml:10: height is far too large"},
             std::pair{"bank = 60", "t.toml:7: the bank must be -35 to 35 degrees, not 60"},
             std::pair{"ramp = {height = 9}", "t.toml:10: this ramp's height must be 0 to 3 m"},
             std::pair{"pickup = {kind = \"oil\", count = 2}", "t.toml:10: these pickups would all lie"},
             std::pair{"[[point]]\nx = 1", "t.toml:10: "},
         }) {
        BOOST_TEST(refuses([&, text = ending] { return open("t.toml", triangle_toml + text); }, expected));
    }
    BOOST_TEST(refuses([&] { return open("t.toml", "format = 3\nloop = 1\n"); }, "reads tracks of format 1"));
}

BOOST_AUTO_TEST_CASE(the_example_bakes) {
    const LoadedTrack loaded = open_track(test::source_path("examples/tracks/quarry.toml").string());
    BOOST_TEST(loaded.track->data().name == "Quarry");
    BOOST_TEST(loaded.track->data().pickups.size() == 8);
}

BOOST_AUTO_TEST_CASE(a_circuit_has_north_up_grass_verges_walls_and_no_pickups) {
    const LoadedTrack loaded = open("Ring.CSV", circuit_rows);
    const Track& track = *loaded.track;
    BOOST_TEST(track.data().name == "Ring");
    BOOST_TEST(track.data().pickups.empty());
    // It starts eastward at its southern end, where the right hand is south, which is +Z.
    const auto surface = [&](Fixed z) {
        const Column column = track.floors().probe({{}, 1_fx, z});
        return column.has_floor() ? track.data().materials[column.material].name : "nothing";
    };
    BOOST_TEST(surface(3.4_fx) == "road");
    BOOST_TEST(surface(3.6_fx) == "grass");
    BOOST_TEST(surface(-4.9_fx) == "road");
    BOOST_TEST(surface(-120_fx) == "road");
    BOOST_TEST(test::find_leak(track.data()) == "");
}

BOOST_AUTO_TEST_CASE(a_circuit_has_one_hash_however_it_is_saved) {
    const Digest hash = open("clean.csv", circuit_rows).hash;
    for (const std::string& text : {
             "# x_m,y_m,w_tr_right_m,w_tr_left_m\n" + circuit_rows,
             "Club circuit, 2024\n\n" + circuit_rows + "0,0,3.5,5\n",
             std::string{"\xef\xbb\xbfNo;Left (m);Right (m);Y;X\r\n1;5;3,5;0;0\r\n2;5;3,5;60;60\r\n"
                         "3;5;3,5;120;0\r\n4;5;3,5;60;-60"},
         }) {
        BOOST_TEST((open("saved.csv", text).hash == hash), text);
    }
}

BOOST_AUTO_TEST_CASE(circuit_errors_name_the_line) {
    for (const auto& [text, expected] : std::initializer_list<std::pair<std::string, std::string>>{
             {"", "c.csv: has no rows"},
             {circuit_rows + "-40,20,3.5\n", "c.csv:5: the width to the left is missing"},
             {circuit_rows + "#REF!,20,3.5,5\n",
              "c.csv:5: the row starts with the spreadsheet's error '#REF!'"},
             {"O,-5,3.5,5\n" + circuit_rows, "c.csv:1: x must be a number"},
             {"x,y,right,curvature\n" + circuit_rows, "c.csv:1: the header must have exactly one column"},
             {circuit_rows + "-40,20,-3,5\n", "c.csv:5: the width to the right must be"},
         }) {
        BOOST_TEST(refuses([&, content = text] { return open("c.csv", content); }, expected));
    }
}

BOOST_AUTO_TEST_CASE(real_circuits_keep_their_length_and_width, *test::needs(test::sample_path("circuits"))) {
    // The lengths of the surveyed polylines; a curve through the points is a little longer.
    for (const auto& [name, surveyed] :
         {std::pair{"Austin", 5507.5_fx}, std::pair{"BrandsHatch", 3904.5_fx}, std::pair{"IMS", 4022.3_fx},
          std::pair{"Monza", 5790.2_fx}, std::pair{"Norisring", 2295.8_fx},
          std::pair{"Silverstone", 5886.8_fx}}) {
        BOOST_TEST_INFO_SCOPE(name);
        const LoadedTrack loaded = open_track((test::sample_path("circuits") / name).string() + ".csv");
        BOOST_TEST(abs(loaded.track->driveline().lap_length() - surveyed) < 1.5_fx);
        BOOST_TEST(test::find_leak(loaded.track->data()) == "");
        BOOST_TEST(test::find_obstacle(*loaded.track) == "");
        BOOST_TEST(std::ranges::all_of(loaded.track->data().loop, [](const DrivelineNode& node) {
            return node.left + node.right > 7.4_fx;
        }));
    }
}

/// Five lines: 100 m along +X. Keys that follow belong to the first point.
const std::string sprint_start = "sprint = true\n[[point]]\nx = 0\nz = 0\n\n";
const std::string sprint_finish = "\n[[point]]\nx = 100\nz = 0\n";

BOOST_AUTO_TEST_CASE(toml_gives_a_sprint_with_checkpoints_and_markers) {
    const LoadedTrack loaded = open("t.toml", sprint_start + R"(checkpoint = [{after = 70}, {after = 20}]
marker = {name = "@cam <1>", after = 30, across = -1, height = 2, turn = 90})" +
                                                  sprint_finish);
    const TrackData& data = loaded.track->data();
    BOOST_TEST((data.layout == Layout::sprint));
    const std::span<const Fixed> splits = loaded.track->driveline().checkpoints();
    BOOST_REQUIRE(splits.size() == 2);
    BOOST_TEST((abs(splits[0] - 20_fx) < 0.01_fx && abs(splits[1] - 70_fx) < 0.01_fx));
    BOOST_REQUIRE(data.markers.size() == 1);
    BOOST_TEST(data.markers[0].name == "cam <1>");
    // The left of +X is -Z.
    BOOST_TEST(length(data.markers[0].position.position() - Vec3{30_fx, 2_fx, -7_fx}) < 0.01_fx);
    BOOST_TEST(direction(data.markers[0].heading).z < -0.999_fx);
    BOOST_TEST(plot_track(*loaded.track).find(">cam &lt;1&gt;<") != std::string::npos);

    const LoadedTrack lap = open("t.toml", triangle_toml + "checkpoint = true\n");
    BOOST_TEST((lap.track->data().layout == Layout::circuit));
    BOOST_TEST(length(lap.track->data().checkpoints.at(0).position() - Vec3{40_fx, {}, -70_fx}) < 0.1_fx);
}

BOOST_AUTO_TEST_CASE(what_is_misplaced_on_a_sprint_is_refused_with_its_line) {
    for (const auto& [keys, expected] : std::initializer_list<std::pair<std::string, std::string>>{
             {"checkpoint = true", "a checkpoint must be at least 1 m after the start"},
             {"checkpoint = {after = 120}", "a checkpoint must be"},
             {"checkpoint = [{after = 20}, {after = 20.5}]", "the checkpoint is within 1 m of another"},
             {"marker = {name = 'm', after = 161}", "the marker lies beyond the end of the road"},
             {"marker = {name = ''}", "a marker's name must be"},
             {"pickup = {kind = 'oil', count = 2, after = 90, length = 80}", "a pickup lies beyond"},
             {"patch = {after = 200, length = 5}", "the patch lies beyond"},
             {"ramp = {after = 95}", "the ramp must end before the finish line"},
             {"sprint = true", "sprint is a key of the whole track"},
         }) {
        std::string text = sprint_start;
        text.append(keys).append(sprint_finish);
        BOOST_TEST(refuses([&] { return open("t.toml", text); }, "t.toml:6: " + expected));
    }
}

BOOST_AUTO_TEST_CASE(a_plot_shows_what_each_layout_has) {
    const auto has = [](const std::string& track, std::string_view words) {
        return plot_track(*open_track(track).track).find(words) != std::string::npos;
    };
    const std::string ridge = test::source_path("examples/tracks/ridge.toml").string();
    BOOST_TEST((has(ridge, ">start<") && has(ridge, ">checkpoint<") && has(ridge, ">camera<")));
    BOOST_TEST((has("bowl", ">spawn point<") && has("bowl", ">goal<") && !has("bowl", ">finish<")));
}

BOOST_AUTO_TEST_CASE(an_unknown_track_lists_the_known_ones) {
    BOOST_TEST(refuses([] { return open_track("monaco"); }, "meadow, flyover, dunes, glacier"));
    BOOST_TEST(
        refuses([&] { return open_track((folder / "gone.toml").string()); }, "gone.toml: cannot be read"));
    BOOST_TEST(
        refuses([&] { return open("t.kstrack", circuit_rows); }, "t.kstrack: this is not a baked track"));
}

BOOST_AUTO_TEST_CASE(the_command_bakes_and_plots_but_never_over_its_source) {
    const std::string source = write("t.toml", triangle_toml);
    const std::string baked = (folder / "t.kstrack").string();
    const std::string plot = (folder / "t.svg").string();
    BOOST_TEST(run_track_command({"import", source.c_str(), "--out", source.c_str()}) == 2);
    BOOST_TEST(run_track_command({"plot", source.c_str(), "--out", source.c_str()}) == 2);
    BOOST_TEST(run_track_command({"import", source.c_str(), "--out", baked.c_str(), "--json"}) == 0);
    BOOST_TEST((open_track(baked).hash == open_track(source).hash));
    BOOST_TEST(run_track_command({"plot", baked.c_str(), "--out", plot.c_str(), "--json"}) == 0);
    BOOST_TEST(test::file_text(plot, 1U << 22).ends_with("</svg>\n"));
}

BOOST_AUTO_TEST_CASE(a_plot_keeps_a_name_as_text_and_thins_a_large_mesh) {
    TrackData data = test::ring_data();
    data.name = "<b>&\x01";
    for (int row = -100; row < 100; ++row) {
        for (int column = -100; column < 100; ++column) {
            const auto corner = [&](int x, int z) {
                return Vec3{Fixed::whole(column + x), {}, Fixed::whole(row + z)};
            };
            test::add_quad(data, {corner(0, 0), corner(0, 1), corner(1, 1), corner(1, 0)});
        }
    }
    BOOST_TEST(data.triangles.size() > TrackMap::shapes_max);
    const std::string svg = plot_track(test::must(Track::build(data)));
    BOOST_TEST(svg.find(">&lt;b&gt;&amp;\\x01<") != std::string::npos);
    const auto shapes = static_cast<std::size_t>(std::ranges::count(svg, 'M'));
    BOOST_TEST((shapes > TrackMap::shapes_max / 8 && shapes < TrackMap::shapes_max));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace kartstep
