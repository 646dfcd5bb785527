#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "codec/track_codec.hpp"
#include "local/race_rules.hpp"

namespace kartstep {

struct VehicleSet {
    std::vector<Vehicle> vehicles;   ///< Each once, however often it was named.
    std::vector<std::size_t> order;  ///< Indices of `vehicles`, as they were named.
};

/// Those that the setup allows, in the order of its karts.
[[nodiscard]] VehicleSet vehicles_of(const Setup& setup);

/// What the names in `RaceRules` stand for. Its functions throw `InputError`.
class Content {
public:
    virtual ~Content() = default;

    /// The rules' track, at their scale and with their materials.
    [[nodiscard]] virtual LoadedTrack track(const RaceRules& rules,
                                            std::vector<std::string>& warnings) const = 0;
    [[nodiscard]] virtual VehicleSet vehicles(std::span<const std::string> names) const = 0;
    /// Unless it is overridden, only the built-in games.
    [[nodiscard]] virtual Game game(const std::optional<std::string>& name) const;
};

/// The built-in tracks, vehicles and games, and any that were added. A name is never taken for a path, so a
/// request from the network may give it.
class LoadedContent : public Content {
public:
    /// These are for rules that name none; without them, the built-in defaults are.
    explicit LoadedContent(std::optional<LoadedTrack> own_track = {},
                           std::optional<VehicleSet> own_vehicles = {}, Game own_game = {});

    /// These replace whatever had the name.
    void add_track(const std::string& name, const LoadedTrack& track);
    void add_vehicle(const std::string& name, Vehicle vehicle);
    void add_game(const std::string& name, Game game);

    /// In alphabetical order.
    [[nodiscard]] std::vector<std::string> track_names() const;
    [[nodiscard]] std::vector<std::string> vehicle_names() const;
    [[nodiscard]] std::vector<std::string> game_names() const;

    [[nodiscard]] LoadedTrack track_named(const std::string& name) const;
    [[nodiscard]] LoadedTrack track(const RaceRules& rules,
                                    std::vector<std::string>& warnings) const override;
    [[nodiscard]] VehicleSet vehicles(std::span<const std::string> names) const override;
    [[nodiscard]] Game game(const std::optional<std::string>& name) const override;

private:
    std::optional<LoadedTrack> own_track_;
    std::optional<VehicleSet> own_vehicles_;
    std::map<std::string, LoadedTrack> tracks_;  ///< Without the built-in ones, which are made when named.
    std::map<std::string, Vehicle> vehicles_;    ///< Likewise.
    Game own_game_;
    std::map<std::string, Game> games_;
};

}  // namespace kartstep
