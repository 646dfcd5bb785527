#include "report/race_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "codec/text.hpp"
#include "content/changed_vehicles.hpp"
#include "race/state_fields.hpp"
#include "report/text_table.hpp"

namespace kartstep {
namespace {

Json seconds_or_null(Microseconds time) {
    return time > 0 ? Json{static_cast<double>(time) / 1e6} : Json{};
}

std::string_view end_name(RaceEnd end) {
    return end == RaceEnd::running ? "stopped" : race_end_names[static_cast<std::size_t>(end)];
}

std::string_view end_words(RaceEnd end) {
    constexpr std::array<std::string_view, race_end_names.size()> words{
        "Stopped", "All finished", "Time ran out", "The finish window closed"};
    return words[static_cast<std::size_t>(end)];
}

/// The finishing time, or how far the kart has got.
std::string outcome_text(const Race& race, const Standing& standing) {
    return standing.finished ? clock_text(standing.time)
                             : fmt::format("lap {}/{}", standing.laps_done + 1, race.setup().laps);
}

std::string gap_text(const Standing& standing, const Standing& leader) {
    if (standing.kart == leader.kart) {
        return {};
    }
    if (!standing.finished) {
        return fmt::format("+{} m", std::max<std::int64_t>((leader.distance - standing.distance).round(), 0));
    }
    const std::int64_t milliseconds = standing.time / 1000 - leader.time / 1000;
    return fmt::format("+{}.{:03}", milliseconds / 1000, milliseconds % 1000);
}

}  // namespace

Json race_json(const Race& race, const RaceState& state, const RaceInfo& info, bool seed_is_fixed) {
    Json json;
    set_race_keys(json, race, state, info, seed_is_fixed);
    return json;
}

void set_race_keys(Json& json, const Race& race, const RaceState& state, const RaceInfo& info,
                   bool seed_is_fixed) {
    Json results = Json::array();
    for (const Standing& standing : standings(race, state)) {
        results.push(standing_json(race, standing, info));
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
        .set("physics_version", race.setup().physics_version);
}

Json standing_json(const Race& race, const Standing& standing, const RaceInfo& info) {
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
    return json;
}

Json replay_standing_json(const Race& race, const Standing& standing, const RaceInfo& info,
                          std::span<const Microseconds> time_lost) {
    Json json = standing_json(race, standing, info);
    json.set("vehicle_changed", is_changed(race.vehicle(standing.kart)))
        .set("time_lost_s",
             time_lost.empty() ? Json{} : Json{static_cast<double>(time_lost[standing.kart]) / 1e6});
    return json;
}

Json changed_vehicles_json(const Setup& setup) {
    Json names = Json::array();
    for (const std::string& name : changed_vehicle_names(setup)) {
        names.push(name);
    }
    return names;
}

std::string standings_table(const Race& race, const RaceState& state, const RaceInfo& info) {
    std::vector<TableRow> rows{{"Place", "Kart", "Time", "Gap", "Best lap", "Respawns", "Vehicle",
                                info.players.empty() ? "" : "Driver"}};
    const std::vector<Standing> table = standings(race, state);
    for (const Standing& row : table) {
        rows.push_back({std::to_string(row.place), std::to_string(row.kart), outcome_text(race, row),
                        gap_text(row, table.front()), row.best_lap > 0 ? clock_text(row.best_lap) : "-",
                        std::to_string(row.respawns), vehicle_label(race.vehicle(row.kart)),
                        info.player(row.kart).name});
    }
    return text_table(std::move(rows), ">>>>>><");
}

std::string race_text(const Race& race, const RaceState& state, const RaceInfo& info) {
    const Setup& setup = race.setup();
    return fmt::format("{}, {} {} of {} m, seed {}\n{}{} after {} ticks; final hash {}\n",
                       printable(race.track().data().name), setup.laps, setup.laps == 1 ? "lap" : "laps",
                       race.track().driveline().lap_length().round(), setup.seed,
                       standings_table(race, state, info), end_words(state.end), state.tick,
                       to_hex(hash_state(race, state)));
}

std::string clock_text(Microseconds time) {
    const std::int64_t milliseconds = time / 1000;
    return fmt::format("{}:{:02}.{:03}", milliseconds / 60'000, milliseconds / 1000 % 60,
                       milliseconds % 1000);
}

}  // namespace kartstep
