#include "import/mesh/mesh_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "codec/error.hpp"
#include "codec/files.hpp"
#include "import/mesh/gltf_reader.hpp"
#include "import/mesh/nearby_files.hpp"
#include "import/mesh/obj_reader.hpp"
#include "import/mesh/scene.hpp"
#include "import/text_file.hpp"

namespace kartstep {
namespace {

using Path = std::filesystem::path;

mesh::Settings settings_in(const mesh::NearbyFiles& files) {
    mesh::Settings settings =
        files.settings ? mesh::settings_from_toml(read_toml(*files.settings)) : mesh::Settings{};
    if (files.materials) {
        settings.listed.add(read_text(*files.materials, material_list_bytes_max), files.materials->string());
    }
    return settings;
}

ImportedTrack import_mesh(const Path& path, const TrackOptions& options,
                          void (*read)(ByteView, const Path&, mesh::SceneSink&)) {
    const mesh::NearbyFiles files = mesh::files_beside(path);
    const std::optional<CsvTable> rows =
        files.course ? std::optional{CsvTable::read(*files.course)} : std::nullopt;
    mesh::Scene scene{path.string(), settings_in(files), options.scale};
    for (const std::string& miss : files.near_misses) {
        scene.warn(miss);
    }
    read(read_file(path, mesh::file_bytes_max), path, scene);
    try {
        return std::move(scene).finish(rows ? &*rows : nullptr);
    } catch (const InputError& error) {
        if (files.near_misses.empty()) {
            throw;
        }
        // A refusal shows no warnings, and the file that was not read may be its cause.
        throw InputError{fmt::format("{}. Also", error.what()),
                         fmt::format("{}", fmt::join(files.near_misses, ". "))};
    }
}

}  // namespace

ImportedTrack import_gltf(const Path& path, const TrackOptions& options) {
    return import_mesh(path, options, mesh::read_gltf);
}

ImportedTrack import_obj(const Path& path, const TrackOptions& options) {
    return import_mesh(path, options, mesh::read_obj);
}

}  // namespace kartstep
