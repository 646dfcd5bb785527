#include "import/mesh/nearby_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <string_view>
#include <system_error>

#include "base/hints.hpp"
#include "base/paths.hpp"
#include "codec/error.hpp"
#include "import/text_file.hpp"

namespace kartstep::mesh {
namespace {

/// Sorted. A folder that cannot be listed has none.
std::vector<std::string> names_in_folder(const std::filesystem::path& folder) {
    std::vector<std::string> names;
    std::error_code error;
    for (std::filesystem::directory_iterator entry{folder / ".", error};
         !error && entry != std::filesystem::directory_iterator{}; entry.increment(error)) {
        names.push_back(path_text(entry->path().filename()));
    }
    std::ranges::sort(names);
    return names;
}

bool is_named_like(std::string_view name, std::string_view wanted) {
    return !hint_for(name, std::array{std::string{wanted}}).empty();
}

/// Whether `name` was likely meant to be `stem` and then `ending`. One of the two must be right, and a file
/// of one of `meshes` is no slip. All are in lower case.
bool is_near_miss(std::string_view name, std::string_view stem, std::string_view ending,
                  const std::set<std::string>& meshes) {
    if (stem.empty()) {
        return name.starts_with(ending.front()) && is_named_like(name, ending);
    }
    if (name.ends_with(ending)) {
        const std::string owner{name.substr(0, name.size() - ending.size())};
        return !meshes.contains(owner) && (owner.empty() || is_named_like(owner, stem));
    }
    return name.starts_with(stem) && name.find_first_of("._- ", stem.size()) == stem.size() &&
           is_named_like(name.substr(stem.size()), ending);
}

}  // namespace

std::optional<std::filesystem::path> find_in_any_case(const std::filesystem::path& folder,
                                                      const std::filesystem::path& name) {
    if (std::error_code error; std::filesystem::exists(folder / name, error)) {
        return folder / name;
    }
    const std::string wanted = lower_case(path_text(name));
    std::vector<std::string> names = names_in_folder(folder);
    std::erase_if(names, [&](const std::string& other) { return lower_case(other) != wanted; });
    if (names.size() > 1) {
        throw InputError{path_text(folder / name),
                         fmt::format("could be '{}' or '{}'; remove one", names[0], names[1])};
    }
    return names.empty() ? std::nullopt : std::optional{folder / to_path(names[0])};
}

NearbyFiles files_beside(const std::filesystem::path& mesh) {
    const std::filesystem::path folder = mesh.parent_path();
    const std::vector<std::string> names = names_in_folder(folder);
    std::set<std::string> meshes;
    for (const std::string& name : names) {
        const std::filesystem::path lower = to_path(lower_case(name));
        if (const auto type = lower.extension(); type == ".obj" || type == ".gltf" || type == ".glb") {
            meshes.insert(path_text(lower.stem()));
        }
    }
    NearbyFiles files;
    const auto find = [&](const std::string& stem, const std::string& ending) {
        std::optional<std::filesystem::path> found = find_in_any_case(folder, to_path(stem + ending));
        const auto miss = found ? names.end() : std::ranges::find_if(names, [&](const std::string& name) {
            return is_near_miss(lower_case(name), lower_case(stem), ending, meshes);
        });
        if (miss != names.end()) {
            files.near_misses.push_back(fmt::format(
                "'{}' is not read; if it is meant for this mesh, name it '{}{}'", *miss, stem, ending));
        }
        return found;
    };
    files.settings = find(path_text(mesh.stem()), ".track.toml");
    files.course = find(path_text(mesh.stem()), ".track.csv");
    files.materials = find("", "materials.dat");
    return files;
}

}  // namespace kartstep::mesh
