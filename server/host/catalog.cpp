#include "server/host/catalog.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "codec/error.hpp"
#include "codec/text.hpp"
#include "content/tracks.hpp"
#include "local/race_plan.hpp"
#include "net/cup_table.hpp"

namespace kartstep {

Catalog::Catalog(RoomSpec usual, bool time_limit_suits_distance, std::optional<int> laps)
    : LoadedContent{LoadedTrack{usual.race.shared_track(), usual.race.setup().track_hash},
                    vehicles_of(usual.race.setup()), usual.race.setup().game},
      usual_{std::move(usual)},
      usual_rules_{rules_of(usual_.race.setup())} {
    usual_rules_.bots = usual_.skills;
    if (time_limit_suits_distance) {
        usual_rules_.time_limit_ticks = 0;
    }
    // So that a request for another game gets that game's teams.
    if (usual_rules_.teams == usual_.race.setup().game.teams) {
        usual_rules_.teams.reset();
    }
    usual_rules_.laps = laps.value_or(usual_rules_.laps);
    usual_.arena = with_arena(usual_.race).arena;
}

void Catalog::set_usual_cup(std::vector<std::string> tracks, bool vote, std::optional<std::uint32_t> races) {
    usual_.cup = room(usual_rules_, tracks).cup;
    usual_.vote = vote;
    usual_.races = races.value_or(tracks.empty() ? usual_.races : static_cast<std::uint32_t>(tracks.size()));
    usual_cup_ = std::move(tracks);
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
    const std::scoped_lock lock{arenas_mutex_};
    const auto built =
        std::ranges::find_if(arenas_, [&](const auto& entry) { return to_hex(entry.first.first) == hash; });
    return built != arenas_.end() ? built->second->track : nullptr;
}

RoomSpec Catalog::room(const RaceRules& rules, std::span<const std::string> cup) const {
    if (cup.size() > cup_tracks_max) {
        throw OptionError{"cup", fmt::format("may have at most {} tracks", cup_tracks_max)};
    }
    RoomSpec spec = usual_;
    spec.id.clear();
    spec.cup.clear();
    if (!std::ranges::equal(cup, usual_cup_)) {
        spec.races = static_cast<std::uint32_t>(std::max<std::size_t>(cup.size(), 1));
        spec.vote = spec.vote && !cup.empty();
    }
    const auto plan = [&](const RaceRules& own) {
        RacePlan made = make_race(own, *this);
        spec.skills = std::move(made.bots);
        return with_arena(made.race);
    };
    RaceRules on_track = rules;
    for (const std::string& name : cup) {
        on_track.track = name;
        try {
            spec.cup.push_back(plan(on_track));
        } catch (const OptionError& error) {
            throw OptionError{error.key() == "track" ? "cup" : error.key(), error.cause()};
        }
    }
    const CupTrack first = cup.empty() ? plan(rules) : spec.cup.front();
    spec.race = first.race;
    spec.arena = first.arena;
    spec.seats = std::min(spec.seats, spec.race.kart_count());
    return spec;
}

LoadedTrack Catalog::track(const RaceRules& rules, std::vector<std::string>& warnings) const {
    LoadedTrack loaded = LoadedContent::track(rules, warnings);
    if (const std::shared_ptr<const Arena> arena = known_arena({loaded.hash, rules.physics})) {
        loaded.track = arena->track;
    }
    return loaded;
}

std::shared_ptr<const Arena> Catalog::known_arena(const ArenaKey& key) const {
    const std::scoped_lock lock{arenas_mutex_};
    const auto found = arenas_.find(key);
    return found != arenas_.end() ? found->second : nullptr;
}

void Catalog::forget_idle_generated_tracks() const {
    const std::vector<std::string> kept = track_names();
    const auto is_idle = [&](const auto& entry) {
        const std::string& name = entry.second->track->data().name;
        return entry.second.use_count() == 1 && is_generated_track(name) &&
               !std::ranges::binary_search(kept, name);
    };
    if (std::ranges::count_if(arenas_, is_idle) >= idle_generated_tracks_max) {
        std::erase_if(arenas_, is_idle);
    }
}

CupTrack Catalog::with_arena(const Race& race) const {
    const ArenaKey key{race.setup().track_hash, race.setup().physics_version};
    std::shared_ptr<const Arena> arena = known_arena(key);
    if (!arena) {
        // Outside the lock, for which a shard's thread may be waiting.
        arena = std::make_shared<const Arena>(race.shared_track());
        const std::scoped_lock lock{arenas_mutex_};
        forget_idle_generated_tracks();
        arena = arenas_.emplace(key, arena).first->second;
    }
    return {value_or_throw(Race::create(race.setup(), arena->track), "the room's race"), arena};
}

}  // namespace kartstep
