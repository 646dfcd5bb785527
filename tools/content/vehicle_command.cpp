#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "base/paths.hpp"
#include "codec/error.hpp"
#include "codec/files.hpp"
#include "codec/text.hpp"
#include "codec/vehicle_codec.hpp"
#include "content/changed_vehicles.hpp"
#include "content/vehicles.hpp"
#include "handling/tuning_fields.hpp"
#include "import/file_content.hpp"
#include "import/text_file.hpp"
#include "import/vehicle_file.hpp"
#include "inspect/speed_plot.hpp"
#include "inspect/speed_run.hpp"
#include "inspect/svg.hpp"
#include "inspect/vehicle_report.hpp"
#include "local/vehicle_settings.hpp"
#include "report/text_table.hpp"
#include "tools/cli/race_options.hpp"
#include "tools/commands.hpp"

namespace kartstep {
namespace {

constexpr double plot_seconds_max = 600;

struct VehicleRequest {
    std::vector<std::string> vehicles;
    std::vector<std::string> settings;
    std::vector<std::string> materials;
    bool json = false;

    std::string out;
    std::vector<std::string> surfaces;
    std::optional<std::string> vary;
    double seconds = 10;
    double start_speed = 0;
    std::optional<std::string> boost_at;
    std::optional<std::string> coast_at;
};

/// A material for each surface, in their order.
std::vector<Material> grounds_of(const VehicleRequest& request) {
    std::vector<Material> grounds(surface_names.size());
    for (std::size_t i = 0; i < grounds.size(); ++i) {
        grounds[i] = default_material(static_cast<Surface>(i));
    }
    std::vector<std::string> warnings;
    override_materials(grounds, request.materials, warnings);
    warn(warnings);
    return grounds;
}

ExitStatus list_vehicles(const VehicleRequest& request) {
    const VehicleSet all = open_vehicles(builtin_vehicle_names(), request.settings);
    std::vector<TableRow> rows{{"vehicle", "top speed", "to 90%"}};
    for (const Vehicle& vehicle : all.vehicles) {
        const Performance road = measure_performance(vehicle.tuning, default_material(Surface::road));
        const std::optional<double> seconds = road.seconds[1];
        const bool is_default = vehicle.name == default_vehicle_name;
        if (request.json) {
            Json{}
                .set("name", vehicle.name)
                .set("model", Models::names[vehicle.tuning.index()])
                .set("top_speed_m_s", rounded_json(road.top_speed))
                .set("to_90_percent_s", seconds ? rounded_json(*seconds) : Json{})
                .set("default", is_default)
                .print();
        } else {
            rows.push_back({vehicle.name, fmt::format("{:.1f} m/s", road.top_speed),
                            seconds ? fmt::format("{:.1f} s", *seconds) : "> 10 min",
                            is_default ? "(default)" : ""});
        }
    }
    if (!request.json) {
        fmt::print("{}", text_table(std::move(rows), "<>"));
    }
    return ExitStatus::success;
}

ExitStatus show(const VehicleRequest& request) {
    const Vehicle vehicle = open_one_vehicle(request.vehicles, request.settings);
    if (request.json) {
        vehicle_json(vehicle, grounds_of(request)).print();
    } else {
        fmt::print("{}", vehicle_toml(vehicle, grounds_of(request)));
    }
    return ExitStatus::success;
}

ExitStatus import_vehicle(const VehicleRequest& request) {
    // `--vehicle` goes by the extension.
    if (!lower_case(request.out).ends_with(".ksvehicle")) {
        throw InputError{request.out, "the name of a baked vehicle must end in .ksvehicle"};
    }
    const Vehicle vehicle = open_one_vehicle(request.vehicles, request.settings);
    write_output(to_path(request.out), baked_vehicle_file, encode_vehicle(vehicle));
    const std::string_view model = Models::names[vehicle.tuning.index()];
    if (request.json) {
        Json{}.set("name", vehicle.name).set("model", model).set("changed", is_changed(vehicle)).print();
    } else {
        fmt::print("{}", text_table({{"name", vehicle_label(vehicle)}, {"model", std::string{model}}}, "<"));
    }
    return ExitStatus::success;
}

/// A copy of the vehicles for each value in `KEY=A,B,...`, named after it. Those without the key come once.
std::vector<Vehicle> varied(const std::vector<Vehicle>& vehicles, std::string_view choices) {
    const std::size_t equals = choices.find('=');
    if (equals == std::string_view::npos) {
        throw InputError{"--vary", "must have the form KEY=VALUE,VALUE,..."};
    }
    const std::string_view key = trimmed(choices.substr(0, equals));
    std::vector<Vehicle> result;
    for (std::size_t start = equals + 1; start <= choices.size();) {
        const std::string_view value = choices.substr(start, choices.find(',', start) - start);
        const std::string setting = fmt::format("{}={}", key, trimmed(value));
        std::vector<Vehicle> copies = vehicles;
        apply_setting(copies, setting, "vary");
        for (Vehicle& copy : copies) {
            if (has_key(copy.tuning, key)) {
                copy.name += ", " + setting;
            } else if (start != equals + 1) {
                continue;
            }
            result.push_back(std::move(copy));
        }
        start += value.size() + 1;
    }
    return result;
}

std::optional<double> moment(const std::optional<std::string>& text, std::string_view option) {
    if (!text) {
        return std::nullopt;
    }
    const Field seconds = field::fixed("the time", 0_fx, 600_fx);
    return to_double(Fixed::from_raw(value_or_throw(parse_field(seconds, *text), option)));
}

std::string title_of(const RunPlan& plan, std::span<const std::string> surfaces) {
    std::string title = plan.start_speed > 0 ? fmt::format("From {:g} m/s", plan.start_speed) : "From rest";
    title += surfaces.size() == 1 ? " on " + lower_case(surfaces.front()) : "";
    title += plan.coast_at == 0.0 ? ", coasting" : ", full throttle";
    title += plan.boost_at ? fmt::format(", boost at {:g} s", *plan.boost_at) : "";
    return title +
           (plan.coast_at > 0.0 ? fmt::format(", coasting from {:g} s", plan.coast_at.value_or(0)) : "");
}

ExitStatus plot_vehicles(const VehicleRequest& request) {
    const RunPlan plan{.seconds = request.seconds,
                       .start_speed = request.start_speed,
                       .boost_at = moment(request.boost_at, "--boost-at"),
                       .coast_at = moment(request.coast_at, "--coast-at")};
    std::vector<Vehicle> vehicles = open_vehicles(request.vehicles, request.settings).vehicles;
    if (request.vary) {
        vehicles = varied(vehicles, *request.vary);
    }
    const std::vector<std::string> surfaces =
        request.surfaces.empty() ? std::vector<std::string>{"road"} : request.surfaces;
    if (const std::size_t count = vehicles.size() * surfaces.size(); count > speed_curves_max) {
        throw InputError{request.out,
                         fmt::format("a plot has at most {} curves, not {}", speed_curves_max, count)};
    }
    const std::vector<Material> grounds = grounds_of(request);
    std::vector<SpeedCurve> curves;
    for (const Vehicle& vehicle : vehicles) {
        for (const std::string& surface : surfaces) {
            const Material& ground = grounds[static_cast<std::size_t>(value_or_throw(
                parse_field(field::choice("the surface", surface_names), surface), "--surface"))];
            curves.push_back({surfaces.size() == 1 ? vehicle.name : vehicle.name + " on " + ground.name,
                              run_speeds(vehicle.tuning, ground, plan)});
        }
    }
    write_output(to_path(request.out), svg_file, bytes_of(plot_speeds(title_of(plan, surfaces), curves)));
    for (const SpeedCurve& curve : curves) {
        if (request.json) {
            Json speeds = Json::array();
            for (const double speed : curve.speeds) {
                speeds.push(rounded_json(speed));
            }
            Json{}.set("label", curve.label).set("speeds_m_s", std::move(speeds)).print();
        } else {
            fmt::print("{}: {:.2f} m/s at most, {:.2f} at the end\n", printable(curve.label),
                       std::ranges::max(curve.speeds), curve.speeds.back());
        }
    }
    return ExitStatus::success;
}

void declare_plot_options(const Options& options, VehicleRequest& request) {
    options.text("--out", request.out, "The SVG file to write");
    options.require("--out");
    options.number("--seconds", request.seconds, 0.1, plot_seconds_max, "How long each run lasts");
    options.number("--from", request.start_speed, 0, 200, "The starting speed, in m/s");
    options.text("--boost-at", request.boost_at,
                 "Seconds after which a pod holds its boost, and others get a zipper's");
    options.text("--coast-at", request.coast_at, "Seconds after which the throttle is released");
    options.texts("--surface", request.surfaces, "road (default), grass, sand or ice; a curve for each");
    options.text("--vary", request.vary, "KEY=VALUE,VALUE,...: a curve for each value");
}

}  // namespace

void add_vehicle_command(const Options& program) {
    const auto request = std::make_shared<VehicleRequest>();
    const Options vehicle = program.subcommand("vehicle", "List, inspect, compare and bake vehicles");
    const auto add = [&](const std::string& name, const std::string& help,
                         ExitStatus (*action)(const VehicleRequest&)) {
        const Options options = vehicle.subcommand(name, help);
        options.texts("--set", request->settings, "KEY=VALUE: override a key of the vehicles");
        options.flag("--json", request->json, "Print one JSON object a line");
        options.on_run([request, action] { return action(*request); });
        return options;
    };
    const auto declare_vehicles = [&](const Options& options) {
        options.texts(
            "vehicle,--vehicle", request->vehicles,
            "A built-in name, a TOML or .ksvehicle file, or SuperTuxKart's kart file and stk_config.data");
    };
    const auto with_vehicles = [&](const Options& options) {
        declare_vehicles(options);
        declare_materials_option(options, request->materials);
        return options;
    };
    add("list", "List the built-in vehicles, with their speed on road", list_vehicles);
    with_vehicles(add("show", "Print a vehicle's tuning as a TOML file, with how it performs", show));
    declare_plot_options(with_vehicles(add("plot", "Draw vehicles' speed against time", plot_vehicles)),
                         *request);
    const Options baking = add("import", "Bake a vehicle to a file", import_vehicle);
    declare_vehicles(baking);
    baking.require("vehicle");
    baking.text("--out", request->out, "The .ksvehicle file to write");
    baking.require("--out");
}

}  // namespace kartstep
