#include "local/vehicle_settings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/hints.hpp"
#include "codec/error.hpp"
#include "codec/text.hpp"
#include "handling/tuning_fields.hpp"

namespace kartstep {

bool has_key(const Tuning& tuning, std::string_view key) {
    return std::ranges::any_of(tuning_fields(tuning, physics_version_latest),
                               [&](const FieldValue& value) { return names_field(key, value.field); });
}

std::optional<Problem> set_key(Tuning& tuning, std::string_view key, std::string_view text,
                               std::vector<std::string> other_keys) {
    std::optional<Problem> problem = set_tuning(tuning, key, text);
    if (problem && !has_key(tuning, key)) {
        for (const FieldValue& value : tuning_fields(tuning, physics_version_latest)) {
            other_keys.emplace_back(value.field.name);
        }
        problem->message += hint_for(key, other_keys);
    }
    return problem;
}

void apply_setting(std::span<Vehicle> vehicles, std::string_view key_equals_value, std::string_view option) {
    const auto refusal = [&](std::string_view cause) {
        return OptionError{option,
                           fmt::format("'{}': {}", key_equals_value.substr(0, name_bytes_max), cause)};
    };
    const std::size_t equals = key_equals_value.find('=');
    if (equals == std::string_view::npos) {
        throw refusal("must have the form KEY=VALUE");
    }
    std::string_view key = trimmed(key_equals_value.substr(0, equals));
    // `pod:accel` is for the pods alone, and `pod/sebulba:accel` for that vehicle.
    const std::size_t colon = key.rfind(':');
    const std::string_view scope =
        colon == std::string_view::npos ? std::string_view{} : key.substr(0, colon);
    key.remove_prefix(colon + 1);
    const auto in_scope = [&](const Vehicle& vehicle) {
        return scope.empty() || scope == vehicle.name || scope == Models::names[vehicle.tuning.index()];
    };
    if (!scope.empty() && std::ranges::none_of(vehicles, in_scope)) {
        throw refusal(fmt::format("'{}' is neither the name nor the model of a vehicle here",
                                  scope.substr(0, name_bytes_max)));
    }
    const bool known = std::ranges::any_of(
        vehicles, [&](const Vehicle& vehicle) { return in_scope(vehicle) && has_key(vehicle.tuning, key); });
    for (Vehicle& vehicle : vehicles) {
        if (!in_scope(vehicle) || (known && !has_key(vehicle.tuning, key))) {
            continue;
        }
        if (const std::optional<Problem> problem =
                set_key(vehicle.tuning, key, trimmed(key_equals_value.substr(equals + 1)))) {
            const std::string whose = vehicles.size() > 1 && known
                                          ? " for " + vehicle.name + "; MODEL:KEY=VALUE sets one model's key"
                                          : "";
            throw refusal(problem->message + whose);
        }
    }
}

}  // namespace kartstep
