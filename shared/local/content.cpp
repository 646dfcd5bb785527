#include "local/content.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/hints.hpp"
#include "codec/error.hpp"
#include "content/games.hpp"
#include "content/tracks.hpp"
#include "content/vehicles.hpp"

namespace kartstep {
namespace {

std::vector<std::string> sorted_names(const std::vector<std::string>& builtin, const auto& added) {
    std::set<std::string> names{builtin.begin(), builtin.end()};
    for (const auto& entry : added) {
        names.insert(entry.first);
    }
    return {names.begin(), names.end()};
}

OptionError not_loaded(std::string_view key, const std::string& name, const std::vector<std::string>& known) {
    return {key, fmt::format("'{}' is neither built in nor loaded{}", name.substr(0, name_bytes_max),
                             hint_for(name, known))};
}

}  // namespace

VehicleSet vehicles_of(const Setup& setup) {
    VehicleSet set{.vehicles = setup.vehicles};
    std::ranges::transform(setup.karts, std::back_inserter(set.order), &Entrant::vehicle);
    return set;
}

Game Content::game(const std::optional<std::string>& name) const {
    return LoadedContent{}.game(name);
}

LoadedContent::LoadedContent(std::optional<LoadedTrack> own_track, std::optional<VehicleSet> own_vehicles,
                             Game own_game)
    : own_track_{std::move(own_track)},
      own_vehicles_{std::move(own_vehicles)},
      own_game_{std::move(own_game)} {
    add_game(own_game_.name, own_game_);
    if (own_track_) {
        add_track(own_track_->track->data().name, *own_track_);
    }
    if (own_vehicles_) {
        for (const Vehicle& vehicle : own_vehicles_->vehicles) {
            add_vehicle(vehicle.name, vehicle);
        }
    }
}

void LoadedContent::add_track(const std::string& name, const LoadedTrack& track) {
    tracks_.insert_or_assign(name, track);
}

void LoadedContent::add_vehicle(const std::string& name, Vehicle vehicle) {
    vehicle.name = name;
    vehicles_.insert_or_assign(name, std::move(vehicle));
}

void LoadedContent::add_game(const std::string& name, Game game) {
    game.name = game.is_classic() ? game.name : name;
    games_.insert_or_assign(name, std::move(game));
}

std::vector<std::string> LoadedContent::game_names() const {
    return sorted_names(builtin_game_names(), games_);
}

Game LoadedContent::game(const std::optional<std::string>& name) const {
    if (!name) {
        return own_game_;
    }
    const auto added = games_.find(*name);
    std::optional<Game> game = added != games_.end() ? added->second : builtin_game(*name);
    if (!game) {
        throw not_loaded("game", *name, game_names());
    }
    return *std::move(game);
}

std::vector<std::string> LoadedContent::track_names() const {
    return sorted_names(builtin_track_names(), tracks_);
}

std::vector<std::string> LoadedContent::vehicle_names() const {
    return sorted_names(builtin_vehicle_names(), vehicles_);
}

LoadedTrack LoadedContent::track_named(const std::string& name) const {
    const auto added = tracks_.find(name);
    std::optional<LoadedTrack> track = added != tracks_.end() ? added->second : builtin_track(name);
    if (!track) {
        throw not_loaded("track", name, track_names());
    }
    return *std::move(track);
}

LoadedTrack LoadedContent::track(const RaceRules& rules, std::vector<std::string>& /*warnings*/) const {
    const std::string_view for_files = rules.scale != RaceRules{}.scale ? "scale"
                                       : rules.width                    ? "width"
                                       : !rules.materials.empty()       ? "materials"
                                                                        : "";
    if (!for_files.empty()) {
        throw OptionError{
            for_files,
            "no file is read here; bake the track with it, by 'kartstep track import', and load that"};
    }
    return own_track_ && !rules.track ? *own_track_
                                      : track_named(rules.track.value_or(std::string{default_track_name}));
}

VehicleSet LoadedContent::vehicles(std::span<const std::string> names) const {
    if (names.empty()) {
        return own_vehicles_ ? *own_vehicles_
                             : VehicleSet{{builtin_vehicle(default_vehicle_name).value()}, {0}};
    }
    VehicleSet set;
    for (const std::string& name : names) {
        const auto place = std::ranges::find(set.vehicles, name, &Vehicle::name);
        set.order.push_back(static_cast<std::size_t>(place - set.vehicles.begin()));
        if (place != set.vehicles.end()) {
            continue;
        }
        const auto added = vehicles_.find(name);
        std::optional<Vehicle> vehicle = added != vehicles_.end() ? added->second : builtin_vehicle(name);
        if (!vehicle) {
            throw not_loaded("vehicles", name, vehicle_names());
        }
        set.vehicles.push_back(*std::move(vehicle));
    }
    return set;
}

}  // namespace kartstep
