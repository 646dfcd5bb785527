#include <fmt/format.h>

#include <boost/test/unit_test.hpp>
#include <cmath>

#include "codec/files.hpp"
#include "import/mesh/frame.hpp"
#include "import/mesh/gltf_reader.hpp"
#include "import/mesh/obj_reader.hpp"
#include "math/random.hpp"
#include "tests/support/effort.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/glb.hpp"
#include "tests/support/paths.hpp"

namespace kartstep::test {
namespace {

using mesh::Face;
using Faces = std::vector<Face>;

struct Recorder final : mesh::SceneSink {
    Faces faces;
    std::string names;

    void begin_object(std::string_view name, const Transform* /*pose*/) override {
        names += fmt::format("<{}>", name);
    }
    void use_material(std::string_view name) override { names += fmt::format("[{}]", name); }
    void add_triangle(const Face& face) override { faces.push_back(face); }
    void warn(std::string message) override { names += message; }
};

Faces obj_faces(std::string_view text) {
    Recorder recorder;
    mesh::read_obj(bytes_of(text), "a.obj", recorder);
    return recorder.faces;
}

Faces gltf_faces(std::string_view bytes, const std::filesystem::path& path = "a.glb") {
    Recorder recorder;
    mesh::read_gltf(bytes_of(bytes), path, recorder);
    return recorder.faces;
}

/// Seen from above, and whichever way each face is wound.
double area_of(const Faces& faces) {
    double sum = 0;
    for (const auto& [a, b, c] : faces) {
        sum += std::abs((b[0] - a[0]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[0] - a[0])) / 2;
    }
    return sum;
}

constexpr Position p0{1, 0, 0};
constexpr Position p1{0, 2, 0};
constexpr Position p2{0, 0, 3};
constexpr Position p3{4, 5, 6};

/// One triangle of p0 to p2, with parts for tests to replace.
struct Gltf {
    std::string nodes = R"({"mesh":0})";
    std::string primitive = R"("attributes":{"POSITION":0})";
    std::string accessors = R"({"bufferView":0,"componentType":5126,"type":"VEC3","count":3})";
    std::string mesh;
    std::string view;
    std::string buffer;
    std::string more;
    /// The four points, and from byte 48 the indices 3, 1 and 0.
    std::string binary = packed<float>({1, 0, 0, 0, 2, 0, 0, 0, 3, 4, 5, 6}) + packed({3, 1, 0});

