#include "race/race.hpp"

#include <algorithm>
#include <bitset>
#include <utility>

#include "handling/tuning_fields.hpp"
#include "race/classic_rules.hpp"

namespace kartstep {
namespace {

/// Metres over the driveline's highest point to which a plane may climb.
constexpr Fixed flight_headroom = 40_fx;

std::optional<Problem> validate_ranges(const Setup& setup) {
    const auto size = [](const auto& list) { return static_cast<std::int64_t>(list.size()); };
    for (const auto& [field, value] : {
             FieldValue{field::integer("the physics version", 1, physics_version_latest),
                        setup.physics_version},
             FieldValue{field::integer("the number of laps", 1, laps_max), setup.laps},
             FieldValue{field::integer("the countdown in ticks", 0, countdown_ticks_max),
                        setup.countdown_ticks},
             FieldValue{field::integer("the time limit in ticks", 1, time_limit_ticks_max),
                        setup.time_limit_ticks},
             FieldValue{field::integer("the finish window in ticks", 0, time_limit_ticks_max),
                        setup.finish_window_ticks},
             FieldValue{field::integer("the players' window in ticks", 0, time_limit_ticks_max),
                        setup.player_window_ticks},
             FieldValue{field::integer("the number of teams", 0, teams_max), setup.teams},
             FieldValue{field::integer("the number of vehicles", 1, vehicles_max), size(setup.vehicles)},
             FieldValue{field::integer("the number of karts", 1, karts_max), size(setup.karts)},
         }) {
        if (const std::optional<Problem> problem = check_field(field, value)) {
            return Problem{problem->message + ", not " + std::to_string(value)};
        }
    }
    return std::nullopt;
}

std::optional<Problem> validate_tuning(const Tuning& tuning, const Physics& physics) {
    if (const int since = Models::since[tuning.index()]; !physics.has(since)) {
        return Problem{"the model " + std::string{Models::names[tuning.index()]} + " needs physics version " +
                       std::to_string(since)};
    }
    const std::vector<FieldValue> values = tuning_fields(tuning, physics_version_latest);
    for (std::size_t i = 0; i < values.size(); ++i) {
        const auto& [field, raw] = values[i];
        if (std::optional<Problem> problem = check_field(field, raw)) {
            return problem;
        }
        // Such a key is neither stored nor hashed, so clients and verifiers would race with its default.
        if (!physics.has(field.since) &&
            raw != tuning_fields(default_tuning(tuning.index()), physics_version_latest)[i].raw) {
            return Problem{field_key(field) + " needs physics version " + std::to_string(field.since)};
        }
    }
    return std::nullopt;
}

std::optional<Problem> validate_game(const Setup& setup) {
    const Game& game = setup.game;
    if (std::max(game.name.size(), game.id.size()) > name_bytes_max ||
        game.values.size() > Game::values_max) {
        return Problem{"the game has a name or an id of more than 128 bytes, or more than 16,384 values"};
    }
    if (game.is_classic() && game != Game{}) {
        return Problem{"a game without an id must be the classic one"};
    }
    if (setup.teams == 1 || std::ranges::max(setup.karts, {}, &Entrant::team).team > setup.teams) {
        return Problem{"there must be no teams or at least two, and each kart's must be one of them"};
    }
    if (!physics_of(setup.physics_version).games && uses_games(setup)) {
        return Problem{"teams, marked players and games other than classic need physics version 2"};
    }
    return std::nullopt;
}

}  // namespace

bool uses_games(const Setup& setup) {
    return !setup.game.is_classic() || setup.teams != 0 || setup.player_window_ticks != 0 ||
           setup.secret_draws || std::ranges::any_of(setup.karts, &Entrant::is_player);
}

std::optional<Problem> validate(const Setup& setup) {
    if (std::optional<Problem> problem = validate_ranges(setup)) {
        return problem;
    }
    for (std::size_t i = 0; i < setup.vehicles.size(); ++i) {
        if (setup.vehicles[i].name.size() > name_bytes_max) {
            return Problem{"vehicle " + std::to_string(i) + " has a name of more than 128 bytes"};
        }
        if (const std::optional<Problem> problem =
                validate_tuning(setup.vehicles[i].tuning, physics_of(setup.physics_version))) {
            return Problem{"vehicle " + std::to_string(i) + ": " + problem->message};
        }
    }
    std::bitset<karts_max> taken;
    for (std::size_t i = 0; i < setup.karts.size(); ++i) {
        const Entrant entrant = setup.karts[i];
        if (entrant.vehicle >= setup.vehicles.size()) {
            return Problem{"kart " + std::to_string(i) + " drives a vehicle that does not exist"};
        }
        if (entrant.grid_slot >= karts_max || taken[entrant.grid_slot]) {
            return Problem{"kart " + std::to_string(i) + " has no grid slot of its own"};
        }
        taken[entrant.grid_slot] = true;
    }
    return validate_game(setup);
}

std::uint32_t default_time_limit_ticks(Fixed lap_length, int laps) {
    const std::int64_t seconds = lap_length == Fixed{} ? 180 : 60 + lap_length.floor() * laps / 5;
    return static_cast<std::uint32_t>(
        std::clamp<std::int64_t>(seconds * ticks_per_second, 1, time_limit_ticks_max));
}

Result<Race> Race::create(Setup setup, std::shared_ptr<const Track> track, Work* work) {
    if (std::optional<Problem> problem = validate(setup)) {
        return *std::move(problem);
    }
    if (!setup.game.is_playable()) {
        return missing_rules(setup.game);
    }
    if (!track) {
        return Problem{"the race has no track"};
    }
    const std::size_t slots = track->data().grid.size();
    if (std::ranges::max(setup.karts, {}, &Entrant::grid_slot).grid_slot >= slots) {
        return Problem{"the track's grid has room for " + std::to_string(slots) + " karts"};
    }
    if (const Layout layout = track->data().layout; layout != Layout::circuit) {
        const std::string what = layout == Layout::sprint ? "a sprint" : "an arena";
        if (!physics_of(setup.physics_version).open_tracks) {
            return Problem{"the track is " + what + ", which needs physics version 2"};
        }
        if (setup.laps != 1) {
            return Problem{"the track is " + what + ", so the number of laps must be 1"};
        }
    }
    if (const TrackPhysics wanted = physics_of(setup.physics_version).track; track->physics() != wanted) {
        Result<Track> rebuilt = Track::build(track->data(), work, wanted);
        if (!rebuilt) {
            return rebuilt.problem();
        }
        track = std::make_shared<const Track>(*std::move(rebuilt));
    }
    const dkr::Terrain* terrain = nullptr;
    if (std::ranges::any_of(setup.vehicles, [](const Vehicle& vehicle) {
            return Models::is_exact[vehicle.tuning.index()];
        })) {
        Work unlimited;
        Work& meter = work != nullptr ? *work : unlimited;
        terrain = track->terrain(meter);
        if (terrain == nullptr) {
            return too_costly_to_build(meter);
        }
    }
    Race race{std::move(setup), std::move(track), terrain};
    Result<std::shared_ptr<const Rules>> rules =
        race.setup_.game.is_classic() ? ClassicRules::make(race) : race.setup_.game.make_rules(race);
    if (!rules) {
        return rules.problem();
    }
    race.rules_ = *std::move(rules);
    if (race.rules_->fields().size() > Rules::fields_max) {
        return Problem{"the state of the game's rules has more than 2,048 fields"};
    }
    return race;
}

Race::Race(Setup setup, std::shared_ptr<const Track> track, const dkr::Terrain* terrain)
    : setup_{std::move(setup)}, track_{std::move(track)}, terrain_{terrain} {
    for (const Material& material : track_->data().materials) {
        for (std::size_t kart = 0; kart < kart_count(); ++kart) {
            ground_ratings_.push_back(rate_ground(vehicle(kart).tuning, material));
        }
    }
    for (std::size_t kart = 0; kart < kart_count(); ++kart) {
        flying_[kart] = kartstep::flies(vehicle(kart).tuning);
        with_model(vehicle(kart).tuning, [&]<class M>(M, const auto& tuning) {
            if constexpr (ExactModel<M>) {
                exact_[kart] = true;
                weights_[kart] = tuning.weight.to_fixed();
            } else {
                constexpr int squared_rate = ticks_per_second * ticks_per_second;
                weights_[kart] = tuning.weight;
                gravities_[kart] = track_->data().gravity.value_or(tuning.gravity) / squared_rate;
                downforces_[kart] = std::max(tuning.gravity / squared_rate - gravities_[kart], Fixed{});
            }
        });
    }
    if (terrain_ != nullptr) {
        for (const Segment& segment : track_->driveline().segments()) {
            flight_ceiling_ = clamp(segment.start.y + flight_headroom, flight_ceiling_, world_extent);
        }
        for (const GridSlot& slot : track_->data().grid) {
            flight_ceiling_ =
                clamp(slot.ground.position().y + flight_headroom, flight_ceiling_, world_extent);
        }
    }
}

}  // namespace kartstep
