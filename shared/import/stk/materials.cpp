#include "import/stk/materials.hpp"

#include <algorithm>
#include <cmath>

#include "import/text_file.hpp"

namespace kartstep::stk {
namespace {

/// Shares of the DKR car's top speed that the surfaces leave by themselves.
constexpr double grass_share = 0.7;
constexpr double sand_share = 0.55;

/// A surface and a speed factor that together leave `share` of the top speed.
Material slowed_to(double share, const std::string& name) {
    const bool sandy = share <= sand_share &&
                       (name.find("sand") != std::string::npos || name.find("dirt") != std::string::npos);
    const Surface surface = sandy ? Surface::sand : share <= grass_share ? Surface::grass : Surface::road;
    const double factor = share / (sandy ? sand_share : surface == Surface::grass ? grass_share : 1);
    Material material = default_material(surface);
    material.name = name.substr(0, name_bytes_max);
    material.speed_factor =
        std::max(Fixed::ratio(std::lround(std::clamp(factor, 0.0, 1.0) * 1000), 1000), 0.05_fx);
    return material;
}

}  // namespace

const Materials::Table& Materials::table_in(const Path& folder) {
    const auto [entry, added] = tables_.try_emplace(folder);
    if (const std::optional<Element> root =
            added ? files_.find_xml(folder / "materials.xml") : std::nullopt) {
        for (const Element& element : root->children("material")) {
            entry->second.insert_or_assign(
                {lower_case(element.text("name")), lower_case(element.text("uv-two-tex"))}, element);
        }
    }
    return entry->second;
}

std::optional<SolidMaterial> Materials::find(const Path& model_folder, const Textures& textures) {
    const Textures key{lower_case(textures[0]), lower_case(textures[1])};
    const std::string name = key[0].empty() ? "untextured" : key[0];
    for (std::size_t i = 0; i <= folders_.size(); ++i) {
        const Table& table = table_in(i == 0 ? model_folder : folders_[i - 1]);
        const auto entry = table.find(key);
        if (entry == table.end()) {
            continue;
        }
        const Element& element = entry->second;
        if (element.flag("ignore") || element.flag("surface")) {
            return std::nullopt;
        }
        if (element.flag("has-gravity")) {
            omissions_.add("gravity stays downward on the materials", name);
        }
        if (element.text("collision-reaction") == "push") {
            omissions_.add("these materials are plain walls, and do not push karts back", name);
        }
        SolidMaterial solid{slowed_to(element.number("max-speed", 1), name)};
        if (element.flag("high-adhesion")) {
            solid.floor.friction = {4, -7};
        }
        solid.wall = solid.floor;
        solid.floor.zipper = element.has_child("zipper");
        solid.floor.rescue = element.flag("reset") || element.flag("falling-effect");
        solid.wall.rescue = element.text("collision-reaction") == "reset";
        return solid;
    }
    return SolidMaterial{slowed_to(1, name), slowed_to(1, name)};
}

}  // namespace kartstep::stk
