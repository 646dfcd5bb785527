#include "import/track_source.hpp"

#include <array>
#include <filesystem>

#include "base/paths.hpp"
#include "base/unicode.hpp"
#include "codec/error.hpp"
#include "codec/files.hpp"
#include "content/tracks.hpp"
#include "import/centre_line_file.hpp"
#include "import/circuit_file.hpp"
#include "import/geojson_file.hpp"
#include "import/gpx_file.hpp"
#include "import/mesh/mesh_file.hpp"
#include "import/stk/track_folder.hpp"
#include "import/text_file.hpp"

namespace kartstep {
namespace {

using Path = std::filesystem::path;

std::string name_from(const Path& path) {
    return std::string{cut_to_bytes(path_text(path.stem()), name_bytes_max)};
}

ImportedTrack import_centre_line(const Path& path, const TrackOptions& options) {
    return bake_from_file(centre_line_from_toml(read_toml(path), options.scale), path_text(path));
}

ImportedTrack import_circuit(const Path& path, const TrackOptions& options) {
    return bake_circuit(CsvTable::read(path), options);
}

ImportedTrack import_geojson(const Path& path, const TrackOptions& options) {
    return bake_geojson(read_text(path, geojson_bytes_max), path_text(path), options);
}

ImportedTrack import_gpx(const Path& path, const TrackOptions& options) {
    return bake_gpx(read_text(path, gpx_bytes_max), path_text(path), options);
}

/// An importer may leave the track's name empty, to have it named after the file.
struct Format {
    std::string_view extension;
    ImportedTrack (*import)(const Path&, const TrackOptions&);
    bool takes_width = false;
};

constexpr std::string_view baked_extension = ".kstrack";

constexpr std::array formats{
    Format{".toml", import_centre_line},   Format{".glb", import_gltf},
    Format{".gltf", import_gltf},          Format{".obj", import_obj},
    Format{".csv", import_circuit, true},  Format{".tsv", import_circuit, true},
    Format{".txt", import_circuit, true},  Format{".geojson", import_geojson, true},
    Format{".json", import_geojson, true}, Format{".gpx", import_gpx, true},
};

std::string what_is_known() {
    std::string text = "the built-in tracks are";
    for (const std::string& name : builtin_track_names()) {
        text += ' ' + name + ',';
    }
    text += " random:SEED is a generated one, a SuperTuxKart track is a folder, and a track file ends in ";
    text += baked_extension;
    for (const Format& format : formats) {
        text += &format == &formats.back() ? " or " : ", ";
        text += format.extension;
    }
    return text;
}

void refuse_width(const std::string& name, const TrackOptions& options) {
    if (options.width) {
        throw InputError{
            name,
            "has widths of its own, so `width` does not apply; it is for a line in CSV, GeoJSON or GPX"};
    }
}

ImportedTrack import_source(const Path& path, const TrackOptions& options) {
    const bool names_xml = path.filename() == "track.xml";
    if (std::error_code ignored; names_xml || std::filesystem::is_directory(path, ignored)) {
        refuse_width(path_text(path), options);
        return stk::import_track(names_xml ? path.parent_path() : path, options);
    }
    const std::string extension = lower_case(path_text(path.extension()));
    for (const Format& format : formats) {
        if (format.extension == extension) {
            if (!format.takes_width) {
                refuse_width(path_text(path), options);
            }
            return format.import(path, options);
        }
    }
    throw InputError{path.empty() ? "''" : path_text(path), "is not a track; " + what_is_known()};
}

void refuse_reshaping(const std::string& name, const TrackOptions& options) {
    refuse_width(name, options);
    if (options.scale != TrackOptions{}.scale) {
        throw InputError{name, "is already baked, so `scale` does not apply; scale its source instead"};
    }
}

}  // namespace

LoadedTrack open_track(const std::string& name_or_path, const TrackOptions& options,
                       std::vector<std::string>* warnings) {
    if (std::optional<LoadedTrack> builtin = builtin_track(lower_case(name_or_path))) {
        refuse_reshaping(name_or_path, options);
        return *std::move(builtin);
    }
    const Path path = to_path(name_or_path);
    if (lower_case(path_text(path.extension())) == baked_extension) {
        refuse_reshaping(name_or_path, options);
        return value_or_throw(decode_track(read_file(path, baked_track_bytes_max)), name_or_path);
    }
    ImportedTrack imported = import_source(path, options);
    if (imported.data.name.empty()) {
        imported.data.name = name_from(path);
    }
    if (warnings != nullptr) {
        warnings->insert(warnings->end(), imported.warnings.begin(), imported.warnings.end());
    }
    return value_or_throw(load_track(std::move(imported.data)), name_or_path);
}

}  // namespace kartstep
