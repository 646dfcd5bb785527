#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "local/content.hpp"
#include "server/room_spec.hpp"

namespace kartstep {

/// The tracks and vehicles that a request may name, and the rules that it leaves out. Once it is filled, any
/// thread may call it.
class Catalog : public LoadedContent {
public:
    Catalog(RoomSpec usual, bool time_limit_suits_distance);

    [[nodiscard]] const RoomSpec& usual() const { return usual_; }
    /// Those of the usual room's race, for a request to change.
    [[nodiscard]] const RaceRules& usual_rules() const { return usual_rules_; }
    /// Null if there is none with that hash, in lower-case hexadecimal.
    [[nodiscard]] std::shared_ptr<const Track> find_track(const std::string& hash) const;

    /// The usual room, with this race and no id. Throws `InputError`.
    [[nodiscard]] RoomSpec room(const RaceRules& rules) const;

private:
    [[nodiscard]] std::shared_ptr<const Arena> arena_of(const LoadedTrack& track) const;

    RoomSpec usual_;
    RaceRules usual_rules_;
    mutable std::mutex arenas_mutex_;
    mutable std::map<Digest, std::shared_ptr<const Arena>> arenas_;
};

}  // namespace kartstep
