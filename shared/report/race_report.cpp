#include "report/race_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "codec/text.hpp"
#include "codec/to_double.hpp"
#include "codec/to_seconds.hpp"
#include "content/changed_vehicles.hpp"
#include "race/rules.hpp"
#include "race/state_fields.hpp"
#include "report/team_results.hpp"

namespace kartstep {
namespace {

Json seconds_or_null(Microseconds time) {
    return time > 0 ? Json{to_seconds(time)} : Json{};
}

Json seconds_list(std::span<const Microseconds> times) {
    Json list = Json::array();
    for (const Microseconds time : times) {
        list.push(seconds_or_null(time));
    }
    return list;
}

std::string_view end_name(RaceEnd end) {
    return end == RaceEnd::running ? "stopped" : race_end_names[static_cast<std::size_t>(end)];
}

std::string_view end_words(RaceEnd end) {
    constexpr std::array<std::string_view, race_end_names.size()> words{
        "Stopped", "All finished", "Time ran out", "The finish window closed", "The game was decided"};
    return words[static_cast<std::size_t>(end)];
}

Json teams_json(const Race& race, const RaceState& state) {
    Json teams = Json::array();
    int place = 0;
    for (const TeamResult& team : team_results(race, state)) {
        Json karts = Json::array();
        for (const std::uint8_t kart : team.karts) {
            karts.push(kart);
        }
        Json json;
        json.set("team", team.team)
            .set("place", ++place)
            .set("karts", std::move(karts))
            .set("score", team.score)
            .set("items_used", team.items_used)
            .set("hits_taken", team.hits_taken)
            .set("mean_place", std::round(team.mean_place * 1000) / 1000);
        teams.push(std::move(json));
    }
    return teams;
}

}  // namespace

Json race_json(const Race& race, const RaceState& state, std::span<const KartTimes> times,
               const RaceInfo& info, bool seed_is_fixed) {
    Json json;
    set_race_keys(json, race, state, times, info, seed_is_fixed);
    return json;
}

void set_race_keys(Json& json, const Race& race, const RaceState& state, std::span<const KartTimes> times,
                   const RaceInfo& info, bool seed_is_fixed) {
    Json results = Json::array();
    for (const Standing& standing : standings(race, state)) {
        // A record that a program made itself may have no times.
        const KartTimes own = standing.kart < times.size() ? times[standing.kart] : KartTimes{};
        results.push(standing_json(race, state, standing, own, info));
    }
    if (!info.race_id.empty()) {
        json.set("race_id", info.race_id);
    }
    json.set("track", race.track().data().name)
        .set("track_hash", to_hex(race.setup().track_hash))
        .set("laps", race.setup().laps)
        .set("seed", race.setup().seed)
        .set("ticks", state.tick)
        .set("end", end_name(state.end))
        .set("final_hash", to_hex(hash_state(race, state)))
        .set("results", std::move(results))
        .set("rules_hash", to_hex(rules_hash(race.setup(), seed_is_fixed)))
        .set("physics_version", race.setup().physics_version)
        .set("game", race.setup().game.name)
        .set("ranked_by_score", race.rules().view(race, state).ranks_by_score)
        .set("team_results", teams_json(race, state));
}

Json standing_json(const Race& race, const RaceState& state, const Standing& standing, const KartTimes& times,
                   const RaceInfo& info) {
    Json json;
    json.set("kart", standing.kart)
        .set("vehicle", race.vehicle(standing.kart).name)
        .set("place", standing.place)
        .set("finished", standing.finished)
        .set("time_s", seconds_or_null(standing.time))
        .set("best_lap_s", seconds_or_null(standing.best_lap))
        .set("laps_done", standing.laps_done)
        .set("respawns", standing.respawns);
    if (standing.kart < info.players.size()) {
        const Player& player = info.players[standing.kart];
        json.set("name", player.name);
        if (!player.id.empty()) {
            json.set("player_id", player.id);
        }
    }
    json.set("lap_times_s", seconds_list(times.laps))
        .set("splits_s", seconds_list(times.splits))
        .set("distance_m", std::round(to_double(standing.distance) * 1000) / 1000 + 0.0);

    const Tally& tally = state.karts[standing.kart].tally;
    const auto if_kept = [&](std::int64_t count) { return race.physics().games ? Json{count} : Json{}; };
    const std::uint8_t team = race.setup().karts[standing.kart].team;
    const std::optional<std::uint8_t> lives = race.rules().view_of(race, state, standing.kart).lives;
    const std::optional<Microseconds> out = elimination_time(race, state, standing.kart);
    json.set("score", if_kept(tally.score))
        .set("team", team != 0 ? Json{team} : Json{})
        .set("items_used", if_kept(tally.items_used))
        .set("hits_taken", if_kept(tally.hits_taken))
        .set("lives", lives ? Json{*lives} : Json{})
        .set("eliminated", tally.eliminated())
        .set("eliminated_s", out ? Json{to_seconds(*out)} : Json{});
    return json;
}

Json replay_standing_json(const Race& race, const RaceState& state, const Standing& standing,
                          const KartTimes& times, const RaceInfo& info,
                          std::span<const Microseconds> time_lost) {
    Json json = standing_json(race, state, standing, times, info);
    json.set("vehicle_changed", is_changed(race.vehicle(standing.kart)))
        .set("time_lost_s", time_lost.empty() ? Json{} : Json{to_seconds(time_lost[standing.kart])});
    return json;
}

Json changed_vehicles_json(const Setup& setup) {
    Json names = Json::array();
    for (const std::string& name : changed_vehicle_names(setup)) {
        names.push(name);
    }
    return names;
}

std::optional<Microseconds> elimination_time(const Race& race, const RaceState& state, std::size_t kart) {
    const Tally& tally = state.karts[kart].tally;
    const std::int64_t ticks = std::int64_t{tally.eliminated_tick} - race.setup().countdown_ticks;
    return tally.eliminated() ? std::optional{std::max<std::int64_t>(ticks, 0) * 1'000'000 / ticks_per_second}
                              : std::nullopt;
}

std::string course_text(const Race& race) {
    const Layout layout = race.track().data().layout;
    const std::int64_t metres = race.track().driveline().lap_length().round();
    const int laps = race.setup().laps;
    if (layout == Layout::arena) {
        const std::uint32_t seconds = race.setup().time_limit_ticks / ticks_per_second;
        return race.setup().game.is_classic() ? fmt::format("{} s of free driving", seconds)
                                              : fmt::format("up to {} s", seconds);
    }
    return layout == Layout::sprint ? fmt::format("a sprint of {} m", metres)
                                    : fmt::format("{} {} of {} m", laps, laps == 1 ? "lap" : "laps", metres);
}

std::string race_text(const Race& race, const RaceState& state, const RaceInfo& info) {
    const Setup& setup = race.setup();
    return fmt::format("{}, {}{}, seed {}\n{}{} after {} ticks; final hash {}\n",
                       printable(race.track().data().name),
                       setup.game.is_classic() ? "" : printable(setup.game.name) + ", ", course_text(race),
                       setup.seed, standings_table(race, state, info), end_words(state.end), state.tick,
                       to_hex(hash_state(race, state)));
}

std::string clock_text(Microseconds time) {
    const std::int64_t milliseconds = time / 1000;
    return fmt::format("{}:{:02}.{:03}", milliseconds / 60'000, milliseconds / 1000 % 60,
                       milliseconds % 1000);
}

}  // namespace kartstep
