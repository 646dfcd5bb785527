#include "import/mesh/mesh_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/paths.hpp"
#include "codec/error.hpp"
#include "codec/files.hpp"
#include "import/mesh/frame_advice.hpp"
#include "import/mesh/gltf_reader.hpp"
#include "import/mesh/nearby_files.hpp"
#include "import/mesh/no_course.hpp"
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
        settings.listed.add(read_text(*files.materials, material_list_bytes_max),
                            path_text(*files.materials));
    }
    return settings;
}

ImportedTrack import_mesh(const Path& path, const TrackOptions& options,
                          void (*read)(ByteView, const Path&, mesh::SceneSink&)) {
    const mesh::NearbyFiles files = mesh::files_beside(path);
    const std::optional<CsvTable> rows =
        files.course ? std::optional{CsvTable::read(*files.course)} : std::nullopt;
    const mesh::Settings settings = settings_in(files);
    // The file is read anew each time, so that its bytes are gone before the mesh is baked.
    const auto read_into = [&](mesh::SceneSink& sink) {
        read(read_file(path, mesh::file_bytes_max), path, sink);
    };
    const auto import_in = [&](Decimal scale, bool z_up) {
        mesh::Settings turned = settings;
        turned.z_up = z_up;
        mesh::Scene scene{path_text(path), std::move(turned), scale};
        for (const std::string& miss : files.near_misses) {
            scene.warn(miss);
        }
        read_into(scene);
        return std::move(scene).finish(rows ? &*rows : nullptr);
    };
    // A refusal shows no warnings, and the file that was not read may be its cause.
    const auto with_misses = [&](const InputError& error) {
        return fmt::format("{}. Also: {}", error.what(), fmt::join(files.near_misses, ". "));
    };
    try {
        return mesh::import_with_advice({path_text(path), read_into, import_in}, options.scale,
                                        settings.z_up);
    } catch (const InputError& error) {
        if (files.near_misses.empty()) {
            throw;
        }
        if (const auto* const no_course = dynamic_cast<const mesh::NoCourse*>(&error)) {
            throw mesh::NoCourse{with_misses(error), std::move(no_course->bare())};
        }
        throw InputError{with_misses(error)};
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
