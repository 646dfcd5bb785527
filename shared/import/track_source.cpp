#include "import/track_source.hpp"

#include <array>
#include <filesystem>

#include "codec/error.hpp"
#include "codec/files.hpp"
#include "content/tracks.hpp"
#include "import/centre_line_file.hpp"
#include "import/circuit_file.hpp"
#include "import/text_file.hpp"

namespace kartstep {
namespace {

using Path = std::filesystem::path;

/// The file's stem, cut to the limit between two characters.
std::string name_from(const Path& path) {
    std::string name = path.stem().string();
    std::size_t size = std::min(name.size(), name_bytes_max);
    while (size > 0 && (static_cast<unsigned char>(name[size]) & 0xc0U) == 0x80) {
        --size;
    }
    name.resize(size);
    return name;
}

Result<LoadedTrack> bake_and_load(CentreLine line, const Path& path) {
    if (line.name.empty()) {
        line.name = name_from(path);
    }
    Result<TrackData> data = bake(line);
    return data ? load_track(*std::move(data)) : data.problem();
}

Result<LoadedTrack> open_baked(const Path& path) {
    return decode_track(read_file(path, baked_track_bytes_max));
}

Result<LoadedTrack> open_centre_line(const Path& path) {
    return bake_and_load(centre_line_from_toml(read_toml(path)), path);
}

Result<LoadedTrack> open_circuit(const Path& path) {
    return bake_and_load(circuit_from_csv(CsvTable::read(path)), path);
}

struct Format {
    std::string_view extension;
    Result<LoadedTrack> (*open)(const Path&);
};

constexpr std::array<Format, 5> formats{{{".kstrack", open_baked},
                                         {".toml", open_centre_line},
                                         {".csv", open_circuit},
                                         {".tsv", open_circuit},
                                         {".txt", open_circuit}}};

std::string what_is_known() {
    std::string text = "the built-in tracks are";
    for (const std::string& name : builtin_track_names()) {
        text += ' ' + name + ',';
    }
    text += " and a track file ends in";
    for (const Format& format : formats) {
        text += (&format == &formats.back() ? " or " : &format == formats.data() ? " " : ", ");
        text += format.extension;
    }
    return text;
}

}  // namespace

LoadedTrack open_track(const std::string& name_or_path) {
    if (std::optional<LoadedTrack> builtin = builtin_track(lower_case(name_or_path))) {
        return *std::move(builtin);
    }
    const Path path = name_or_path;
    const std::string extension = lower_case(path.extension().string());
    for (const Format& format : formats) {
        if (format.extension == extension) {
            return value_or_throw(format.open(path), name_or_path);
        }
    }
    throw InputError{name_or_path.empty() ? "''" : name_or_path, "is not a track; " + what_is_known()};
}

}  // namespace kartstep
