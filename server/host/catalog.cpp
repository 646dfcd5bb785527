#include "server/host/catalog.hpp"

#include <algorithm>
#include <utility>

#include "codec/text.hpp"
#include "local/race_plan.hpp"

namespace kartstep {

Catalog::Catalog(RoomSpec usual, bool time_limit_suits_distance)
    : LoadedContent{LoadedTrack{usual.race.shared_track(), usual.race.setup().track_hash},
                    vehicles_of(usual.race.setup())},
      usual_{std::move(usual)},
      usual_rules_{rules_of(usual_.race.setup())} {
    usual_rules_.bots = usual_.skills;
    if (time_limit_suits_distance) {
        usual_rules_.time_limit_ticks = 0;
    }
    usual_.arena = arena_of({usual_.race.shared_track(), usual_.race.setup().track_hash});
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

RoomSpec Catalog::room(const RaceRules& rules) const {
    RacePlan plan = make_race(rules, *this);
    RoomSpec spec = usual_;
    spec.id.clear();
    spec.race = std::move(plan.race);
    spec.skills = std::move(plan.bots);
    spec.arena = arena_of(plan.track);
    spec.seats = std::min(spec.seats, spec.race.kart_count());
    return spec;
}

std::shared_ptr<const Arena> Catalog::arena_of(const LoadedTrack& track) const {
    const std::scoped_lock lock{arenas_mutex_};
    std::shared_ptr<const Arena>& arena = arenas_[track.hash];
    if (!arena) {
        arena = std::make_shared<const Arena>(track.track);
    }
    return arena;
}

}  // namespace kartstep
