#include <boost/test/unit_test.hpp>

#include "tests/support/bot_race.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/stk_folder.hpp"

namespace kartstep::test {
namespace {

const std::string here = "data/tracks/circle/";

/// The fixture with the first `from` in one of its files replaced.
StkFolder edited(const std::string& file, const std::string& from, const std::string& to) {
    StkFolder folder = stk_circle();
    std::string& text = folder.at(file);
    text.replace(text.find(from), from.size(), to);
    return folder;
}

const std::filesystem::path installed_cave = "/usr/share/games/supertuxkart/data/tracks/cave";

}  // namespace

BOOST_AUTO_TEST_SUITE(supertuxkart)

BOOST_AUTO_TEST_CASE(the_scene_is_mirrored_into_our_frame_with_its_materials) {
    const ImportedTrack imported = import_stk(stk_circle());
    const Track track = must(Track::build(imported.data));
    const auto material_at = [&](Fixed x, Fixed z) {
        return track.data().materials[track.floors().probe({x, 10_fx, z}).material];
    };

    // Ground, pad and pond are quads, and the hut is a box with four triangles on each end.
    BOOST_TEST(track.data().triangles.size() == 2U + 2 + 2 + 16);
    BOOST_TEST(material_at(0_fx, 0_fx).name == "tarmac.png");
    BOOST_TEST(material_at(-100_fx, 0_fx).zipper);
    // The library doubles 5 m along Z, and its turn about Y takes Z to X.
    BOOST_TEST(material_at(-61.9_fx, 0_fx).rescue);
    BOOST_TEST(material_at(-60_fx, 0_fx).speed_factor == 0.5_fx);
    BOOST_TEST(!material_at(-62.1_fx, 0_fx).rescue);
    BOOST_TEST(track.floors().probe({-150.9_fx, 10_fx, -1.9_fx}).floor == 3_fx);
    BOOST_TEST(track.data().name == "Circle");
    BOOST_TEST(track.data().gravity.value() == 12_fx);
    BOOST_TEST(imported.warnings == std::vector<std::string>{"moving objects are left out: crate"});
}

BOOST_AUTO_TEST_CASE(the_driveline_grid_and_items_follow_the_files) {
    const TrackData data = import_stk(stk_circle()).data;
    BOOST_TEST(data.loop.size() == 32U);
    BOOST_TEST(abs(data.loop[8].left - 5_fx) < 0.001_fx);
    BOOST_REQUIRE(data.branches.size() == 1U);
    BOOST_TEST((data.branches[0].from == 3 && data.branches[0].to == 13 && !data.branches[0].for_bots));

    // 2.25 m back and 0.75 m to the left, on a line that comes in 5.6° from +Z.
    BOOST_TEST(length(data.grid[0].ground.position() - Vec3{0.526_fx, 0_fx, -2.313_fx}) < 0.01_fx);
    BOOST_TEST(data.grid.size() == 16U);
    BOOST_TEST(
        (data.pickups == std::vector<Pickup>{{Point::nearest({-50_fx, 0_fx, 50_fx}), PickupKind::banana},
                                             {Point::nearest({-50_fx, 3_fx, -50_fx}), PickupKind::boost}}));

    Simulation simulation{data, setup_for(4)};
    drive_to_end(simulation, RacingLine{simulation.race.track()});
    BOOST_TEST((simulation.state.end == RaceEnd::all_finished));
}

BOOST_AUTO_TEST_CASE(an_arena_has_its_start_positions_and_the_rest_of_its_scene) {
    const TrackData race = import_stk(stk_circle()).data;
    for (const std::string kind : {"arena", "soccer"}) {
        StkFolder folder =
            edited(here + "scene.xml", "<banana",
                   "<start x='10' y='2' z='5' h='90'/><ctf-start x='1'/><start z='-8' h='540'/><banana");
        folder[here + "track.xml"] = "<track " + kind + "='Y'/>";
        folder.erase(here + "quads.xml");
        const TrackData data = must(Track::build(import_stk(folder).data)).data();
        BOOST_TEST((data.layout == Layout::arena));
        // The first faces the game's +X, which is our -X.
        BOOST_TEST((data.grid ==
                    std::vector<GridSlot>{{Point::nearest({-10_fx, {}, 5_fx}), Angle::from_degrees(-90_fx)},
                                          {Point::nearest({{}, {}, -8_fx}), Angle::from_degrees(180_fx)}}));
        BOOST_TEST((data.pickups == race.pickups));
        BOOST_TEST((data.materials == race.materials));
    }
}

BOOST_AUTO_TEST_CASE(an_installed_arena_has_its_spawn_points_on_the_floor, *needs(installed_cave)) {
    const Track track = must(Track::build(stk::import_track(installed_cave, {}).data));
    BOOST_TEST(track.data().grid.size() == 4U);
    for (const GridSlot& spawn : track.data().grid) {
        const Vec3 ground = spawn.ground.position();
        BOOST_TEST(abs(track.floors().probe(ground + Vec3{{}, 1_fx, {}}).floor - ground.y) < 0.01_fx);
    }
}

BOOST_AUTO_TEST_CASE(a_broken_folder_is_refused_with_the_file_and_line) {
    const std::string pond = "data/library/pond/node.xml";
    struct Fault {
        std::string file, from, to, message;
    };
    for (const Fault& fault : {
             Fault{here + "track.xml", "name", "cutscene='Y' name", "marked 'cutscene'"},
             Fault{here + "track.xml", "name", "arena='Y' name", "an arena needs a <start>"},
             Fault{here + "scene.xml", "</track>", "</trak>", "scene.xml:6: bad XML"},
             Fault{here + "scene.xml", "100 0.01 0", "100 nan 0", "scene.xml:4: xyz holds 'nan'"},
             Fault{here + "scene.xml", "100 0.01 0", "1e300 0 0", "the limit is 16 km"},
             Fault{here + "scene.xml", "ground.spm", "gone.spm",
                   "scene.xml:3: the model 'gone.spm' is missing"},
             Fault{here + "scene.xml", "name='pond'", "name='lake'", "the library 'lake' is neither"},
             Fault{here + "quads.xml", "0:3", "5:3", "quads.xml:4: '5' must be a whole number below 1"},
             Fault{here + "graph.xml", "to='13'", "to='99'", "'99' must be a whole number below 33"},
             Fault{here + "pad.spm", "SP", "B3", "not an SPM mesh"},
             Fault{here + "pad.spm", std::string{0, 2, 3}, std::string{0, 2, 9},
                   "names a vertex that does not exist"},
             Fault{pond, "<object", "<library name='pond'/><object",
                   "node.xml:1: this library includes itself"},
         }) {
        BOOST_TEST(
            refuses([&] { return import_stk(edited(fault.file, fault.from, fault.to)); }, fault.message));
    }
}

BOOST_AUTO_TEST_CASE(every_truncation_of_a_mesh_is_refused) {
    StkFolder folder = stk_circle();
    std::string& mesh = folder.at(here + "ground.spm");
    while (!mesh.empty()) {
        mesh.pop_back();
        BOOST_TEST(refuses([&] { return import_stk(folder); }, "cut short"));
    }
}

BOOST_AUTO_TEST_CASE(libraries_that_multiply_without_end_are_refused) {
    StkFolder folder = edited(here + "scene.xml", "name='pond'", "name='0'");
    for (int level = 0; level < 4; ++level) {
        std::string uses;
        for (int i = 0; i < 1000; ++i) {
            uses += level < 3 ? "<library name='" + std::to_string(level + 1) + "'/>" : "<light/>";
        }
        folder["data/library/" + std::to_string(level) + "/node.xml"] = "<scene>" + uses + "</scene>";
    }
    BOOST_TEST(refuses([&] { return import_stk(folder); }, "more than 500,000 elements"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
