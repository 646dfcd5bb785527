#include "batch/batch_plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "batch/rotation.hpp"
#include "codec/digest.hpp"
#include "codec/error.hpp"
#include "import/file_content.hpp"
#include "import/text_file.hpp"
#include "local/vehicle_settings.hpp"

namespace kartstep {
namespace {

std::vector<std::string> parse_sweep(std::string_view sweep) {
    const std::size_t equals = sweep.find('=');
    if (equals == std::string_view::npos) {
        throw OptionError{"sweep", "must have the form KEY=VALUE,VALUE,..."};
    }
    std::vector<std::string> settings;
    for (std::size_t comma = equals; comma != std::string_view::npos;) {
        const std::size_t start = comma + 1;
        comma = sweep.find(',', start);
        const std::string_view value = trimmed(sweep.substr(start, comma - start));
        std::string setting = fmt::format("{}={}", trimmed(sweep.substr(0, equals)), value);
        if (value.empty() || std::ranges::find(settings, setting) != settings.end()) {
            throw OptionError{"sweep",
                              value.empty() ? "has an empty value" : "has " + excerpt(value) + " twice"};
        }
        if (settings.size() == sweep_values_max) {
            throw OptionError{"sweep", fmt::format("may have at most {} values", sweep_values_max)};
        }
        settings.push_back(std::move(setting));
    }
    return settings;
}

/// The summary goes by names, and would take two files' vehicles of one name for the same.
void rename_namesakes(std::vector<Vehicle>& vehicles, std::vector<std::string>& warnings) {
    constexpr std::size_t suffix_bytes_max = 5;
    for (auto vehicle = vehicles.begin(); vehicle != vehicles.end(); ++vehicle) {
        const std::string name = vehicle->name;
        for (int copy = 2;
             std::ranges::find(vehicles.begin(), vehicle, vehicle->name, &Vehicle::name) != vehicle; ++copy) {
            vehicle->name = fmt::format("{} #{}", name.substr(0, name_bytes_max - suffix_bytes_max), copy);
        }
        if (vehicle->name != name) {
            warnings.push_back(fmt::format("two vehicles are named {}, so the later one races as {}",
                                           excerpt(name), excerpt(vehicle->name)));
        }
    }
}

std::string short_hex(const Digest& digest) {
    return to_hex(ByteView{digest}.first(8));
}

}  // namespace

BatchPlan::BatchPlan(const RaceRules& rules, const std::optional<std::string>& sweep)
    : variants_{sweep ? parse_sweep(*sweep) : std::vector<std::string>(1)},
      base_{make_race(rules, FileContent{})},
      bots_{rules.bots.empty() ? std::vector{BotSkill::expert} : rules.bots} {
    Setup common = base_.race.setup();
    rename_namesakes(common.vehicles, base_.warnings);
    for (const std::string& variant : variants_) {
        Setup& setup = setups_.emplace_back(common);
        if (sweep) {
            apply_setting(setup.vehicles, variant, "sweep");
            if (const std::optional<Problem> problem = validate(setup)) {
                throw OptionError{"sweep", excerpt(variant) + ": " + problem->message};
            }
        }
    }
}

BatchJob BatchPlan::job(std::uint64_t index) const {
    const auto variant = static_cast<std::size_t>(index % variants_.size());
    BatchJob job{.setup = setups_[variant], .sweep = variants_[variant]};
    job.setup.seed += index / variants_.size();
    // The default seed, 1, begins a round.
    const std::vector<Pairing> grid =
        deal_grid(job.setup.seed - 1, job.setup.karts.size(), bots_.size(), base_.vehicle_order.size());
    for (std::size_t kart = 0; kart < grid.size(); ++kart) {
        job.setup.karts[kart].vehicle = static_cast<std::uint8_t>(base_.vehicle_order[grid[kart].vehicle]);
        job.bots.push_back(bots_[grid[kart].driver]);
    }
    return job;
}

std::vector<BatchTrait> BatchPlan::traits() const {
    const Setup& setup = base_.race.setup();
    Hasher bots{"kartstep batch bots"};
    for (const BotSkill skill : bots_) {
        bots.add_integer(static_cast<std::int64_t>(skill));
    }
    Hasher vehicles{"kartstep batch vehicles"};
    vehicles.add_bytes(setup_digest({.physics_version = setup.physics_version, .vehicles = setup.vehicles}));
    for (const std::size_t vehicle : base_.vehicle_order) {
        vehicles.add_integer(static_cast<std::int64_t>(vehicle));
    }
    // Its hash leaves out its name, which every race's JSON has.
    Hasher track{"kartstep batch track"};
    track.add_bytes(setup.track_hash);
    track.add_bytes(bytes_of(base_.race.track().data().name));
    Hasher sweep{"kartstep batch sweep"};
    for (const std::string& variant : variants_) {
        sweep.add_bytes(bytes_of(variant));
    }
    return {
        {"physics", "the physics version", std::to_string(setup.physics_version)},
        {"track", "the track, its name or its materials", short_hex(track.digest())},
        {"seed", "`seed`", std::to_string(setup.seed)},
        {"karts", "`karts`", std::to_string(setup.karts.size())},
        {"laps", "`laps`", std::to_string(setup.laps)},
        {"bots", "`bots`", short_hex(bots.digest())},
        {"vehicles", "`vehicles`, `settings` or what a vehicle's file says", short_hex(vehicles.digest())},
        {"sweep", "`sweep`", short_hex(sweep.digest())},
        // The whole setup, so it comes last: any difference but these has been found by then.
        {"setup", "`game`, `teams`, `cheats`, `contacts`, `pickups`, `time_limit_s` or `finish_window_s`",
         short_hex(setup_digest(setup))}};
}

}  // namespace kartstep
