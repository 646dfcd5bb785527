// Whole tracks, in the forms that exporters and people save them.

#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <filesystem>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "codec/files.hpp"
#include "import/mesh/nearby_files.hpp"
#include "import/mesh/settings.hpp"
#include "import/track_source.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/paths.hpp"

namespace kartstep::test {
namespace {

struct OpenedMesh {
    std::vector<std::string> warnings;
    LoadedTrack loaded;

    explicit OpenedMesh(const std::filesystem::path& path)
        : loaded{open_track(source_path(path).string(), {}, &warnings)} {}

    [[nodiscard]] const TrackData& data() const { return loaded.track->data(); }

    /// The surface of each material, and whether it boosts or rescues.
    [[nodiscard]] std::map<std::string, std::string> surfaces() const {
        std::map<std::string, std::string> found;
        for (const Material& material : data().materials) {
            found[material.name] = std::string{surface_names[static_cast<std::size_t>(material.surface)]} +
                                   (material.zipper ? " zipper" : "") + (material.rescue ? " rescue" : "");
        }
        return found;
    }

    /// Of the first corner that has the material.
    [[nodiscard]] Fixed height_of(const std::string& material) const {
        const auto found = std::ranges::find_if(data().triangles, [&](const auto& triangle) {
            return data().materials[triangle.material].name == material;
        });
        BOOST_REQUIRE(found != data().triangles.end());
        return data().vertices[found->corners[0]].position().y;
    }
};

OpenedMesh open_orchard() {
    return OpenedMesh{"examples/tracks/orchard.gltf"};
}

OpenedMesh open_fault(const std::string& name) {
    return OpenedMesh{"tests/data/faults/meshes/" + name};
}

/// To within 5 cm, which is three steps of gltfpack's 14 bits.
void check_course_of_orchard(const TrackData& data) {
    const OpenedMesh orchard = open_orchard();
    const auto is_close = [](Point a, Point b) { return length(a.position() - b.position()) < 0.05_fx; };
    BOOST_TEST(is_close(data.loop.at(0).centre, orchard.data().loop.at(0).centre));
    BOOST_TEST(abs(Driveline{data}.lap_length() - Driveline{orchard.data()}.lap_length()) < 0.2_fx);
    BOOST_TEST(data.branches.size() == 1);
    BOOST_TEST(std::ranges::is_permutation(
        data.pickups, orchard.data().pickups,
        [&](const auto& a, const auto& b) { return a.kind == b.kind && is_close(a.ground, b.ground); }));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(mesh_exporters)

BOOST_AUTO_TEST_CASE(other_ways_to_write_the_orchard_give_its_hash) {
    const OpenedMesh orchard = open_orchard();
    for (const char* name :
         {"obj-continued-face.obj", "obj-continued-usemtl.obj", "obj-groups.obj", "marker-mesh-in-child.gltf",
          "uri-plus.gltf", "bin-longer.gltf", "sparse-only-indices.gltf", "O.OBJ"}) {
        const OpenedMesh other = open_fault(name);
        BOOST_TEST((other.loaded.hash == orchard.loaded.hash), name);
        BOOST_TEST(other.warnings.empty(), name);
    }
}

BOOST_AUTO_TEST_CASE(scenery_under_an_ignored_empty_is_not_solid) {
    // Four trunks have 3 faces each.
    BOOST_TEST(open_fault("ignore-parent.gltf").data().triangles.size() == 286 - 12);
}

BOOST_AUTO_TEST_CASE(a_default_weight_lowers_the_field) {
    const Fixed drop =
        open_orchard().height_of("Grass") - open_fault("morph-default-weight.gltf").height_of("Grass");
    BOOST_TEST(abs(drop - 5_fx) < 0.001_fx);
}

BOOST_AUTO_TEST_CASE(words_in_a_material_part_at_capitals_and_digits_and_road_comes_last) {
    BOOST_TEST(open_fault("camel.obj").surfaces().at("GrassMaterial") == "grass");
    BOOST_TEST(open_fault("snake.obj").surfaces().at("Grass_Material") == "grass");
    const std::vector<std::pair<Surface, std::vector<std::string>>> surfaces{
        {Surface::grass, {"M_GrassGreen", "Off_Road_Grass", "PBRGrass", "01grass2", "GRASS", "GrassToSand"}},
        {Surface::sand, {"roadSand", "SANDTrap", "sand_grass"}},
        {Surface::ice, {"Road_Ice", "PoliceIce"}},
        {Surface::road, {"Road", "Police", "POLICE", "Sandwich", "ThousandIsles", "Grasshopper"}}};
    mesh::Settings settings;
    for (const auto& [surface, names] : surfaces) {
        for (const std::string& name : names) {
            BOOST_TEST((settings.resolve(name).value_or(Material{}).surface == surface), name);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_scene_from_gltfpack_keeps_its_roles_and_surfaces) {
    const OpenedMesh packed{"tests/data/exported/gltfpack.glb"};
    BOOST_TEST(packed.warnings.empty());
    BOOST_TEST(packed.data().triangles.size() == 286);
    BOOST_TEST((packed.surfaces() == open_orchard().surfaces()));
    check_course_of_orchard(packed.data());
}

BOOST_AUTO_TEST_CASE(a_scene_from_blender_keeps_its_roles_surfaces_and_pose) {
    std::map<std::string, std::string> surfaces{{"Fence", "road"},           {"M_GrassGreen", "grass"},
                                                {"Off_Road_Grass", "grass"}, {"Old_Tarmac", "road"},
                                                {"SandTrap2", "sand"},       {"WaterRescue", "road rescue"},
                                                {"ZipperPad", "road zipper"}};
    const OpenedMesh scene{"tests/data/exported/blender.glb"};
    const OpenedMesh orchard = open_orchard();
    BOOST_TEST((scene.surfaces() == surfaces));
    BOOST_TEST(scene.data().triangles.size() == 286 - 12);
    BOOST_TEST(abs(orchard.height_of("Grass") - scene.height_of("M_GrassGreen") - 1_fx) < 0.001_fx);
    BOOST_TEST(abs(orchard.height_of("Water") - scene.height_of("WaterRescue")) < 0.001_fx);
    check_course_of_orchard(scene.data());
    BOOST_REQUIRE(scene.warnings.size() == 1);
    BOOST_TEST(scene.warnings[0].find("the animation of 'Zipper'") != std::string::npos);

    // OBJ has no empties or parents, so the trees and the boost's mesh, which has no material, are solid.
    const OpenedMesh groups{"tests/data/exported/blender-groups.obj"};
    surfaces.insert({{"Bark", "road"}, {"Leaves", "road"}, {"road", "road"}});
    BOOST_TEST((groups.surfaces() == surfaces));
    BOOST_TEST(groups.data().branches.size() == 1);
    BOOST_TEST(groups.data().pickups.size() == 4);
}

BOOST_AUTO_TEST_CASE(a_file_that_is_named_nearly_right_is_pointed_out) {
    const auto misses = [](const std::vector<std::string>& names) {
        const TemporaryFolder folder;
        for (const std::string& name : names) {
            write_file(folder / name, {});
        }
        return mesh::files_beside(folder / "circuit.obj").near_misses;
    };
    for (const char* name : {"circuit.toml", "Circuit.track.toml.txt", "circuit.obj.track.toml",
                             "circuit_track.csv", "circuit.trak.csv", "circiut.track.toml", "material.dat"}) {
        const std::vector<std::string> found = misses({name});
        BOOST_TEST((found.size() == 1 && found[0].find(name) == 1), name);
    }
    BOOST_TEST(misses({"circuit.obj", "circuit.mtl", "circuit.kstrack", "circuit2.glb", "circuit2.track.toml",
                       "other.track.csv", "notes.toml"})
                   .empty());
    BOOST_TEST(misses({"circuit.toml", "CIRCUIT.track.toml"}).empty());

    const TemporaryFolder folder;
    write_file(folder / "a.obj", bytes_of("v 0 0 0\nv 9 0 0\nv 0 0 9\nf 1 2 3\n"));
    write_file(folder / "a.csv", {});
    BOOST_TEST(refuses([&] { return open_track((folder / "a.obj").string()); },
                       "'a.csv' is not read; if it is meant for this mesh, name it 'a.track.csv'"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
