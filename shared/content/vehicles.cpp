#include "content/vehicles.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "handling/tuning_fields.hpp"

namespace kartstep {
namespace {

struct Setting {
    std::string_view vehicle;
    std::string_view key;
    std::string_view value;
};

/// Each vehicle's settings stand together, and begin with its `model` or its `base`.
constexpr auto settings = std::to_array<Setting>({
#include "vehicle_settings.inc"
});

}  // namespace

std::vector<std::string> builtin_vehicle_names() {
    std::vector<std::string> names;
    for (const Setting& setting : settings) {
        if (names.empty() || names.back() != setting.vehicle) {
            names.emplace_back(setting.vehicle);
        }
    }
    return names;
}

std::optional<Vehicle> builtin_vehicle(std::string_view name) {
    std::optional<Tuning> tuning;
    for (const auto& [vehicle, key, value] : settings) {
        if (vehicle != name) {
            continue;
        }
        if (key == "model") {
            tuning = default_tuning(
                static_cast<std::size_t>(std::ranges::find(Models::names, value) - Models::names.begin()));
        } else if (key == "base") {
            tuning = builtin_vehicle(value).value().tuning;
        } else if (const std::optional<Problem> problem = set_tuning(tuning.value(), key, value)) {
            throw std::logic_error{std::string{name} + ": " + problem->message};
        }
    }
    return tuning ? std::optional{Vehicle{std::string{name}, *tuning}} : std::nullopt;
}

}  // namespace kartstep
