#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "codec/track_codec.hpp"
#include "server/room_spec.hpp"

namespace kartstep {

/// How a room's race differs from the server's own. Each field that is empty is left as it is.
struct RaceChoice {
    std::optional<std::string> track;
    std::vector<std::string> vehicles;  ///< Those allowed, which are also dealt round the grid.
    std::vector<BotSkill> bots;         ///< Dealt round the grid.
    std::optional<std::size_t> karts;
    std::optional<int> laps;
    std::optional<std::uint64_t> seed;
    std::optional<std::uint32_t> time_limit_ticks;  ///< 0 suits it to the distance.
    std::optional<std::uint32_t> finish_window_ticks;
    std::optional<bool> kart_contacts;
    std::optional<std::array<bool, pickup_names.size()>> pickups;
};

/// The tracks and vehicles that a request may name: the built-in ones, the server's own, and those added. A
/// name is never taken for a path. Once it is filled, any thread may call it.
class Catalog {
public:
    /// `usual` has the rules that a request leaves out.
    Catalog(RoomSpec usual, bool time_limit_suits_distance);

    /// These replace whatever had the name.
    void add_track(const std::string& name, const LoadedTrack& track);
    void add_vehicle(const std::string& name, Vehicle vehicle);

    /// In alphabetical order.
    [[nodiscard]] std::vector<std::string> track_names() const;
    [[nodiscard]] std::vector<std::string> vehicle_names() const;
    [[nodiscard]] const RoomSpec& usual() const { return usual_; }
    /// Null if there is none with that hash, in lower-case hexadecimal.
    [[nodiscard]] std::shared_ptr<const Track> find_track(const std::string& hash) const;

    /// The usual room, with this race and no id. Throws `OperationError`.
    [[nodiscard]] RoomSpec room(const RaceChoice& choice) const;

private:
    [[nodiscard]] LoadedTrack track_named(const std::string& name) const;
    [[nodiscard]] std::shared_ptr<const Arena> arena_of(const LoadedTrack& track) const;
    void deal_karts(const RaceChoice& choice, Setup& setup) const;

    RoomSpec usual_;
    bool time_limit_suits_distance_;
    std::map<std::string, LoadedTrack> tracks_;  ///< But for the built-in ones, which are baked when named.
    std::map<std::string, Vehicle> vehicles_;
    mutable std::mutex arenas_mutex_;
    mutable std::map<Digest, std::shared_ptr<const Arena>> arenas_;
};

}  // namespace kartstep
