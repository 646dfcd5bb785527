#include "report/race_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "codec/text.hpp"
#include "codec/to_double.hpp"
#include "content/changed_vehicles.hpp"
#include "race/state_fields.hpp"
#include "report/text_table.hpp"

namespace kartstep {
namespace {

Json seconds_or_null(Microseconds time) {
    return time > 0 ? Json{static_cast<double>(time) / 1e6} : Json{};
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

/// The finishing time, or how far the kart has got.
std::string outcome_text(const Race& race, const Standing& standing) {
    if (standing.finished) {
        return clock_text(standing.time);
    }
    return race.track().data().layout == Layout::circuit
               ? fmt::format("lap {}/{}", standing.laps_done + 1, race.setup().laps)
               : fmt::format("{} m", std::max<std::int64_t>(standing.distance.round(), 0));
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
        results.push(standing_json(race, standing, times[standing.kart], info));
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

Json standing_json(const Race& race, const Standing& standing, const KartTimes& times, const RaceInfo& info) {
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
    return json;
}

Json replay_standing_json(const Race& race, const Standing& standing, const KartTimes& times,
                          const RaceInfo& info, std::span<const Microseconds> time_lost) {
    Json json = standing_json(race, standing, times, info);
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
    const Layout layout = race.track().data().layout;
    std::vector<TableRow> rows{{"Place", "Kart", layout == Layout::arena ? "Driven" : "Time", "Gap",
                                "Best lap", "Respawns", "Vehicle", info.players.empty() ? "" : "Driver"}};
    const std::vector<Standing> table = standings(race, state);
    for (const Standing& row : table) {
        rows.push_back({std::to_string(row.place), std::to_string(row.kart), outcome_text(race, row),
                        gap_text(row, table.front()), row.best_lap > 0 ? clock_text(row.best_lap) : "-",
                        std::to_string(row.respawns), vehicle_label(race.vehicle(row.kart)),
                        info.player(row.kart).name});
    }
    // Only a circuit has a best lap, and an arena has no gaps either.
    const std::ptrdiff_t dropped = layout == Layout::circuit ? 0 : layout == Layout::sprint ? 1 : 2;
    for (TableRow& row : rows) {
        row.erase(row.begin() + 5 - dropped, row.begin() + 5);
    }
    return text_table(std::move(rows), std::string_view{">>>>>><"}.substr(static_cast<std::size_t>(dropped)));
}

std::string course_text(const Race& race) {
    const Layout layout = race.track().data().layout;
    const std::int64_t metres = race.track().driveline().lap_length().round();
    const int laps = race.setup().laps;
    if (layout == Layout::arena) {
        return fmt::format("{} s of free driving", race.setup().time_limit_ticks / ticks_per_second);
    }
    return layout == Layout::sprint ? fmt::format("a sprint of {} m", metres)
                                    : fmt::format("{} {} of {} m", laps, laps == 1 ? "lap" : "laps", metres);
}

std::string race_text(const Race& race, const RaceState& state, const RaceInfo& info) {
    const Setup& setup = race.setup();
    return fmt::format("{}, {}, seed {}\n{}{} after {} ticks; final hash {}\n",
                       printable(race.track().data().name), course_text(race), setup.seed,
                       standings_table(race, state, info), end_words(state.end), state.tick,
                       to_hex(hash_state(race, state)));
}

std::string clock_text(Microseconds time) {
    const std::int64_t milliseconds = time / 1000;
    return fmt::format("{}:{:02}.{:03}", milliseconds / 60'000, milliseconds / 1000 % 60,
                       milliseconds % 1000);
}

}  // namespace kartstep
