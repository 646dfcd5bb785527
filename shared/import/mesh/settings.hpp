#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "import/material_list.hpp"
#include "import/toml_document.hpp"
#include "track/track_data.hpp"

namespace kartstep::mesh {

/// What a `[material.NAME]` table changes.
struct MaterialRule {
    std::string place;  ///< File and line, for messages.
    std::optional<Surface> surface;
    std::optional<Decimal> friction;
    std::optional<Fixed> speed_factor;
    std::optional<bool> zipper;
    std::optional<bool> rescue;
    std::optional<bool> solid;
    bool used = false;
};

/// What the files beside a mesh say about it.
struct Settings {
    std::string name;
    std::optional<Fixed> gravity;
    bool z_up = false;
    Fixed run_off = 10_fx;                      ///< Metres; see `DrivelineNode`.
    std::map<std::string, MaterialRule> rules;  ///< By `material_name` in lower case.
    MaterialList listed;
    std::optional<Layout> layout;
    std::optional<std::vector<std::string>> markers;  ///< The only names to keep, in lower case.

    /// Empty if karts pass through it. Marks the rule that it follows as used.
    [[nodiscard]] std::optional<Material> resolve(const std::string& material);
};

[[nodiscard]] Settings settings_from_toml(const TomlValue& document);

/// The name of the file that holds a mesh's settings, for messages.
[[nodiscard]] std::string settings_file_of(const std::string& mesh_file);

/// Without the `.001` that Blender gives a copy.
[[nodiscard]] std::string_view without_copy_number(std::string_view name);

/// The same for a material whether it came through glTF or OBJ, which has no spaces in names.
[[nodiscard]] std::string material_name(std::string_view written);

}  // namespace kartstep::mesh
