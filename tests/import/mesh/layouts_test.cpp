#include <fmt/format.h>

#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <filesystem>
#include <string>
#include <vector>

#include "tests/import/mesh/mesh_files.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/glb.hpp"

namespace kartstep::test {

BOOST_AUTO_TEST_SUITE(mesh_layouts)

using namespace obj;

namespace {

using Warnings = std::vector<std::string>;

/// From x = -90 to 90 along z = 0, and 10 m wide.
constexpr const char* straight_strip =
    "o @driveline\nv -90 0 -5\nv -90 0 5\nv 0 0 -5\nv 0 0 5\nv 90 0 -5\nv 90 0 5\nf -6 -5 -3 -4\nf -4 -3 -1 "
    "-2\n";

std::string mark_at(std::string_view name, int x, int z = 0) {
    return quad(fmt::format("o @{}", name), x, 1, z);
}

bool is_near(Point point, int x, int y, int z) {
    return length(point.position() - at(x, y, z).position()) < 0.01_fx;
}

bool is_near(Angle angle, int degrees) {
    return abs((angle - Angle::from_degrees(Fixed::whole(degrees))).degrees()) < 0.01_fx;
}

bool mentions(const Warnings& warnings, std::string_view text) {
    return std::ranges::any_of(warnings,
                               [&](const std::string& line) { return line.find(text) != std::string::npos; });
}

/// A floor, and empties whose JSON is `nodes`, of which the first `roots` are in the scene.
TrackData floor_with(const std::string& nodes, int roots, const std::string& toml, Decimal scale = {1, 0}) {
    const bool z_up = toml.find("up") != std::string::npos;
    const std::string floor = z_up ? packed({-99.F, -99.F, 0.F, 99.F, -99.F, 0.F, 0.F, 99.F, 0.F})
                                   : packed({-99.F, 0.F, -99.F, 99.F, 0.F, -99.F, 0.F, 0.F, 99.F});
    std::string listed = "0";
    for (int root = 1; root <= roots; ++root) {
        listed += fmt::format(",{}", root);
    }
    const TemporaryFolder folder;
    write_file(folder / "a.track.toml", bytes_of(toml));
    write_file(folder / "a.glb", bytes_of(glb(R"({"asset":{"version":"2.0"},"scenes":[{"nodes":[)" + listed +
                                                  R"(]}],"nodes":[{"mesh":0},)" + nodes + R"(],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
        "accessors":[{"bufferView":0,"componentType":5126,"type":"VEC3","count":3}],
        "bufferViews":[{"buffer":0,"byteLength":36}],"buffers":[{"byteLength":36}]})",
                                              floor)));
    return open_track((folder / "a.glb").string(), {.scale = scale}).track->data();
}

}  // namespace

BOOST_AUTO_TEST_CASE(an_open_road_marked_as_a_lap_is_a_sprint_from_its_line) {
    Warnings warnings;
    const TrackData data =
        open_track(source_path("tests/data/faults/physics/sprint.glb").string(), {}, &warnings).track->data();
    BOOST_TEST(warnings.empty());
    BOOST_REQUIRE((data.layout == Layout::sprint));
    BOOST_TEST(length(data.loop[data.start_node].centre.position() - at(0, 0, 45).position()) < 0.5_fx);
    BOOST_TEST(
        abs(length(data.loop.back().centre.position() - data.loop[data.finish_node].centre.position()) -
            30_fx) < 0.5_fx);
    BOOST_TEST(data.grid.size() == 16);
}

