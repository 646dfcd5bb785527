#include "import/vehicle_file.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <variant>

#include "base/hints.hpp"
#include "base/paths.hpp"
#include "codec/error.hpp"
#include "codec/files.hpp"
#include "codec/vehicle_codec.hpp"
#include "content/vehicles.hpp"
#include "handling/tuning_fields.hpp"
#include "import/legacy_kart.hpp"
#include "import/text_file.hpp"
#include "local/vehicle_settings.hpp"

namespace kartstep {
namespace {

std::string builtin_hint(std::string_view name) {
    const std::string hint = hint_for(name, builtin_vehicle_names());
    return hint.empty() ? "; 'kartstep vehicle list' has the built-in ones" : hint;
}

Tuning starting_tuning(const TomlValue& document) {
    const TomlValue* const base = document.find("base");
    const TomlValue* const model = document.find("model");
    if (base == nullptr) {
        if (model == nullptr) {
            document.fail(
                R"(a vehicle needs a model, such as model = "dkr", or a built-in one to start from, such as base = "dkr/diddy")");
        }
        return default_tuning(model->as_choice(Models::names));
    }
    const std::optional<Vehicle> builtin = builtin_vehicle(base->as_string());
    if (!builtin) {
        base->fail("base " + excerpt(base->text) + " is unknown" + builtin_hint(base->text));
    }
    if (model != nullptr && model->as_choice(Models::names) != builtin->tuning.index()) {
        model->fail("model differs from that of the base");
    }
    return builtin->tuning;
}

void apply_entry(Tuning& tuning, const TomlValue& entry, const std::string& key) {
    std::string text = entry.text;
    for (const TomlValue& child : entry.children) {
        if (entry.kind == TomlValue::Kind::table) {
            apply_entry(tuning, child, key + '.' + child.key);
        } else {
            text += to_string(child.as_decimal()) + ',';
        }
    }
    if (entry.kind != TomlValue::Kind::table) {
        if (const std::optional<Problem> problem = set_key(tuning, key, text, {"name", "model", "base"})) {
            entry.fail(problem->message);
        }
    }
}

/// No TOML file starts as an S-expression does, so those are recognised under any name.
bool is_legacy(const std::filesystem::path& path, std::string_view text) {
    const std::string extension = lower_case(path_text(path.extension()));
    return extension == ".kart" || extension == ".tkkf" || extension == ".data" ||
           trimmed(text).starts_with('(') || trimmed(text).starts_with(';');
}

/// What one name stands for. A legacy kart becomes a vehicle once its defaults are known.
struct Source {
    std::string name;
    std::variant<Vehicle, LegacyKart> content;
};

Source open_source(const std::string& name) {
    if (std::optional<Vehicle> builtin = builtin_vehicle(name)) {
        return {name, *std::move(builtin)};
    }
    const std::filesystem::path path = to_path(name);
    std::error_code error;
    if (!std::filesystem::exists(path, error) && !path.has_extension()) {
        throw InputError{name, "no such vehicle or file" + builtin_hint(name)};
    }
    if (lower_case(path_text(path.filename())) == "materials.dat") {
        throw InputError{name, "lists materials and is no vehicle; give it with `materials`"};
    }
    if (lower_case(path_text(path.extension())) == ".ksvehicle") {
        return {name, value_or_throw(decode_vehicle(read_file(path, toml_bytes_max)), name)};
    }
    const std::string text = read_text(path, toml_bytes_max);
    if (is_legacy(path, text)) {
        return {name, parse_legacy_kart(text, name)};
    }
    return {name, vehicle_from_toml(parse_toml(text, name), path_text(path.stem()))};
}

/// Hands the configs' defaults to the kart files, and then drops the configs if there were any of those.
void inherit_defaults(std::vector<Source>& sources) {
    const auto is_config = [](const Source& source) {
        const auto* const kart = std::get_if<LegacyKart>(&source.content);
        return kart != nullptr && kart->is_config;
    };
    LegacyKart defaults;
    for (const Source& source : sources) {
        if (is_config(source)) {
            LegacyKart later = std::get<LegacyKart>(source.content);
            later.inherit(defaults);
            defaults = std::move(later);
        }
    }
    bool inherited = false;
    for (Source& source : sources) {
        if (auto* const kart = std::get_if<LegacyKart>(&source.content);
            kart != nullptr && !kart->is_config) {
            kart->inherit(defaults);
            inherited = true;
        }
    }
    if (inherited) {
        std::erase_if(sources, is_config);
    }
}

}  // namespace

VehicleSet open_vehicles(std::span<const std::string> names, std::span<const std::string> settings) {
    const std::array fallback{std::string{default_vehicle_name}};
    names = names.empty() ? fallback : names;
    std::vector<Source> sources;
    for (const std::string& name : names) {
        if (std::ranges::find(sources, name, &Source::name) == sources.end()) {
            sources.push_back(open_source(name));
        }
    }
    inherit_defaults(sources);

    VehicleSet set;
    for (const Source& source : sources) {
        const auto* const kart = std::get_if<LegacyKart>(&source.content);
        set.vehicles.push_back(kart != nullptr ? kart->vehicle(path_text(to_path(source.name).stem()))
                                               : std::get<Vehicle>(source.content));
    }
    for (const std::string& name : names) {
        if (const auto source = std::ranges::find(sources, name, &Source::name); source != sources.end()) {
            set.order.push_back(static_cast<std::size_t>(source - sources.begin()));
        }
    }
    for (const std::string& setting : settings) {
        apply_setting(set.vehicles, setting);
    }
    return set;
}

Vehicle open_one_vehicle(std::span<const std::string> names, std::span<const std::string> settings) {
    VehicleSet set = open_vehicles(names, settings);
    if (set.vehicles.size() != 1) {
        throw InputError{
            "this command takes one vehicle, or one kart file with its stk_config.data, but got " +
            std::to_string(set.vehicles.size()) + " vehicles"};
    }
    return std::move(set.vehicles.front());
}

Vehicle open_vehicle(const std::string& name_or_path) {
    return open_one_vehicle({&name_or_path, 1}, {});
}

Vehicle vehicle_from_toml(const TomlValue& document, std::string_view name) {
    Vehicle vehicle{std::string{name.substr(0, name_bytes_max)}, starting_tuning(document)};
    for (const TomlValue& entry : document.as_table()) {
        if (entry.key == "name") {
            vehicle.name = entry.as_string();
            if (vehicle.name.size() > name_bytes_max) {
                entry.fail("name must be at most 128 bytes long");
            }
        } else if (entry.key != "model" && entry.key != "base") {
            apply_entry(vehicle.tuning, entry, entry.key);
        }
    }
    return vehicle;
}

}  // namespace kartstep
