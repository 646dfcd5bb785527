#include "import/mesh/mesh_file.hpp"

#include "codec/files.hpp"
#include "import/mesh/gltf_reader.hpp"
#include "import/mesh/obj_reader.hpp"
#include "import/mesh/scene.hpp"
#include "import/text_file.hpp"

namespace kartstep {
namespace {

using Path = std::filesystem::path;

bool is_there(const Path& path) {
    std::error_code error;
    return std::filesystem::exists(path, error);
}

mesh::Settings settings_beside(const Path& path) {
    const Path toml = Path{path}.replace_extension(".track.toml");
    mesh::Settings settings = is_there(toml) ? mesh::settings_from_toml(read_toml(toml)) : mesh::Settings{};
    if (const Path list = path.parent_path() / "materials.dat"; is_there(list)) {
        settings.listed.add(read_text(list, material_list_bytes_max), list.string());
    }
    return settings;
}

ImportedTrack import_mesh(const Path& path, const TrackOptions& options,
                          void (*read)(ByteView, const Path&, mesh::SceneSink&)) {
    const Path csv = Path{path}.replace_extension(".track.csv");
    const std::optional<CsvTable> rows = is_there(csv) ? std::optional{CsvTable::read(csv)} : std::nullopt;
    mesh::Scene scene{path.string(), settings_beside(path), options.scale};
    read(read_file(path, mesh::file_bytes_max), path, scene);
    return std::move(scene).finish(rows ? &*rows : nullptr);
}

}  // namespace

ImportedTrack import_gltf(const Path& path, const TrackOptions& options) {
    return import_mesh(path, options, mesh::read_gltf);
}

ImportedTrack import_obj(const Path& path, const TrackOptions& options) {
    return import_mesh(path, options, mesh::read_obj);
}

}  // namespace kartstep