BOOST_AUTO_TEST_CASE(an_arena_marked_as_a_lap_takes_the_one_line_that_its_refusal_gives) {
    const std::filesystem::path mesh = source_path("tests/data/faults/physics/arena_lap.glb");
    const TemporaryFolder folder;
    std::filesystem::copy_file(mesh, folder / "a.glb");
    BOOST_TEST(refuses([&] { return open_track((folder / "a.glb").string()); },
                       R"(put layout = "arena" in a.track.toml)"));

    const TrackData data = open_track(mesh.string()).track->data();
    BOOST_TEST((data.layout == Layout::arena));
    BOOST_TEST(data.grid.size() == 12);
    for (const GridSlot& spawn : data.grid) {
        // On a circle of 55 m, facing its middle.
        BOOST_TEST(spawn.ground.y == 0);
        BOOST_TEST(length(flat(spawn.ground.position()) + direction(spawn.heading) * 55_fx) < 0.1_fx);
    }
}

BOOST_AUTO_TEST_CASE(a_sprint_has_its_lines_where_they_are_marked_or_where_there_is_room) {
    struct Case {
        std::string marks;
        int start, finish;
        std::size_t slots;
        std::string warning{};
    };
    for (const Case& given : {
             Case{mark_at("start", -40) + mark_at("finish", 70), -40, 70, 16},
             Case{mark_at("start", 40) + mark_at("finish", -70), 40, -70, 16},
             Case{mark_at("start", 40), 40, -60, 16},
             Case{mark_at("finish", -70), 45, -70, 16},
             Case{mark_at("finish", 70) + mark_at("ahead", 75), -45, 70, 16},
             Case{mark_at("finish", 40) + mark_at("ahead", 35), 40, -60, 16},
             Case{mark_at("start", -67), -67, 60, 8},
             Case{mark_at("finish", 70) + mark_at("grid", -85) + mark_at("grid", -80), -76, 70, 2},
             Case{mark_at("start", -90), -45, 60, 16, "the start is 45 m on"},
             Case{mark_at("start", -40) + mark_at("finish", 90), -40, 80, 16, "the finish is 10 m sooner"},
         }) {
        BOOST_TEST_INFO_SCOPE(given.start << " to " << given.finish);
        Warnings warnings;
        const TrackData data = Files{.course = straight_strip + given.marks}.open(&warnings);
        BOOST_REQUIRE((data.layout == Layout::sprint));
        BOOST_TEST(is_near(data.loop[data.start_node].centre, given.start, 0, 0));
        BOOST_TEST(is_near(data.loop[data.finish_node].centre, given.finish, 0, 0));
        const int way = given.finish > given.start ? 1 : -1;
        BOOST_TEST(data.grid.size() == given.slots);
        BOOST_TEST(abs(data.grid[0].ground.position().x - Fixed::whole(given.start - 4 * way)) < 0.01_fx);
        BOOST_TEST(is_near(data.grid.back().heading, 90 * way));
        BOOST_TEST((given.warning.empty() ? warnings.empty() : mentions(warnings, given.warning)));
    }
}

BOOST_AUTO_TEST_CASE(rows_make_a_sprint_or_an_arena_and_take_heights_from_the_floor) {
    const std::string field = quad("", 0, 3, 0, 100);
    const TrackData sprint =
        Files{.course = "",
              .csv =
                  "kind,x,z\ndriveline,-90,0\ndriveline,90,0\nstart,-30,0\ncheckpoint,10,2\n"
                  "branch,0,0\nbranch,20,20\nbranch,40,0\n",
              .field = field}
            .open();
    BOOST_TEST(is_near(sprint.loop[sprint.start_node].centre, -30, 3, 0));
    BOOST_TEST(abs(Driveline{sprint}.checkpoints()[0] - 40_fx) < 0.01_fx);
    BOOST_TEST(sprint.branches.size() == 1);
    const TrackData plain =
        Files{.course = "", .toml = "layout = 'sprint'", .csv = "x,z\n90,0\n-90,0\n"}.open();
    BOOST_TEST(is_near(plain.loop[plain.start_node].centre, 45, 0, 0));

    const TrackData arena = Files{.course = "",
                                  .csv = "kind,x,z,heading\nspawn,5,0,90\nspawn,-5,0,\n@Flag,1,2,-45\n",
                                  .field = field}
                                .open();
    BOOST_TEST(
        (arena.grid == std::vector<GridSlot>{{at(-5, 3, 0), {}}, {at(5, 3, 0), Angle::from_degrees(90_fx)}}));
    BOOST_TEST(
        (arena.markers == std::vector<Marker>{{"Flag", at(1, 3, 2), Angle::from_degrees(-45_fx), {}, {}}}));
}

