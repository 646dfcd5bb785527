#include "import/mesh/settings.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/paths.hpp"
#include "import/mesh/course.hpp"
#include "import/text_file.hpp"

namespace kartstep::mesh {
namespace {

constexpr std::int64_t format_version = 1;

/// Whether no word runs across the place before `name[at]`. A capital begins a word after a small letter, as
/// in `WetGrass`, and before one, as in `PBRGrass`.
bool is_between_words(std::string_view name, std::size_t at) {
    const auto is_small = [&](std::size_t i) { return i < name.size() && name[i] >= 'a' && name[i] <= 'z'; };
    const auto is_capital = [&](std::size_t i) {
        return i < name.size() && name[i] >= 'A' && name[i] <= 'Z';
    };
    const auto is_letter = [&](std::size_t i) { return is_small(i) || is_capital(i); };
    return at == 0 || !is_letter(at - 1) || !is_letter(at) ||
           (is_capital(at) && (is_small(at - 1) || is_small(at + 1)));
}

/// Where `word` first stands in `name` as a whole word, in any case; `npos` if nowhere.
std::size_t find_word(std::string_view name, std::string_view word) {
    const std::string lower = lower_case(name);
    std::size_t at = lower.find(word);
    while (at != std::string::npos &&
           !(is_between_words(name, at) && is_between_words(name, at + word.size()))) {
        at = lower.find(word, at + 1);
    }
    return at;
}

/// The first that the name has as a word. Road comes last, since `Off_Road_Grass` is grass.
Surface surface_in(std::string_view name) {
    const auto* const first = std::ranges::min_element(surface_names, {}, [&](std::string_view word) {
        return word == "road" ? name.size() : find_word(name, word);
    });
    return static_cast<Surface>(first - surface_names.data());
}

MaterialRule read_rule(const TomlValue& table) {
    table.allow_keys({"surface", "friction", "speed_factor", "zipper", "rescue", "solid"});
    MaterialRule rule{.place = place_in(*table.file, table.line)};
    if (const TomlValue* const surface = table.find("surface")) {
        rule.surface = static_cast<Surface>(surface->as_choice(surface_names));
    }
    if (const TomlValue* const friction = table.find("friction")) {
        static_cast<void>(friction->as_fixed({}, 10000000_fx));
        rule.friction = friction->as_decimal();
    }
    if (const TomlValue* const factor = table.find("speed_factor")) {
        rule.speed_factor = factor->as_fixed(0.05_fx, 2_fx);
    }
    const auto flag = [&](std::string_view key) {
        const TomlValue* const value = table.find(key);
        return value == nullptr ? std::nullopt : std::optional{value->as_boolean()};
    };
    rule.zipper = flag("zipper");
    rule.rescue = flag("rescue");
    rule.solid = flag("solid");
    return rule;
}

}  // namespace

std::string_view without_copy_number(std::string_view name) {
    const std::size_t dot = name.find_last_not_of("0123456789");
    return dot != std::string_view::npos && name[dot] == '.' ? name.substr(0, dot) : name;
}

std::string settings_file_of(const std::string& mesh_file) {
    return path_text(to_path(mesh_file).stem()) + ".track.toml";
}

std::string material_name(std::string_view written) {
    std::string name{trimmed(written)};
    // Blender's OBJ exporters write these for faces without a material.
    if (name.empty() || name == "(null)" || name == "None") {
        return default_material(Surface::road).name;
    }
    std::ranges::replace(name, ' ', '_');
    return name;
}

std::optional<Material> Settings::resolve(const std::string& material) {
    const std::string key = lower_case(material);
    const std::string original{without_copy_number(key)};
    MaterialRule rule;
    if (const auto found = rules.find(rules.contains(key) ? key : original); found != rules.end()) {
        found->second.used = true;
        rule = found->second;
    }
    Material result = default_material(rule.surface.value_or(surface_in(material)));
    result.name = material;
    result.zipper = find_word(material, "zipper") != std::string_view::npos;
    result.rescue = find_word(material, "rescue") != std::string_view::npos;
    bool solid = true;
    if (const ListedTexture* const texture = listed.find(original)) {
        result.friction = texture->material.friction;
        result.zipper = texture->material.zipper;
        result.rescue = texture->material.rescue;
        solid = texture->collide && !texture->ignore;
    }
    result.friction = rule.friction.value_or(result.friction);
    result.speed_factor = rule.speed_factor.value_or(result.speed_factor);
    result.zipper = rule.zipper.value_or(result.zipper);
    result.rescue = rule.rescue.value_or(result.rescue);
    return rule.solid.value_or(solid) ? std::optional{result} : std::nullopt;
}

Settings settings_from_toml(const TomlValue& document) {
    // First, because a later format's keys would be unknown.
    if (const TomlValue* const format = document.find("format");
        format != nullptr && format->as_decimal() != Decimal{format_version, 0}) {
        format->fail("this program reads mesh settings of format " + std::to_string(format_version));
    }
    document.allow_keys({"format", "name", "gravity", "up", "run_off", "layout", "markers", "material"});
    Settings settings;
    if (const TomlValue* const name = document.find("name")) {
        settings.name = name->as_string();
        if (settings.name.size() > name_bytes_max) {
            name->fail("name is longer than " + std::to_string(name_bytes_max) + " bytes");
        }
    }
    if (const TomlValue* const gravity = document.find("gravity")) {
        settings.gravity = gravity->as_fixed(1_fx, 200_fx);
    }
    if (const TomlValue* const up = document.find("up")) {
        settings.z_up = up->as_choice(std::array<std::string_view, 2>{"y", "z"}) == 1;
    }
    if (const TomlValue* const run_off = document.find("run_off")) {
        settings.run_off = run_off->as_fixed({}, node_width_max);
    }
    if (const TomlValue* const layout = document.find("layout")) {
        settings.layout = static_cast<Layout>(layout->as_choice(layout_names));
    }
    if (const TomlValue* const markers = document.find("markers")) {
        std::vector<std::string>& names = settings.markers.emplace();
        for (const TomlValue& entry : markers->as_array()) {
            const std::string name = lower_case(marker_name(entry.as_string()));
            names.push_back(name.substr(name.starts_with('@') ? 1 : 0));
            if (role_named(names.back())) {
                entry.fail(excerpt(name) +
                           " begins with a word that has a meaning of its own, so it cannot be a marker");
            }
        }
    }
    if (const TomlValue* const materials = document.find("material")) {
        for (const TomlValue& table : materials->as_table()) {
            if (!settings.rules.emplace(lower_case(material_name(table.key)), read_rule(table)).second) {
                table.fail("material " + excerpt(table.key) + " is given twice; capitals do not count");
            }
        }
    }
    return settings;
}

}  // namespace kartstep::mesh
