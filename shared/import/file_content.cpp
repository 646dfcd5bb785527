#include "import/file_content.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "codec/error.hpp"
#include "content/tracks.hpp"
#include "import/game_source.hpp"
#include "import/material_list.hpp"
#include "import/track_source.hpp"
#include "import/vehicle_file.hpp"

namespace kartstep {

LoadedTrack FileContent::track(const RaceRules& rules, std::vector<std::string>& warnings) const {
    const std::string name = rules.track.value_or(std::string{default_track_name});
    LoadedTrack loaded = open_track(name, {.scale = rules.scale, .width = rules.width}, &warnings);
    if (rules.materials.empty()) {
        return loaded;
    }
    // It becomes a track of its own, with its own hash.
    TrackData data = loaded.track->data();
    override_materials(data.materials, rules.materials, warnings);
    return value_or_throw(load_track(std::move(data)), name + " with `materials`");
}

VehicleSet FileContent::vehicles(std::span<const std::string> names) const {
    return open_vehicles(names, {});
}

Game FileContent::game(const std::optional<std::string>& name) const {
    return name ? open_game(*name) : Game{};
}

void override_materials(std::span<Material> materials, std::span<const std::string> files,
                        std::vector<std::string>& warnings) {
    if (MaterialList::read(files).apply_to(materials) > 0 || files.empty()) {
        return;
    }
    constexpr std::size_t shown_max = 12;
    std::string names;
    for (const Material& material : materials.first(std::min(materials.size(), shown_max))) {
        names += (names.empty() ? "" : ", ") + material.name;
    }
    warnings.push_back(fmt::format("`materials` changes nothing: no texture is named after a material ({}{})",
                                   names, materials.size() > shown_max ? ", ..." : ""));
}

}  // namespace kartstep
