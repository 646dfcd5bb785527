#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "local/content.hpp"
#include "server/room_spec.hpp"

namespace kartstep {

/// The tracks, vehicles and games that a request may name, and the rules that it leaves out. Once it is
/// filled, any thread may call it.
class Catalog : public LoadedContent {
public:
    /// `laps` are for circuits, should the usual track be none.
    Catalog(RoomSpec usual, bool time_limit_suits_distance, std::optional<int> laps = {});

    /// Makes the usual room a cup, of one race for each track unless `races` says. Throws `InputError`.
    void set_usual_cup(std::vector<std::string> tracks, bool vote, std::optional<std::uint32_t> races);
    [[nodiscard]] const std::vector<std::string>& usual_cup() const { return usual_cup_; }

    [[nodiscard]] const RoomSpec& usual() const { return usual_; }
    /// Those of the usual room's race, for a request to change.
    [[nodiscard]] const RaceRules& usual_rules() const { return usual_rules_; }
    /// Null if there is none with that hash, in lower-case hexadecimal.
    [[nodiscard]] std::shared_ptr<const Track> find_track(const std::string& hash) const;

    /// The usual room, with this race and no id; with a `cup`, the race is on each of those tracks instead.
    /// Only a track's first use takes long. Throws `InputError`.
    [[nodiscard]] RoomSpec room(const RaceRules& rules, std::span<const std::string> cup = {}) const;

    /// As it was built for the rules' physics, if a room has used it so.
    [[nodiscard]] LoadedTrack track(const RaceRules& rules,
                                    std::vector<std::string>& warnings) const override;

private:
    static constexpr int idle_generated_tracks_max = 16;

    /// A track's hash, and the physics version for which it was built.
    using ArenaKey = std::pair<Digest, int>;

    [[nodiscard]] std::shared_ptr<const Arena> known_arena(const ArenaKey& key) const;
    /// Requests can name any number of seeds. The caller holds the lock.
    void forget_idle_generated_tracks() const;
    [[nodiscard]] CupTrack with_arena(const Race& race) const;

    RoomSpec usual_;
    RaceRules usual_rules_;
    std::vector<std::string> usual_cup_;
    mutable std::mutex arenas_mutex_;
    mutable std::map<ArenaKey, std::shared_ptr<const Arena>> arenas_;
};

}  // namespace kartstep
