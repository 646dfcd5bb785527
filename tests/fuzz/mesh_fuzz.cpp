// OBJ, glTF and GLB meshes and the TOML and CSV beside them, through the course layout and into a race.
// An input is the mesh, then optionally `\n%%\n` and the CSV, then the same and the TOML.

#include "codec/error.hpp"
#include "codec/track_codec.hpp"
#include "import/mesh/gltf_reader.hpp"
#include "import/mesh/obj_reader.hpp"
#include "import/mesh/scene.hpp"
#include "tests/fuzz/target.hpp"

namespace kartstep::fuzz {
namespace {

std::string_view take_part(std::string_view& input) {
    constexpr std::string_view separator = "\n%%\n";
    const std::string_view part = input.substr(0, input.find(separator));
    input.remove_prefix(std::min(input.size(), part.size() + separator.size()));
    return part;
}

}  // namespace

void exercise(std::string_view input) {
    static const std::filesystem::path path = scratch_file("mesh/buffer.bin", std::string(48, '@'));
    const std::string_view content = take_part(input);
    const std::string_view csv = take_part(input);
    const CsvTable rows{csv.empty() ? "x,y,z" : csv, "input.csv"};
    mesh::Scene scene{"input", mesh::settings_from_toml(parse_toml(input, "input.toml")), {1, 0}};
    const bool is_gltf = content.starts_with('{') || content.starts_with("glTF");
    (is_gltf ? mesh::read_gltf : mesh::read_obj)(bytes_of(content), path, scene);
    race_briefly(value_or_throw(load_track(std::move(scene).finish(&rows).data), "input").track);
}

}  // namespace kartstep::fuzz
