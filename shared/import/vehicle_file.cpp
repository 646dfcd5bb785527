#include "import/vehicle_file.hpp"

#include <algorithm>
#include <filesystem>

#include "codec/error.hpp"
#include "content/vehicles.hpp"
#include "handling/tuning_fields.hpp"
#include "import/text_file.hpp"

namespace kartstep {
namespace {

std::string nearest_builtin(std::string_view name) {
    return "the nearest built-in vehicle is '" + nearest_name(lower_case(name), builtin_vehicle_names()) +
           "'";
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
        base->fail("base " + excerpt(base->text) + " is unknown; " + nearest_builtin(base->text));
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
        if (const std::optional<Problem> problem = set_tuning(tuning, key, text)) {
            entry.fail(problem->message);
        }
    }
}

bool has_key(const Vehicle& vehicle, std::string_view key) {
    return std::ranges::any_of(tuning_fields(vehicle.tuning, physics_version_latest),
                               [&](const FieldValue& value) { return names_field(key, value.field); });
}

}  // namespace

Vehicle open_vehicle(const std::string& name_or_path) {
    if (std::optional<Vehicle> builtin = builtin_vehicle(name_or_path)) {
        return *std::move(builtin);
    }
    const std::filesystem::path path = name_or_path;
    std::error_code error;
    if (!std::filesystem::exists(path, error) && !path.has_extension()) {
        throw InputError{name_or_path, "no such vehicle or file; " + nearest_builtin(name_or_path)};
    }
    return vehicle_from_toml(read_toml(path), path.stem().string());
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

void apply_setting(std::span<Vehicle> vehicles, std::string_view key_equals_value) {
    const std::string place = "--set " + excerpt(key_equals_value);
    const std::size_t equals = key_equals_value.find('=');
    if (equals == std::string_view::npos) {
        throw InputError{place, "must have the form KEY=VALUE"};
    }
    const std::string_view key = trimmed(key_equals_value.substr(0, equals));
    const bool known =
        std::ranges::any_of(vehicles, [&](const Vehicle& vehicle) { return has_key(vehicle, key); });
    for (Vehicle& vehicle : vehicles) {
        if (known && !has_key(vehicle, key)) {
            continue;
        }
        if (const std::optional<Problem> problem =
                set_tuning(vehicle.tuning, key, trimmed(key_equals_value.substr(equals + 1)))) {
            throw InputError{place, problem->message};
        }
    }
}

}  // namespace kartstep