    [[nodiscard]] std::string json() const {
        return R"({"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[)" + nodes +
               R"(],"meshes":[{"primitives":[{)" + primitive + "}]" + mesh + R"(}],"accessors":[)" +
               accessors + R"(],"bufferViews":[{"buffer":0,"byteLength":48)" + view +
               R"(},{"buffer":0,"byteOffset":48,"byteLength":12}],"buffers":[{"byteLength":60)" + buffer +
               "}]" + more + "}";
    }
    [[nodiscard]] Faces faces() const { return gltf_faces(glb(json(), binary)); }
    [[nodiscard]] std::string names() const {
        Recorder recorder;
        mesh::read_gltf(bytes_of(glb(json(), binary)), "a.glb", recorder);
        return recorder.names;
    }
};

std::string points(int count, std::string_view more = "") {
    return fmt::format(R"({{"bufferView":0,"componentType":5126,"type":"VEC3","count":{}{}}})", count, more);
}

constexpr const char* indexed = R"("attributes":{"POSITION":0},"indices":1)";
constexpr const char* three_indices = R"(,{"bufferView":1,"componentType":5125,"type":"SCALAR","count":3})";
constexpr const char* instanced =
    R"({"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":1}}}})";

}  // namespace

BOOST_AUTO_TEST_SUITE(mesh_readers)

BOOST_AUTO_TEST_CASE(six_decimals_and_binary32_land_on_the_same_number) {
    Random random{1};
    int differing = 0;
    for (std::int64_t i = 0; i < cases(3000); ++i) {
        // Few bits make ties at the seventh decimal, and many make noise.
        const auto bits = static_cast<int>(random.between(7, 24));
        const auto digits = static_cast<float>(random.between(-(1 << bits), 1 << bits));
        const float stored = std::ldexp(digits, static_cast<int>(random.between(-6, 14)) - bits);
        const double read = obj_faces(fmt::format("v {:.6f} 0 0\nf 1 1 1", stored))[0][0][0];
        differing += mesh::Frame::common_precision(read) == mesh::Frame::common_precision(stored) ? 0 : 1;
    }
    BOOST_TEST(differing == 0);
}

BOOST_AUTO_TEST_CASE(obj_takes_any_line_ends_comments_colours_and_relative_indices) {
    Recorder recorder;
    mesh::read_obj(
        bytes_of(
            "\xef\xbb\xbfv 1 0 0\r\nmtllib gone.mtl\rg hill\n\n  v\t0 2. 0 0.5 0.5 0.5\nv 0 0 3e0 # top\n"
            "o Old Wall \ng ignored\nusemtl Red Brick\nl 1 2\nf 1/1/1 -2//1 +3 # done"),
        "a.obj", recorder);
    BOOST_TEST((recorder.faces == Faces{{p0, p1, p2}}));
    BOOST_TEST(recorder.names == "<hill><Old Wall>[Red Brick]");
}

BOOST_AUTO_TEST_CASE(in_a_file_from_blender_an_object_inherits_no_material) {
    Recorder recorder;
    mesh::read_obj(bytes_of("# Blender 3.4.1\no Lawn\nusemtl grass\no Road\n"), "a.obj", recorder);
    BOOST_TEST(recorder.names == "<Lawn>[][grass]<Road>[]");
}

BOOST_AUTO_TEST_CASE(any_obj_statement_may_be_continued_or_end_in_a_comment) {
    Recorder recorder;
    mesh::read_obj(bytes_of("# from C:\\tracks\\\nv 1 \\\r\n0 \\ \n0#a\nv 0 2 0 # b \\\nv\\\n0 0 3\n"
                            "g hill # @finish\no Old \\\n  Wall #c\nusemtl \\\nSand # not grass\n"
                            "usemtl Material #25\nusemtl #ff0000 # red\nusemtl Paint#a\nf 1 2\\\n3#d\n\\"),
                   "a.obj", recorder);
    BOOST_TEST((recorder.faces == Faces{{p0, p1, p2}}));
    BOOST_TEST(recorder.names == "<hill><Old Wall>[Sand][Material #25][#ff0000][Paint#a]");
    BOOST_TEST(refuses([] { return obj_faces("v 0 \\\n0 0\nf 1 \\\n1 2"); }, "a.obj:3: "));
    std::string endless = "f";
    for (int i = 0; i < 1100; ++i) {
        endless += std::string(1000, '1') + "\\\n";
    }
    BOOST_TEST(refuses([&] { return obj_faces(endless); }, "a.obj:1: the line is longer than 1 MiB"));
}

BOOST_AUTO_TEST_CASE(obj_groups_are_parts_of_their_object_unless_they_mark_something_else) {
    // F is a face, and V a vertex.
    const std::vector<std::pair<std::string, std::string>> files{
        {"Vo @branch\ng @branch_Mesh\nFg @branch_Mesh_Red\nFg left\nF", "<@branch>"},
        {"Vo @oil.001\ng @oil\nF", "<@oil>"},
        {"Vo @oil\ng @oil_1\nFg @oil_2\nF", "<@oil_1><@oil_2>"},
        {"Vo @ignore\nFg @finish\nFg tree\nF", "<@ignore><@finish><@ignore>"},
        {"Vg @finish\nFg\nF", "<@finish><>"},
        {"Vo @oil\no @oil.001\n", "<@oil><@oil.001>"},
        {"# Blender\ng @oil_A\nVg @oil_Red\nFg @oil_Blue\nFg @oil.001_A\nVF", "[]<@oil_Red>[]<@oil.001_A>"},
        {"surf 0 1 0 1\nsurf 0 1 0 1\n",
         "line 1: free-form surfaces and called files are left out; export polygons"}};
    for (const auto& [outline, names] : files) {
        std::string text;
        for (const char letter : outline) {
            text += letter == 'F' ? "f 1 1 1\n" : (letter == 'V' ? "v 0 0 0\n" : std::string{letter});
        }
        Recorder recorder;
        mesh::read_obj(bytes_of(text), "a.obj", recorder);
        BOOST_TEST(recorder.names == names);
    }
}

BOOST_AUTO_TEST_CASE(concave_polygons_are_cut_without_covering_their_notches) {
    // A dart of area 4 and a U of area 7, begun at each corner in turn and wound both ways.
    const std::vector<std::pair<std::string, double>> shapes{
        {"v 0 0 0\nv 2 0 1\nv 4 0 0\nv 2 0 3\n", 4},
        {"v 0 0 0\nv 3 0 0\nv 3 0 3\nv 2 0 3\nv 2 0 1\nv 1 0 1\nv 1 0 3\nv 0 0 3\nv 0 0 1\n", 7}};
    for (const auto& [vertices, area] : shapes) {
        const std::ptrdiff_t count = std::ranges::count(vertices, 'v');
        for (std::ptrdiff_t first = 0; first < 2 * count; ++first) {
            std::string face = "f";
            for (std::ptrdiff_t i = 0; i < count; ++i) {
                face += fmt::format(" {}", (first < count ? first + i : first - i) % count + 1);
            }
            BOOST_TEST(area_of(obj_faces(vertices + face)) == area, face);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_bent_quad_is_cut_from_its_first_corner_however_sharp_the_crease) {
    const Faces faces = obj_faces("v 0 0 0\nv 1 5 1\nv 2 0 0\nv 1 5 -1\nf 1 2 3 4");
    BOOST_TEST((faces.at(0) == Face{{{0, 0, 0}, {1, 5, 1}, {2, 0, 0}}}));
}

BOOST_AUTO_TEST_CASE(a_bad_obj_is_refused_with_its_line) {
    std::string huge = "f";
    for (int i = 0; i < 4097; ++i) {
        huge += " 1";
    }
    const std::vector<std::pair<std::string, std::string>> faults{
        {"v nan 0 0", "'nan' is not a finite number"},
        {"v 1,5 0 0", "'1,5' is not"},
        {"v 1 2", "three coordinates"},
        {"f 1 1", "has 2 corners"},
        {"f 1 1 2", "names vertex '2', but there are 1"},
        {"f 1 1 0", "vertex '0'"},
        {"f 1 1 -2", "vertex '-2'"},
        {"f 1 1 4294967297", "vertex '4294967297'"},
        {"f 1 1 1x", "vertex '1x'"},
        {huge, "4097 corners"},
        {std::string{"v\0", 2}, "not UTF-8"}};
    for (const auto& fault : faults) {
        const auto read = [&] { return obj_faces("v 0 0 0\r\n\n" + fault.first); };
        BOOST_TEST(refuses(read, "a.obj:3: "));
        BOOST_TEST(refuses(read, fault.second));
    }
}

BOOST_AUTO_TEST_CASE(transforms_nest_mirror_and_share_a_mesh) {
    // The child mirrors X and doubles Y. Its parent turns X to -Z, and moves 10 along X.
    const Faces faces =
        Gltf{.nodes = R"({"translation":[10,0,0],"rotation":[0,0.7071068,0,0.7071068],"children":[1,2]},
        {"mesh":0,"scale":[-1,2,1]},{"mesh":0,"matrix":[1,0,0,0, 0,1,0,0, 0,0,1,0, 0,7,0,1]})"}
            .faces();
    const Faces expected{{{{10, 0, 1}, {10, 4, 0}, {13, 0, 0}}}, {{{10, 7, -1}, {10, 9, 0}, {13, 7, 0}}}};
    BOOST_REQUIRE(faces.size() == 2);
    for (std::size_t i = 0; i < 6; ++i) {
        BOOST_TEST((mesh::Frame{}.metres(faces[i / 3][i % 3]) == expected[i / 3][i % 3]), "corner " << i);
    }
    const Faces copies = Gltf{.nodes = instanced, .accessors = points(3) + "," + points(4)}.faces();
    BOOST_REQUIRE(copies.size() == 4);
    BOOST_TEST((copies[3] == Face{{{5, 5, 6}, {4, 7, 6}, {4, 5, 9}}}));
}

BOOST_AUTO_TEST_CASE(every_way_to_store_triangles_is_read) {
    const auto in_mode = [](int mode) {
        return Gltf{.primitive = fmt::format(R"("attributes":{{"POSITION":0}},"mode":{})", mode),
                    .accessors = points(4)}
            .faces();
    };
    BOOST_TEST(in_mode(1).empty());
    BOOST_TEST((in_mode(5) == Faces{{p0, p1, p2}, {p1, p2, p3}}));
    BOOST_TEST((in_mode(6) == Faces{{p0, p1, p2}, {p0, p2, p3}}));
    BOOST_TEST(
        (Gltf{.primitive = indexed, .accessors = points(4) + three_indices}.faces() == Faces{{p3, p1, p0}}));
    BOOST_TEST((Gltf{.accessors = points(3, R"(,"byteOffset":4)"), .view = R"(,"byteStride":16)"}.faces() ==
                Faces{{{{0, 0, 0}, {0, 0, 0}, {4, 5, 6}}}}));

    const std::string sparse = R"(,"sparse":{"count":1,"values":{"bufferView":0,"byteOffset":36},
        "indices":{"bufferView":1,"byteOffset":4,"componentType":5125}})";
    BOOST_TEST((Gltf{.accessors = points(3, sparse)}.faces() == Faces{{p0, p3, p2}}));
    BOOST_TEST(
        (Gltf{.accessors = R"({"componentType":5126,"type":"VEC3","count":3)" + sparse + "}"}.faces() ==
         Faces{{Position{}, p3, Position{}}}));

    Gltf quantized{
        .accessors = R"({"bufferView":0,"componentType":5120,"normalized":true,"type":"VEC3","count":3})",
        .more = R"(,"extensionsRequired":["KHR_mesh_quantization"])"};
    quantized.binary.replace(0, 2, "\x7f\x80");
    BOOST_TEST(quantized.faces()[0][0][0] == 1);
    BOOST_TEST(quantized.faces()[0][0][1] == -1);
}

BOOST_AUTO_TEST_CASE(whole_numbers_may_have_a_point_or_an_exponent) {
    const Gltf gltf{
        .nodes = R"({"children":[1.0]},{"mesh":0.0})",
        .primitive = R"("attributes":{"POSITION":0.0},"indices":1e0,"mode":4.0)",
        .accessors =
            points(4) + R"(,{"bufferView":1.0,"componentType":5.125e3,"type":"SCALAR","count":3.0})"};
    BOOST_TEST((gltf.faces() == Faces{{p3, p1, p0}}));
    BOOST_TEST(refuses([] { return Gltf{.nodes = R"({"mesh":0.5})"}.faces(); }, "must be a whole number"));
}

BOOST_AUTO_TEST_CASE(descendants_are_parts_of_the_nearest_node_with_a_role) {
    const Gltf nested{.nodes = R"({"name":"@ignore","children":[1,4]},{"name":"@oil","children":[2]},
        {"children":[3]},{"name":"Can","mesh":0},{"name":"Tree","mesh":0})"};
    BOOST_TEST(nested.names() == "<@ignore>[]<@oil>[]");
    const Gltf copies{.nodes = std::string{R"({"name":"@oil","children":[1]},)"} + instanced,
                      .accessors = points(3) + "," + points(2)};
    BOOST_TEST(copies.names() == "<@oil>[]<@oil>[]");
    const Gltf gathered{
        .nodes = R"({"name":"@oil","children":[1,2]},{"name":"A","mesh":0},{"name":"B","mesh":0})"};
    BOOST_TEST(gathered.names().starts_with("'@oil' and its 2 children count as one"));
    BOOST_TEST(gathered.names().ends_with("instead<@oil>[][]"));
}

BOOST_AUTO_TEST_CASE(shape_keys_are_applied_before_the_transform_with_the_weights_of_the_node_or_its_mesh) {
    // The second key moves the corners by p1, p2 and p3.
    Gltf gltf{.primitive = R"("attributes":{"POSITION":0},"targets":[{"NORMAL":0},{"POSITION":1}])",
              .accessors = points(3) + "," + points(3, R"(,"byteOffset":12)"),
              .mesh = R"(,"weights":[1,0.5])"};
    BOOST_TEST((gltf.faces() == Faces{{{{1, 1, 0}, {0, 2, 1.5}, {2, 2.5, 6}}}}));
    gltf.nodes = R"({"mesh":0,"weights":[0,-1],"scale":[2,2,2]})";
    BOOST_TEST((gltf.faces().at(0)[0] == Position{2, -4, 0}));
    gltf.accessors = points(3) + "," + points(2);
    BOOST_TEST(refuses([&] { return gltf.faces(); }, "for only 2 of its 3 vertices"));
    gltf.accessors = R"({"componentType":5126,"type":"VEC3","count":6000000})";
    gltf.primitive = R"("attributes":{"POSITION":0})";
    gltf.nodes = R"({"mesh":0,"weights":[1,1,1,1,1,1,1,1,1]})";
    BOOST_TEST(refuses([&] { return gltf.faces(); }, "more than 16,000,000 times"));
}

BOOST_AUTO_TEST_CASE(a_skin_takes_the_pose_of_its_joints_and_not_the_transform_of_its_node) {
    Gltf gltf{.nodes = R"({"children":[1,2,3]},{"translation":[10,0,0]},{"translation":[0,20,0]},
                  {"mesh":0,"skin":0,"translation":[7,7,7]})",
              .primitive = R"("attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2})",
              .accessors = points(3) + R"(,
                  {"bufferView":1,"componentType":5121,"type":"VEC4","count":3},
                  {"bufferView":1,"componentType":5121,"type":"VEC4","count":3,"normalized":true})"};
    // These are both the joints and their weights: p0 follows joint 1, p1 joint 2, and p2 both, 1 to 2.
    gltf.binary.replace(48, 12, std::string{"\1\0\0\0\2\0\0\0\1\2\0\0", 12});
    gltf.more = R"(,"skins":[{"joints":[0,1,2]}])";
    const Face expected{{{11, 0, 0}, {0, 22, 0}, {10.0 / 3, 40.0 / 3, 3}}};
    const Face posed = gltf.faces().at(0);
    for (std::size_t i = 0; i < 9; ++i) {
        BOOST_TEST(std::abs(posed[i / 3][i % 3] - expected[i / 3][i % 3]) < 1e-9, "coordinate " << i);
    }
    gltf.more = R"(,"skins":[{"joints":[0,1]}])";
    BOOST_TEST(refuses([&] { return gltf.faces(); }, "names a joint that its skin lacks"));
}

