#include "content/changed_vehicles.hpp"

#include <algorithm>

#include "content/vehicles.hpp"

namespace kartstep {

bool is_changed(const Vehicle& vehicle) {
    // Made once, since a report asks for every kart of every race.
    static const std::vector<Vehicle> builtins = [] {
        std::vector<Vehicle> all;
        for (const std::string& name : builtin_vehicle_names()) {
            all.push_back(builtin_vehicle(name).value());
        }
        return all;
    }();
    const auto builtin = std::ranges::find(builtins, vehicle.name, &Vehicle::name);
    return builtin != builtins.end() && *builtin != vehicle;
}

std::vector<std::string> changed_vehicle_names(const Setup& setup) {
    std::vector<std::string> names;
    for (const Vehicle& vehicle : setup.vehicles) {
        if (is_changed(vehicle) && std::ranges::count(names, vehicle.name) == 0) {
            names.push_back(vehicle.name);
        }
    }
    return names;
}

std::string vehicle_label(const Vehicle& vehicle) {
    return is_changed(vehicle) ? vehicle.name + " (changed)" : vehicle.name;
}

}  // namespace kartstep
