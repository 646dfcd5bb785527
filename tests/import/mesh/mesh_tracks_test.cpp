#include <fmt/format.h>
#include <sodium.h>

#include <boost/test/unit_test.hpp>

#include "codec/files.hpp"
#include "import/text_file.hpp"
#include "import/track_source.hpp"
#include "tests/import/mesh/mesh_files.hpp"
#include "tests/support/bot_race.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/glb.hpp"
#include "tests/support/paths.hpp"

namespace kartstep::test {
namespace {

std::string example(const std::string& extension) {
    return read_text(source_path("examples/tracks/orchard" + extension), 1 << 20);
}

/// Moves the one embedded buffer of a glTF file into a binary chunk.
std::string as_glb(std::string json) {
    const std::size_t key = json.find("\"uri\"");
    const std::size_t first = json.find(',', key) + 1;
    const std::size_t end = json.find('"', first);
    Bytes binary(end - first);
    std::size_t size = 0;
    BOOST_REQUIRE(sodium_base642bin(binary.data(), binary.size(), &json[first], end - first, nullptr, &size,
                                    nullptr, sodium_base64_VARIANT_ORIGINAL) == 0);
    return glb(json.replace(key, end + 1 - key, R"("name":"")"),
               std::string{text_of(binary).substr(0, size)});
}

Material named(const TrackData& data, const std::string& name) {
    const auto found = std::ranges::find(data.materials, name, &Material::name);
    BOOST_REQUIRE_MESSAGE(found != data.materials.end(), name);
    return *found;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(mesh_tracks)

using namespace obj;

BOOST_AUTO_TEST_CASE(one_blender_scene_has_one_hash_as_obj_gltf_and_glb_and_is_raced) {
    const TemporaryFolder folder;
    write_file(folder / "copy.GLB", bytes_of(as_glb(example(".gltf"))));
    write_file(folder / "copy.track.toml", bytes_of(example(".track.toml")));
    std::vector<std::string> warnings;
    const LoadedTrack track = open_track((folder / "copy.GLB").string(), {}, &warnings);
    for (const char* name : {"orchard.obj", "orchard.gltf"}) {
        BOOST_TEST(
            (open_track((source_path("examples/tracks") / name).string(), {}, &warnings).hash == track.hash),
            name);
    }
    const TrackData& data = track.track->data();
    BOOST_TEST(warnings.empty());
    BOOST_TEST(data.name == "Orchard");
    // Quads: 4 × 32 of circuit, 6 of cart track, a field, a zipper and a pond. Four trunks have 3 faces each.
    BOOST_TEST(data.triangles.size() == 2 * (128 + 6 + 3) + 12);
    BOOST_TEST(data.branches.size() == 1);
    BOOST_TEST(data.pickups.size() == 5);

    Simulation simulation{race_for(track, 8, setup_for(1).vehicles, 1)};
    drive_to_end(simulation, RacingLine{*track.track});
    BOOST_TEST((simulation.state.end == RaceEnd::all_finished));
    BOOST_TEST(simulation.count(EventKind::respawn) == 0);
}

BOOST_AUTO_TEST_CASE(a_ribbon_gives_the_same_driveline_however_its_quads_are_cut) {
    const TrackData data = Files{}.open();
    BOOST_TEST((data.loop[0].centre == at(0, 0, 50)));
    BOOST_TEST(abs(Driveline{data}.lap_length() - 400_fx) < 0.01_fx);
    BOOST_TEST(abs(data.loop[0].left - 7.071_fx) < 0.01_fx);  // Half a mitred corner.
    for (unsigned cuts = 1; cuts < 16; ++cuts) {
        BOOST_TEST((Files{.course = line_toward(9) + square_ring(cuts)}.open() == data), cuts);
    }
}

BOOST_AUTO_TEST_CASE(the_grid_stands_on_the_ground_behind_the_line_whichever_way_the_race_runs) {
    for (const int way : {1, -1}) {
        const TrackData data =
            Files{.course = square_ring() + line_toward(9 * way), .field = quad("", 0, -2, 0, 100)}.open();
        BOOST_TEST(data.loop[1].centre.x * way > 0);
        BOOST_REQUIRE(data.grid.size() == 16);
        const Vec3 pole = data.grid[0].ground.position();
        BOOST_TEST(abs(pole.x + 4_fx * way) < 0.001_fx);
        BOOST_TEST(pole.y == -2_fx);
        BOOST_TEST((pole.z - 50_fx) * way < -2_fx);  // On the left.
        BOOST_TEST(data.grid[15].heading.degrees() == 90_fx * way);
    }
}

BOOST_AUTO_TEST_CASE(markers_are_not_solid_and_drop_to_the_floor_under_them) {
    std::vector<std::string> warnings;
    const TrackData data =
        Files{.objects = quad("o Bridge", 20, 8, 50) + quad("o @oil", 20, 9, 50) +
                         quad("o @banana_Cube.2", 20, 2, 50) + quad("o @grid", -12, 1, 50) +
                         quad("o @grid.001", -6, 1, 48) + quad("o @ignore.sky", 0, 9, 0) +
                         quad("o @bananna", 0, 0, 0) + quad("o @boost", 500, 0, 0)}
            .open(&warnings);
    BOOST_TEST(data.triangles.size() == 4);
    BOOST_TEST((data.pickups ==
                std::vector<Pickup>{{at(20, 0, 50), PickupKind::banana}, {at(20, 8, 50), PickupKind::oil}}));
    BOOST_REQUIRE(data.grid.size() == 2);
    BOOST_TEST((data.grid[0].ground == at(-6, 0, 48)));
    BOOST_REQUIRE(warnings.size() == 2);
    BOOST_TEST(warnings[0].find("'@bananna' is left out") != std::string::npos);
    BOOST_TEST(warnings[1].find("'@boost': has no ground") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_csv_gives_the_course_and_scales_with_the_mesh) {
    const TrackData data =
        Files{.course = "",
              .csv =
                  "My lap\r\nZ (m);X;Y;Kind;Width\r\n25;0;0;Driveline;4,5\r\n25;25;0;driveline\r\n"
                  "-25;25;0;driveline\r\n-25;-25;0;driveline\r\n25;-25;0;driveline\r\n25;0;0;driveline\r\n"
                  "-25;10;0;branch 1\r\n-10;20;0;branch 1\r\n0;25;0;branch 1\r\n25;5;1;boost\r\n",
              .scale = {2, 0}}
            .open();
    BOOST_TEST((data.vertices.front() == at(-200, 0, -200)));
    BOOST_TEST(abs(Driveline{data}.lap_length() - 400_fx) < 0.01_fx);
    BOOST_TEST(data.loop.back().right == 4.5_fx);
    BOOST_TEST((data.pickups == std::vector<Pickup>{{at(10, 0, 50), PickupKind::boost}}));
    // It was listed against the traffic.
    BOOST_REQUIRE(data.branches.size() == 1);
    BOOST_TEST(length(data.loop[data.branches[0].from].centre.position() - at(50, 0, 0).position()) <= 5_fx);
    BOOST_TEST(length(data.loop[data.branches[0].to].centre.position() - at(20, 0, -50).position()) <= 5_fx);
}

BOOST_AUTO_TEST_CASE(a_mesh_with_z_up_is_turned_and_not_mirrored) {
    const TrackData data = Files{.course = "",
                                 .toml = "up = 'z'\ngravity = 20\nrun_off = 3",
                                 .csv = "x,y,z\n0,-50,1\n50,-50,1\n50,50,1\n-50,50,1\n-50,-50,1\n",
                                 .field = "v -99 -99 1\nv 99 -99 1\nv 0 900 1\nf 1 2 3\n"}
                               .open();
    BOOST_TEST((data.loop[0] == DrivelineNode{at(0, 1, 50), 7_fx, 7_fx, 3_fx}));
    BOOST_TEST((data.vertices[1] == at(0, 1, -900)));
    BOOST_TEST((data.gravity == 20_fx));
}

BOOST_AUTO_TEST_CASE(materials_follow_their_names_then_materials_dat_then_the_settings) {
    Files files{
        .toml =
            "[material.'wet mud']\nsurface = 'sand'\nspeed_factor = 0.5\n[material.pad]\nfriction = 0.25\n"
            "[material.fern]\nsolid = false\n[material.typo]\n",
        .dat = "\"pad.rgb\" N N N 0.0 N N 0.5 N Y N Y\n\"cloud.png\" N N N 0.0 N N 1.0 Y N N N\n"};
    int height = 10;
    for (const char* name :
         {"Grass.001", "thin ICE", "police", "Wet_Mud.002", "pad", "Fern", "cloud", "lava_rescue"}) {
        files.objects += quad(fmt::format("o Thing\nusemtl {}", name), 0, ++height, 0);
    }
    std::vector<std::string> warnings;
    const TrackData data = files.open(&warnings);
    BOOST_TEST(data.materials.size() == 7);  // With the field's, and without the fern and the cloud.
    BOOST_TEST((named(data, "Grass.001").surface == Surface::grass));
    BOOST_TEST((named(data, "thin_ICE").friction == default_material(Surface::ice).friction));
    BOOST_TEST((named(data, "police").surface == Surface::road));
    BOOST_TEST((named(data, "Wet_Mud.002").surface == Surface::sand));
    BOOST_TEST(named(data, "Wet_Mud.002").speed_factor == 0.5_fx);
    BOOST_TEST(named(data, "pad").zipper);
    BOOST_TEST((named(data, "pad").friction == Decimal{25, -2}));
    BOOST_TEST(named(data, "lava_rescue").rescue);
    BOOST_REQUIRE(warnings.size() == 1);
    BOOST_TEST(warnings[0].find("a.track.toml:8: no solid object has the material 'typo'") !=
               std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_course_that_cannot_be_raced_is_refused_with_the_fix) {
    const std::string rows = "kind,x,y,z\n";
    const std::vector<std::pair<Files, std::string>> faults{
        {{.course = ""}, "has no driveline"},
        {{.course = square_ring()}, "needs an object named @finish"},
        {{.course = "o @driveline\n"}, "needs two or more quads"},
        {{.course = square_ring(0, 3) + line_toward(9)}, "must go all the way round"},
        {{.course = square_ring() + quad("", 0, 0, 0) + line_toward(9)}, "is in several pieces"},
        {{.course = square_ring() + "v 0 0 70\nf -1 -8 -6\n" + line_toward(9)}, "more than one face wide"},
        {{.course = square_ring() + line_toward(0)}, "is on the finish line"},
        {{.objects = quad("o @finish.001", 5, 0, 50)}, "'@finish.001': is the second"},
        {{.objects = quad("o @grid", 5, 0, 50)}, "is past the finish line"},
        {{.objects = quad("o @grid", 0, 0, 0)}, "is 50 m from the driveline"},
        {{.objects = quad("o Moon", 0, 16001, 0)}, "object 'Moon' is 16001 m from the origin"},
        {{.toml = "[material.road]\nsurfase = 'ice'"}, "a.track.toml:2"},
        {{.toml = "format = 2"}, "format 1"},
        {{.csv = square_rows}, "a.track.csv:2: the mesh has an @driveline already"},
        {{.csv = "1,2,3"}, "needs a header row"},
        {{.csv = rows + "apple,0,0,0"}, "a.track.csv:2: the kind 'apple'"},
        {{.csv = rows + "branch,-20,0,50\nbranch,20,0,50"}, "passes the finish line"},
        {{.course = "", .csv = "x,y,z\n0,0,0\n"}, "nodes in its main loop"},
        {{.field = quad("", 0, 0, 0, 10)}, "grid slot 1, near x = -"},
        {{.field = quad("", 0, 0, 0, 0)}, "has no solid triangles"},
    };
    for (const auto& fault : faults) {
        BOOST_TEST(refuses([&] { return fault.first.open(); }, fault.second));
    }
}

BOOST_AUTO_TEST_CASE(a_nan_in_a_binary_mesh_names_its_object) {
    const TemporaryFolder folder;
    write_file(folder / "a.glb", bytes_of(glb(R"({"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],
        "nodes":[{"name":"Rock","mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
        "accessors":[{"bufferView":0,"componentType":5126,"type":"VEC3","count":3}],
        "bufferViews":[{"buffer":0,"byteLength":36}],"buffers":[{"byteLength":36}]})",
                                              std::string(36, '\xff'))));
    BOOST_TEST(refuses([&] { return open_track((folder / "a.glb").string()); },
                       "object 'Rock' has a coordinate that is not a finite number"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
