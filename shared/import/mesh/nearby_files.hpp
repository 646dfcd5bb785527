#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace kartstep::mesh {

/// The entry of `folder` with that name in any letter case, as Windows and macOS would find it. The exact
/// name wins. Throws `InputError` if there are several others.
[[nodiscard]] std::optional<std::filesystem::path> find_in_any_case(const std::filesystem::path& folder,
                                                                    const std::filesystem::path& name);

/// The optional files that go with a mesh.
struct NearbyFiles {
    std::optional<std::filesystem::path> settings;   ///< NAME.track.toml
    std::optional<std::filesystem::path> course;     ///< NAME.track.csv
    std::optional<std::filesystem::path> materials;  ///< materials.dat
    std::vector<std::string> near_misses;  ///< A message for each absent one that a file is named much like.
};

[[nodiscard]] NearbyFiles files_beside(const std::filesystem::path& mesh);

}  // namespace kartstep::mesh