BOOST_AUTO_TEST_CASE(whatever_an_animation_moves_gets_one_warning) {
    const auto moving = [](const std::string& target) {
        return Gltf{.nodes = R"({"children":[1,3,4]},{"name":"Gate","children":[2]},{"mesh":0},
                        {"name":"Camera"},{"name":"@ignore","mesh":0})",
                    .more = R"(,"animations":[{"channels":[{"target":)" + target + "}]}]"}
            .names();
    };
    const std::string warning = "the animation of 'Gate' is left out, so it stands still<>";
    BOOST_TEST(moving(R"({"node":0})").starts_with(warning));
    BOOST_TEST(moving(R"({"extensions":{"KHR_animation_pointer":{"pointer":"/nodes/1/scale"}}})")
                   .starts_with(warning));
    BOOST_TEST(moving(R"({"node":3})").starts_with("<>"));
}

BOOST_AUTO_TEST_CASE(images_and_looks_are_never_read) {
    const Gltf gltf{.more = R"(,"images":[{"uri":"gone.png"},{"bufferView":9}],"textures":[7],
        "materials":[{"emissiveFactor":[1]}],"extensionsRequired":["KHR_texture_basisu","KHR_animation_pointer",
        "ADOBE_materials_thin_transparency","MSFT_lod","KHR_techniques_webgl"])"};
    BOOST_TEST((gltf.faces() == Faces{{p0, p1, p2}}));
}