BOOST_AUTO_TEST_CASE(checkpoints_split_a_lap_where_it_passes_them) {
    Warnings warnings;
    const TrackData data = Files{.objects = mark_at("checkpoint", -50) + mark_at("Checkpoint.001", 50) +
                                            mark_at("checkpoint_0", 1, 50)}
                               .open(&warnings);
    const Driveline driveline{data};
    BOOST_REQUIRE(driveline.checkpoints().size() == 2);
    BOOST_TEST(abs(driveline.checkpoints()[0] - 100_fx) < 0.01_fx);
    BOOST_TEST(abs(driveline.checkpoints()[1] - 300_fx) < 0.01_fx);
    BOOST_TEST(mentions(warnings, "'@checkpoint_0': is not between the start and the finish"));
}

BOOST_AUTO_TEST_CASE(markers_keep_their_names_and_come_in_one_order) {
    const std::string box = mark_at("Item Box.002", 3) + mark_at("Item_Box", -3);
    const std::string others = mark_at("item_spawn", 0) + mark_at("camera_2", 500);
    Warnings warnings;
    const TrackData data = Files{.objects = box + others}.open(&warnings);
    BOOST_TEST(warnings.empty());
    BOOST_TEST((data.markers == std::vector<Marker>{{"Item_Box", at(-3, 1, 0)},
                                                    {"Item_Box", at(3, 1, 0)},
                                                    {"camera_2", at(500, 1, 0)},
                                                    {"item_spawn", at(0, 1, 0)}}));
    BOOST_TEST((Files{.objects = others + box}.open() == data));
}

BOOST_AUTO_TEST_CASE(a_marker_has_its_pose_under_its_parent_the_scale_and_the_up_axis) {
    // Turned 90° left, then 30° about its X, which dips its nose, then 20° about its Z, which lifts its left.
    const TrackData y_up = floor_with(R"({"name":"@spawn","rotation":[0,1,0,0]},
        {"translation":[1,2,3],"rotation":[0,0.70710678,0,0.70710678],"children":[3]},
        {"rotation":[0.25881905,0,0,0.96592583],"scale":[3,3,3],"children":[4]},
        {"name":"@camera","rotation":[0,0,0.17364818,0.98480775]})",
                                      2, "", {2, 0});
    // The same in Blender's axes, where the front is -Y.
    const TrackData z_up = floor_with(R"({"name":"@spawn","rotation":[0,0,1,0]},
        {"translation":[1,-3,2],"rotation":[0,0,0.70710678,0.70710678],"children":[3]},
        {"rotation":[0.25881905,0,0,0.96592583],"scale":[3,3,3],"children":[4]},
        {"name":"@camera","rotation":[0,-0.17364818,0,0.98480775]})",
                                      2, "up = 'z'", {2, 0});
    for (const TrackData& data : {y_up, z_up}) {
        BOOST_TEST(is_near(data.grid.at(0).heading, 180));
        const Marker& camera = data.markers.at(0);
        BOOST_TEST(is_near(camera.position, 2, 4, 6));
        BOOST_TEST(is_near(camera.heading, 90));
        BOOST_TEST(is_near(camera.pitch, -30));
        BOOST_TEST(is_near(camera.roll, -20));
    }
    const TrackData flattened = floor_with(R"({"name":"@spawn"},{"name":"@dot","scale":[0,0,0]})", 2, "");
    BOOST_TEST((flattened.markers == std::vector<Marker>{{"dot", {}}}));
}

