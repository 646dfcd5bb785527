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

    void begin_object(std::string_view name, const Position* /*origin*/) override {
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
    std::string view;
    std::string buffer;
    std::string more;
    /// The four points, and from byte 48 the indices 3, 1 and 0.
    std::string binary = packed<float>({1, 0, 0, 0, 2, 0, 0, 0, 3, 4, 5, 6}) + packed({3, 1, 0});

    [[nodiscard]] std::string json() const {
        return R"({"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[)" + nodes +
               R"(],"meshes":[{"primitives":[{)" + primitive + R"(}]}],"accessors":[)" + accessors +
               R"(],"bufferViews":[{"buffer":0,"byteLength":48)" + view +
               R"(},{"buffer":0,"byteOffset":48,"byteLength":12}],"buffers":[{"byteLength":60)" + buffer +
               "}]" + more + "}";
    }
    [[nodiscard]] Faces faces() const { return gltf_faces(glb(json(), binary)); }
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

BOOST_AUTO_TEST_CASE(images_and_looks_are_never_read) {
    const Gltf gltf{.more = R"(,"images":[{"uri":"gone.png"},{"bufferView":9}],"textures":[7],
        "materials":[{"emissiveFactor":[1]}],"extensionsRequired":["KHR_texture_basisu"])"};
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
