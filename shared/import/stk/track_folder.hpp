#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>

#include "base/bytes.hpp"
#include "import/imported_track.hpp"

namespace kartstep::stk {

inline constexpr std::size_t xml_bytes_max = std::size_t{16} << 20;
/// Over all the files that one import reads.
inline constexpr std::size_t folder_bytes_max = std::size_t{256} << 20;

/// A file's bytes; empty if there is no such file.
using FileSource = std::function<std::optional<Bytes>(const std::filesystem::path&)>;

/// Imports a SuperTuxKart 1.4 track folder, as docs/importing.md describes. Throws `InputError`.
[[nodiscard]] ImportedTrack import_track(const std::filesystem::path& folder, const TrackOptions& options);
[[nodiscard]] ImportedTrack import_track_from(FileSource source, const std::filesystem::path& folder,
                                              const TrackOptions& options);

}  // namespace kartstep::stk
