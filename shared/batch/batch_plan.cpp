#include "batch/batch_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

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

/// The settings of each sweep.
std::vector<std::vector<std::string>> parse_sweeps(const std::vector<std::string>& sweeps) {
    if (sweeps.size() > sweep_keys_max) {
        throw OptionError{"sweep", fmt::format("may be given for at most {} keys", sweep_keys_max)};
    }
    std::vector<std::vector<std::string>> parsed;
    std::vector<std::string> keys;
    std::size_t variants = 1;
    for (const std::string& sweep : sweeps) {
        const std::vector<std::string>& settings = parsed.emplace_back(parse_sweep(sweep));
        std::string key = settings.front().substr(0, settings.front().find('='));
        if (std::ranges::count(keys, key) != 0) {
            throw OptionError{"sweep", "has the key " + excerpt(key) + " twice; give all its values at once"};
        }
        keys.push_back(std::move(key));
        variants *= settings.size();
    }
    if (variants > sweep_variants_max) {
        throw OptionError{"sweep", fmt::format("makes {} pairs of values, and may make at most {}", variants,
                                               sweep_variants_max)};
    }
    return parsed;
}

/// Each variant with each of the settings.
std::vector<BatchVariant> crossed(const std::vector<BatchVariant>& variants,
                                  const std::vector<std::string>& settings) {
    std::vector<BatchVariant> all;
    for (const BatchVariant& variant : variants) {
        const std::string comma = variant.settings.empty() ? "" : ",";
        for (const std::string& setting : settings) {
            BatchVariant& added = all.emplace_back(variant);
            added.settings += comma + setting;
            added.values += comma + setting.substr(setting.find('=') + 1);
            apply_setting(added.vehicles, setting, "sweep");
        }
    }
    return all;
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

BatchPlan::BatchPlan(const RaceRules& rules, const std::vector<std::string>& sweeps,
                     const std::vector<std::string>& tracks)
    : bots_{rules.bots.empty() ? std::vector{BotSkill::expert} : rules.bots} {
    const std::vector<std::vector<std::string>> swept = parse_sweeps(sweeps);
    if (tracks.size() > batch_tracks_max) {
        throw OptionError{"track", fmt::format("may be given at most {} times", batch_tracks_max)};
    }
    RaceRules on_track = rules;
    for (const std::string& track : tracks) {
        if (std::ranges::count(tracks, track) > 1) {
            throw OptionError{"track", "has " + excerpt(track) + " twice"};
        }
        on_track.track = track;
        add_track(on_track);
    }
    if (tracks.empty()) {
        add_track(rules);
    }

    Setup setup = base().race.setup();
    rename_namesakes(setup.vehicles, warnings_);
    variants_.push_back({.vehicles = setup.vehicles});
    for (const std::vector<std::string>& settings : swept) {
        variants_ = crossed(variants_, settings);
    }
    for (const BatchVariant& variant : variants_) {
        setup.vehicles = variant.vehicles;
        if (const std::optional<Problem> problem = validate(setup)) {
            throw OptionError{"sweep", excerpt(variant.settings) + ": " + problem->message};
        }
    }
}

void BatchPlan::add_track(const RaceRules& rules) {
    RacePlan plan = make_race(rules, FileContent{});
    warnings_.insert(warnings_.end(), plan.warnings.begin(), plan.warnings.end());
    karts_ = std::min(karts_, plan.race.kart_count());
    std::string name = plan.race.track().data().name;
    if (std::ranges::count(tracks_, name, &BatchTrack::name) != 0) {
        name = rules.track.value_or(name);
    }
    tracks_.push_back({std::move(name), std::move(plan)});
}

std::uint64_t BatchPlan::grid_number(std::uint64_t index) const {
    return base().race.setup().seed + index / variants_.size() - 1;
}

std::size_t BatchPlan::track_of(std::uint64_t index) const {
    return static_cast<std::size_t>(grid_number(index) / seeds_in_a_round() % tracks_.size());
}

BatchJob BatchPlan::job(std::uint64_t index) const {
    const BatchVariant& variant = variants_[static_cast<std::size_t>(index % variants_.size())];
    BatchJob job{.setup = tracks_[track_of(index)].plan.race.setup(), .sweep = variant.settings};
    job.setup.seed += index / variants_.size();
    job.setup.vehicles = variant.vehicles;
    job.setup.karts.resize(karts_);
    const std::vector<Pairing> grid =
        deal_grid(grid_number(index), karts_, bots_.size(), base().vehicle_order.size());
    for (std::size_t kart = 0; kart < grid.size(); ++kart) {
        job.setup.karts[kart].vehicle = static_cast<std::uint8_t>(base().vehicle_order[grid[kart].vehicle]);
        job.bots.push_back(bots_[grid[kart].driver]);
    }
    return job;
}

std::vector<BatchTrait> BatchPlan::traits() const {
    const Setup& setup = base().race.setup();
    Hasher bots{"kartstep batch bots"};
    for (const BotSkill skill : bots_) {
        bots.add_integer(static_cast<std::int64_t>(skill));
    }
    Hasher vehicles{"kartstep batch vehicles"};
    vehicles.add_bytes(setup_digest({.physics_version = setup.physics_version, .vehicles = setup.vehicles}));
    for (const std::size_t vehicle : base().vehicle_order) {
        vehicles.add_integer(static_cast<std::int64_t>(vehicle));
    }
    Hasher track{"kartstep batch track"};
    Digest setups{};
    int laps = 0;
    for (const BatchTrack& each : tracks_) {
        const Race& race = each.plan.race;
        // Its hash leaves out its name, which every race's JSON has.
        track.add_bytes(race.setup().track_hash);
        track.add_bytes(bytes_of(race.track().data().name));
        std::ranges::transform(setups, setup_digest(race.setup()), setups.begin(),
                               std::bit_xor<std::uint8_t>{});
        laps = std::max(laps, race.setup().laps);
    }
    Hasher sweep{"kartstep batch sweep"};
    for (const BatchVariant& variant : variants_) {
        sweep.add_bytes(bytes_of(variant.settings));
    }
    return {
        {"physics", "the physics version", std::to_string(setup.physics_version)},
        {"track", "the track, its name or its materials", short_hex(track.digest())},
        {"seed", "`seed`", std::to_string(setup.seed)},
        {"karts", "`karts`", std::to_string(karts_)},
        {"laps", "`laps`", std::to_string(laps)},
        {"bots", "`bots`", short_hex(bots.digest())},
        {"vehicles", "`vehicles`, `settings` or what a vehicle's file says", short_hex(vehicles.digest())},
        {"sweep", "`sweep`", short_hex(sweep.digest())},
        // The whole setup, so it comes last: any difference but these has been found by then.
        {"setup", "`game`, `teams`, `cheats`, `contacts`, `pickups`, `time_limit_s` or `finish_window_s`",
         short_hex(setups)}};
}

}  // namespace kartstep