BOOST_AUTO_TEST_CASE(what_cannot_be_a_marker_is_left_out_with_the_reason) {
    const TrackData plain = Files{}.open();
    for (const auto& [name, reason] :
         std::vector<std::pair<std::string, std::string>>{{"chekpoint.001", "the nearest is 'checkpoint'"},
                                                          {"Check_Point_2", "the nearest is 'checkpoint'"},
                                                          {"drivline_a", "the nearest is 'driveline'"},
                                                          {"ingore", "the nearest is 'ignore'"},
                                                          {"star", "list it under markers"},
                                                          {"start", "a lap starts at @finish"},
                                                          {"spawn", "a race starts from @grid"},
                                                          {".001", "1 to 128 bytes"},
                                                          {"caf\xe9", "UTF-8"},
                                                          {std::string(129, 'x'), "1 to 128 bytes"}}) {
        Warnings warnings;
        BOOST_TEST((Files{.objects = mark_at(name, 0, 50)}.open(&warnings) == plain), name);
        BOOST_TEST(mentions(warnings, reason), name);
    }
}

BOOST_AUTO_TEST_CASE(the_settings_may_list_the_markers_to_keep) {
    const std::string objects = mark_at("Star.001", 0) + mark_at("lamp", 0);
    BOOST_TEST((Files{.objects = objects, .toml = "markers = ['@star']"}.open().markers ==
                std::vector<Marker>{{"Star", at(0, 1, 0)}}));
    BOOST_TEST((Files{.objects = objects, .toml = "markers = []"}.open() == Files{}.open()));
}

BOOST_AUTO_TEST_CASE(a_course_that_is_unclear_or_too_full_is_refused_with_the_fix) {
    const auto many = [](std::string_view name, std::size_t count) {
        std::string text;
        for (std::size_t i = 0; i < count; ++i) {
            text += mark_at(name, 20, 50);
        }
        return text;
    };
    BOOST_TEST(Files{.objects = many("coin", markers_max)}.open().markers.size() == markers_max);
    const std::string sprint = straight_strip + mark_at("start", -40);
    const std::vector<std::pair<Files, std::string>> faults{
        {{.course = ""},
         R"(For an arena, name an object @spawn where each kart starts, and put layout = "arena")"},
        {{.course = "", .toml = "layout = 'arena'"}, "has no spawn points"},
        {{.course = mark_at("spawn", 0) + mark_at("finish", 9)}, "has no driveline"},
        {{.course = mark_at("drivline", 0)}, "the nearest is 'driveline'"},
        {{.course = mark_at("spawn", 500)}, "'@spawn': has no ground"},
        {{.course = many("spawn", karts_max + 1)}, "an arena holds 16 spawn points"},
        {{.objects = many("checkpoint", checkpoints_max + 1)}, "is one too many"},
        {{.objects = many("coin", markers_max + 1)}, "is one too many"},
        {{.objects = mark_at("checkpoint", 0)}, "is 50 m from the driveline"},
        {{.course = straight_strip}, "needs an object named @start"},
        {{.course = square_ring(0, 3) + line_toward(9)}, "If it is a sprint, add an object named @start"},
        {{.course = sprint, .toml = "layout = 'circuit'"}, "must go all the way round"},
        {{.toml = "layout = 'sprint'"}, "is a ring"},
        {{.course = sprint + mark_at("finish", -20)}, "a sprint needs 30 m"},
        {{.course = sprint + mark_at("grid", -30)}, "is past the start line"},
        {{.course = sprint, .csv = "kind,x,y,z\nbranch,-60,0,0\nbranch,0,0,0"},
         "must leave after the start line"},
        {{.csv = "kind,x,z\n@chekpoint,0,0"}, "a.track.csv:2: the kind '@chekpoint' is refused"},
        {{.toml = "markers = ['oil_drum']"}, "a.track.toml:1"},
    };
    for (const auto& fault : faults) {
        BOOST_TEST(refuses([&] { return fault.first.open(); }, fault.second));
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