BOOST_AUTO_TEST_CASE(a_bad_gltf_is_refused_with_the_cause) {
    std::string chain;
    for (int i = 1; i <= 256; ++i) {
        chain += fmt::format(R"({{"children":[{}]}},)", i);
    }
    const std::vector<std::pair<Gltf, std::string>> faults{
        {{.nodes = R"({"children":[1]},{"children":[0]})"}, "node 0 is its own ancestor"},
        {{.nodes = chain + "{}"}, "nested more than 256"},
        {{.nodes = R"({"mesh":3})"}, "mesh 3 is used, but does not exist"},
        {{.nodes = R"({"mesh":"0"})"}, "nodes[0].mesh must be a whole number"},
        {{.nodes = R"({"mesh":0,"scale":[null,1,1]})"}, "nodes[0].scale must be"},
        {{.nodes = instanced,
          .accessors = points(3) + R"(,{"componentType":5126,"type":"VEC3","count":2000001})"},
         "more than 2,000,000 triangles"},
        {{.primitive = R"("attributes":{"POSITION":0},"material":0)"}, "material 0 is used"},
        {{.primitive = R"("mode":4)"}, "'attributes' property is missing"},
        {{.primitive = indexed, .accessors = points(3) + three_indices}, "names vertex 3, but there are 3"},
        {{.accessors = points(5)}, "accessor 0 reaches beyond its buffer"},
        {{.accessors = points(3, R"(,"byteOffset":16)")}, "reaches beyond"},
        {{.view = R"(,"byteOffset":16)"}, "reaches beyond"},
        {{.accessors = R"({"bufferView":0,"componentType":5126,"type":"VEC2","count":3})"}, "wrong type"},
        {{.binary = "1234"}, "no binary chunk holds it"},
        {{.more = R"(,"extensionsRequired":["KHR_draco_mesh_compression"])"}, "'KHR_draco_mesh_compression'"},
        {{.more = R"(,"extensionsRequired":["CESIUM_RTC"])"}, "'CESIUM_RTC'"},
        {{.more = R"(,"extras":)" + std::string(100'000, '[')}, "nested more than 64"},
    };
    for (const auto& fault : faults) {
        BOOST_TEST(refuses([&] { return fault.first.faces(); }, fault.second));
    }
}

BOOST_AUTO_TEST_CASE(a_glb_cut_anywhere_is_refused) {
    const std::string whole = glb(Gltf{}.json(), Gltf{}.binary);
    for (std::size_t size = 0; size < whole.size(); ++size) {
        BOOST_TEST(refuses([&] { return gltf_faces(whole.substr(0, size)); }, "a.glb: "));
    }
}

BOOST_AUTO_TEST_CASE(buffers_come_only_from_the_folder_of_the_mesh) {
    const TemporaryFolder folder;
    std::filesystem::create_directory(folder / "mesh");
    write_file(folder / "mesh/my data.bin", bytes_of(Gltf{}.binary));
    write_file(folder / "other.bin", bytes_of(Gltf{}.binary));
    std::filesystem::create_symlink(folder / "other.bin", folder / "mesh/link.bin");
    write_file(folder / "mesh/a+b 5%.bin", bytes_of(Gltf{}.binary));
    write_file(folder / "mesh/short.bin", bytes_of("1234"));
    const auto json = [](const std::string& uri) { return Gltf{.buffer = R"(,"uri":")" + uri + '"'}.json(); };
    const auto read = [&](const std::string& uri) { return gltf_faces(json(uri), folder / "mesh/a.gltf"); };
    BOOST_TEST(read("my%20data.bin").size() == 1);
    BOOST_TEST(read("a+b%205%.bin").size() == 1);
    std::filesystem::create_directory(folder / "mesh/Data");
    write_file(folder / "mesh/Data/50%25.BIN", bytes_of(Gltf{}.binary + "padding"));
    BOOST_TEST(read("data/50%25.bin").size() == 1);
    BOOST_TEST(read(R"(Data\\50%2525.BIN)").size() == 1);
    BOOST_TEST(
        refuses([&] { return read("short.bin"); }, "buffers[0] has 4 bytes, but its byteLength is 60"));
    BOOST_TEST(refuses([&] { return read("gone.bin"); }, "'gone.bin' is missing"));
    for (const std::string& uri :
         std::vector<std::string>{"../other.bin", "%2e%2e/other.bin", "link.bin", folder / "other.bin",
                                  std::filesystem::relative(folder / "other.bin")}) {
        BOOST_TEST(refuses([&] { return read(uri); }, "outside the mesh's folder"));
        BOOST_TEST(refuses([&] { return gltf_faces(glb(json(uri), ""), folder / "mesh/a.glb"); },
                           "outside the mesh's folder"));
    }
}

BOOST_AUTO_TEST_CASE(a_buffer_in_the_file_itself_needs_no_folder) {
    const std::filesystem::path nowhere = "no such folder/a.glb";
    const Faces expected{Face{p0, p1, p2}};
    BOOST_TEST((gltf_faces(glb(Gltf{}.json(), Gltf{}.binary), nowhere) == expected));

    const auto embedded = [&](const std::string& data) {
        return gltf_faces(Gltf{.buffer = R"(,"uri":"data:)" + data + '"'}.json(), nowhere);
    };
    // The 36 bytes of p0 to p2, and 24 zeros.
    const std::string base64 = "AACAPwAAAAAAAAAAAAAAAAAAAEAAAAAAAAAAAAAAAAAAAEBA" + std::string(32, 'A');
    BOOST_TEST((embedded("application/octet-stream;base64," + base64) == expected));
    BOOST_TEST(refuses([&] { return embedded("application/octet-stream;base64,AAAA"); }, "has 3 bytes"));
    BOOST_TEST(refuses([&] { return embedded(",abc"); }, "buffers[0].uri must be"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
