#include "server/batch/race_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string_view>

#include "codec/error.hpp"
#include "content/tracks.hpp"
#include "import/material_list.hpp"
#include "import/track_source.hpp"
#include "import/vehicle_file.hpp"

namespace kartstep {
namespace {

std::size_t index_of(std::string_view name, std::span<const std::string_view> names,
                     std::string_view option) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
        throw InputError{option, fmt::format("'{}' is none of {}", name, fmt::join(names, ", "))};
    }
    return static_cast<std::size_t>(found - names.begin());
}

Cheats parse_cheats(const std::vector<std::string>& names) {
    std::array<bool, cheat_names.size()> on{};
    for (const std::string& name : names) {
        on[index_of(name, cheat_names, "--cheat")] = true;
    }
    return {.vitamin_b = on[0], .bogus_bananas = on[1]};
}

std::array<bool, pickup_names.size()> parse_pickups(std::string_view list) {
    std::array<bool, pickup_names.size()> on{};
    if (list == "all" || list == "none") {
        on.fill(list == "all");
        return on;
    }
    for (std::size_t start = 0; start <= list.size();) {
        const std::string_view name = list.substr(start, list.find(',', start) - start);
        on[index_of(name, pickup_names, "--pickups")] = true;
        start += name.size() + 1;
    }
    return on;
}

/// Returns the order in which they were named.
std::vector<std::size_t> deal_vehicles(const RaceOptions& options, Setup& setup) {
    VehicleSet set = open_vehicles(options.vehicles, options.settings);
    setup.vehicles = std::move(set.vehicles);
    for (std::size_t kart = 0; kart < static_cast<std::size_t>(options.karts); ++kart) {
        const std::size_t vehicle = set.order[kart % set.order.size()];
        setup.karts.push_back({static_cast<std::uint8_t>(vehicle), static_cast<std::uint8_t>(kart)});
    }
    return std::move(set.order);
}

std::vector<BotSkill> deal_bots(const RaceOptions& options) {
    std::vector<BotSkill> named(options.bots.size());
    std::ranges::transform(options.bots, named.begin(), parse_bot_skill);
    std::vector<BotSkill> dealt(static_cast<std::size_t>(options.karts), BotSkill::expert);
    for (std::size_t kart = 0; !named.empty() && kart < dealt.size(); ++kart) {
        dealt[kart] = named[kart % named.size()];
    }
    return dealt;
}

std::uint32_t ticks_in(int seconds) {
    return static_cast<std::uint32_t>(seconds * ticks_per_second);
}

}  // namespace

void override_materials(std::span<Material> materials, std::span<const std::string> files,
                        std::vector<std::string>& warnings) {
    if (MaterialList::read(files).apply_to(materials) > 0 || files.empty()) {
        return;
    }
    constexpr std::size_t shown_max = 12;
    std::string names;
    for (const Material& material : materials.first(std::min(materials.size(), shown_max))) {
        names += (names.empty() ? "" : ", ") + material.name;
    }
    warnings.push_back(fmt::format("--materials changes nothing: no texture is named after a material ({}{})",
                                   names, materials.size() > shown_max ? ", ..." : ""));
}

LoadedTrack with_materials(const LoadedTrack& loaded, std::span<const std::string> files,
                           std::vector<std::string>& warnings) {
    if (files.empty()) {
        return loaded;
    }
    TrackData data = loaded.track->data();
    override_materials(data.materials, files, warnings);
    return value_or_throw(load_track(std::move(data)), "--materials");
}

RaceInfo RacePlan::bot_players() const {
    return players_of(bots);
}

RaceInfo players_of(std::span<const BotSkill> bots) {
    RaceInfo info;
    for (const BotSkill skill : bots) {
        info.players.push_back({.name = bot_name(skill)});
    }
    return info;
}

RacePlan plan_race(const RaceOptions& options) {
    std::vector<BotSkill> bots = deal_bots(options);
    Setup setup{.seed = options.seed,
                .laps = options.laps,
                .finish_window_ticks = ticks_in(options.finish_window_s),
                .cheats = parse_cheats(options.cheats),
                .kart_contacts = !options.no_contacts,
                .pickups = parse_pickups(options.pickups)};
    std::vector<std::size_t> vehicle_order = deal_vehicles(options, setup);

    // The track comes last, so that a mistake in another option does not wait for an import.
    const std::string track_name = options.track.value_or(std::string{default_track_name});
    std::vector<std::string> warnings;
    const LoadedTrack track =
        with_materials(open_track(track_name, {.scale = parse_scale(options.scale)}, &warnings),
                       options.materials, warnings);
    setup.track_hash = track.hash;
    setup.time_limit_ticks =
        options.time_limit_s != 0
            ? ticks_in(options.time_limit_s)
            : default_time_limit_ticks(track.track->driveline().lap_length(), options.laps);
    return {track, value_or_throw(Race::create(std::move(setup), track.track), "the race on " + track_name),
            std::move(bots), std::move(warnings), std::move(vehicle_order)};
}

Decimal parse_scale(const std::string& text) {
    const std::optional<Decimal> scale = parse_decimal(text);
    const std::optional<Fixed> thousandths = scale ? product_to_fixed(*scale, {1, 3}) : std::nullopt;
    if (!thousandths || *thousandths < 1_fx || *thousandths > 1000000_fx) {
        throw InputError{"--scale", fmt::format("must be a number from 0.001 to 1000, not '{}'", text)};
    }
    return *scale;
}

BotSkill parse_bot_skill(const std::string& name) {
    return static_cast<BotSkill>(index_of(name, bot_skill_names, "--bot"));
}

}  // namespace kartstep
