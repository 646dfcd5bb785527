#include <fmt/format.h>

#include <memory>

#include "base/input_error.hpp"
#include "base/paths.hpp"
#include "import/input_script.hpp"
#include "import/material_list.hpp"
#include "import/vehicle_file.hpp"
#include "local/vehicle_settings.hpp"
#include "tools/cli/race_options.hpp"
#include "tools/commands.hpp"

namespace kartstep {
namespace {

struct TraceRequest {
    std::vector<std::string> vehicles;
    std::vector<std::string> materials;
    std::vector<std::string> settings;
    std::string inputs;
    int physics = physics_version_latest;
};

/// A binary32 value is shown as its bit pattern, so that equal text means equal bits. So is a seed.
std::string cell_of(const FieldValue& value) {
    if (value.field.notation == Notation::binary32) {
        return fmt::format("{:08x}", binary32_bits(Exact::from_raw(value.raw)));
    }
    if (value.field.notation == Notation::float32) {
        return fmt::format("{:08x}", binary32_bits(Float32::from_raw(value.raw)));
    }
    if (value.field.name == "seed") {
        return fmt::format("{:08x}", value.raw);
    }
    return value.field.notation == Notation::boolean ? std::to_string(value.raw)
                                                     : field_text(value.field, value.raw);
}

ExitStatus trace(const TraceRequest& request) {
    Vehicle vehicle = open_one_vehicle(request.vehicles, {});
    const Physics physics = physics_of(request.physics);
    if (const std::size_t model = vehicle.tuning.index(); !physics.has(Models::since[model])) {
        throw OptionError{"physics", fmt::format("the model {} needs physics version {}",
                                                 Models::names[model], Models::since[model])};
    }
    const InputScript script = open_input_script(to_path(request.inputs), vehicle.tuning, ScriptUse::bench,
                                                 MaterialList::read(request.materials).materials());
    vehicle.tuning = script.tuning;
    for (const std::string& setting : request.settings) {
        apply_setting({&vehicle, 1}, setting);
    }
    warn(script.warnings);

    Bench bench{vehicle.tuning, script.cheats, script.world, physics};
    std::string line = "tick,speed";
    for (const FieldValue& value : bench.fields()) {
        line += ',' + field_key(value.field);
    }
    fmt::print("{}\n", line);
    std::size_t tick = 0;
    for (const InputScript::Step& step : script.steps) {
        for (std::size_t i = 0; i < step.repeat; ++i) {
            bench.step(step.tick);
            line = fmt::format("{},{}", ++tick, to_string(bench.readout().speed));
            for (const FieldValue& value : bench.fields()) {
                line += ',' + cell_of(value);
            }
            fmt::print("{}\n", line);
        }
    }
    return ExitStatus::success;
}

}  // namespace

void add_trace_command(const Options& program) {
    const auto request = std::make_shared<TraceRequest>();
    const Options options = program.subcommand(
        "trace", "Run a vehicle's handling on a bench, and print its state each tick as CSV");
    options.texts("--vehicle", request->vehicles,
                  "A built-in vehicle, a TOML file, or SuperTuxKart's kart file and stk_config.data");
    declare_materials_option(options, request->materials);
    options.texts("--set", request->settings, "KEY=VALUE: override a key of the vehicle");
    options.integer("--physics", request->physics, 1, physics_version_latest,
                    "The physics version (default: the latest)");
    options.text("inputs", request->inputs,
                 "A CSV file with a row of inputs a tick, or a Mupen64 .m64 movie");
    options.on_run([request] { return trace(*request); });
}

}  // namespace kartstep
