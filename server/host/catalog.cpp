#include "server/host/catalog.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "codec/text.hpp"
#include "content/tracks.hpp"
#include "content/vehicles.hpp"
#include "handling/tuning_fields.hpp"
#include "server/host/operation_error.hpp"

namespace kartstep {
namespace {

OperationError unknown_name(std::string_view kind, const std::string& name,
                            const std::vector<std::string>& known) {
    const std::string shown = name.substr(0, name_bytes_max);
    return {OperationError::Code::bad_request, fmt::format("the server has no {} '{}'; the nearest is '{}'",
                                                           kind, shown, nearest_name(shown, known))};
}

}  // namespace

Catalog::Catalog(RoomSpec usual, bool time_limit_suits_distance)
    : usual_{std::move(usual)}, time_limit_suits_distance_{time_limit_suits_distance} {
    for (const std::string& name : builtin_vehicle_names()) {
        add_vehicle(name, *builtin_vehicle(name));
    }
    for (const Vehicle& vehicle : usual_.race.setup().vehicles) {
        add_vehicle(vehicle.name, vehicle);
    }
    const LoadedTrack track{.track = usual_.race.shared_track(), .hash = usual_.race.setup().track_hash};
    add_track(track.track->data().name, track);
    usual_.arena = arena_of(track);
}

void Catalog::add_track(const std::string& name, const LoadedTrack& track) {
    tracks_.insert_or_assign(name, track);
}

void Catalog::add_vehicle(const std::string& name, Vehicle vehicle) {
    vehicle.name = name;
    vehicles_.insert_or_assign(name, std::move(vehicle));
}

std::vector<std::string> Catalog::track_names() const {
    const std::vector<std::string> builtin = builtin_track_names();
    std::set<std::string> names{builtin.begin(), builtin.end()};
    for (const auto& [name, track] : tracks_) {
        names.insert(name);
    }
    return {names.begin(), names.end()};
}

std::vector<std::string> Catalog::vehicle_names() const {
    std::vector<std::string> names;
    names.reserve(vehicles_.size());
    for (const auto& [name, vehicle] : vehicles_) {
        names.push_back(name);
    }
    return names;
}

std::shared_ptr<const Track> Catalog::find_track(const std::string& hash) const {
    if (to_hex(usual_.race.setup().track_hash) == hash) {
        return usual_.race.shared_track();
    }
    for (const std::string& name : track_names()) {
        if (const LoadedTrack track = track_named(name); to_hex(track.hash) == hash) {
            return track.track;
        }
    }
    return nullptr;
}

RoomSpec Catalog::room(const RaceChoice& choice) const {
    Setup setup = usual_.race.setup();
    const LoadedTrack track =
        choice.track ? track_named(*choice.track)
                     : LoadedTrack{.track = usual_.race.shared_track(), .hash = setup.track_hash};
    setup.track_hash = track.hash;
    setup.seed = choice.seed.value_or(setup.seed);
    setup.laps = choice.laps.value_or(setup.laps);
    setup.finish_window_ticks = choice.finish_window_ticks.value_or(setup.finish_window_ticks);
    setup.kart_contacts = choice.kart_contacts.value_or(setup.kart_contacts);
    setup.pickups = choice.pickups.value_or(setup.pickups);
    setup.time_limit_ticks =
        choice.time_limit_ticks.value_or(time_limit_suits_distance_ ? 0 : setup.time_limit_ticks);
    if (setup.time_limit_ticks == 0) {
        setup.time_limit_ticks = default_time_limit_ticks(track.track->driveline().lap_length(), setup.laps);
    }
    deal_karts(choice, setup);
    Result<Race> race = Race::create(std::move(setup), track.track);
    if (!race) {
        throw OperationError{OperationError::Code::bad_request, race.problem().message};
    }

    RoomSpec spec = usual_;
    spec.id.clear();
    spec.race = *std::move(race);
    spec.arena = arena_of(track);
    spec.seats = std::min(spec.seats, spec.race.kart_count());
    const std::vector<BotSkill>& skills = choice.bots.empty() ? usual_.skills : choice.bots;
    spec.skills.clear();
    for (std::size_t kart = 0; kart < spec.race.kart_count(); ++kart) {
        spec.skills.push_back(skills[kart % skills.size()]);
    }
    return spec;
}

LoadedTrack Catalog::track_named(const std::string& name) const {
    if (const auto added = tracks_.find(name); added != tracks_.end()) {
        return added->second;
    }
    if (std::optional<LoadedTrack> builtin = builtin_track(name)) {
        return *std::move(builtin);
    }
    throw unknown_name("track", name, track_names());
}

std::shared_ptr<const Arena> Catalog::arena_of(const LoadedTrack& track) const {
    const std::scoped_lock lock{arenas_mutex_};
    std::shared_ptr<const Arena>& arena = arenas_[track.hash];
    if (!arena) {
        arena = std::make_shared<const Arena>(track.track);
    }
    return arena;
}

void Catalog::deal_karts(const RaceChoice& choice, Setup& setup) const {
    std::vector<std::uint8_t> order;
    if (choice.vehicles.empty()) {
        std::ranges::transform(setup.karts, std::back_inserter(order), &Entrant::vehicle);
    } else {
        setup.vehicles.clear();
    }
    for (const std::string& name : choice.vehicles) {
        const auto known = vehicles_.find(name);
        if (known == vehicles_.end()) {
            throw unknown_name("vehicle", name, vehicle_names());
        }
        const auto place = std::ranges::find(setup.vehicles, name, &Vehicle::name);
        order.push_back(static_cast<std::uint8_t>(place - setup.vehicles.begin()));
        if (place == setup.vehicles.end()) {
            setup.vehicles.push_back(known->second);
        }
    }
    setup.karts.resize(choice.karts.value_or(setup.karts.size()));
    for (std::size_t kart = 0; kart < setup.karts.size(); ++kart) {
        setup.karts[kart] = {order[kart % order.size()], static_cast<std::uint8_t>(kart)};
    }
}

}  // namespace kartstep
