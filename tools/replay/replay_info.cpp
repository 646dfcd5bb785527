#include "tools/replay/replay_info.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <span>

#include "codec/text.hpp"
#include "content/changed_game.hpp"
#include "content/changed_vehicles.hpp"
#include "report/race_report.hpp"
#include "report/takeover_report.hpp"
#include "report/text_table.hpp"

namespace kartstep {
namespace {

/// ISO 8601; empty if the time is unknown, or beyond the year 9999.
std::string utc_text(std::int64_t milliseconds) {
    using namespace std::chrono;
    if (milliseconds <= 0 || milliseconds >= 253'402'300'800'000) {
        return {};
    }
    const sys_seconds time{seconds{milliseconds / 1000}};
    const year_month_day date{floor<days>(time)};
    const hh_mm_ss clock{time - floor<days>(time)};
    return fmt::format("{}-{:02}-{:02}T{:02}:{:02}:{:02}Z", int{date.year()}, unsigned{date.month()},
                       unsigned{date.day()}, clock.hours().count(), clock.minutes().count(),
                       clock.seconds().count());
}

/// Each fact goes both to a line for people and to a key of the JSON.
struct Facts {
    Json json;
    std::vector<TableRow> lines;

    void say(std::string_view label, const std::string& words) {
        lines.push_back({std::string{label}, words});
    }
    /// Null, and no line, if it is empty.
    void add_text(std::string_view key, std::string_view label, const std::string& value) {
        json.set(key, value.empty() ? Json{} : Json{value});
        if (!value.empty()) {
            say(label, value);
        }
    }
    /// In milliseconds since 1970. Null, and no line, if it is 0.
    void add_date(std::string_view key, std::string_view label, std::int64_t milliseconds) {
        json.set(key, milliseconds != 0 ? Json{milliseconds} : Json{});
        if (const std::string date = utc_text(milliseconds); !date.empty()) {
            say(label, date);
        }
    }
    template <std::integral Value>
    void add(std::string_view key, std::string_view label, Value value) {
        if constexpr (std::same_as<Value, bool>) {
            json.set(key, value);
            say(label, value ? "yes" : "no");
        } else {
            json.set(key, static_cast<std::uint64_t>(value));
            say(label, std::to_string(value));
        }
    }
    void add_switches(std::string_view key, std::string_view label, std::span<const std::string_view> names,
                      std::span<const bool> switches) {
        Json list = Json::array();
        std::string words;
        for (std::size_t i = 0; i < names.size(); ++i) {
            if (switches[i]) {
                list.push(names[i]);
                words.append(words.empty() ? "" : ", ").append(names[i]);
            }
        }
        json.set(key, std::move(list));
        say(label, words.empty() ? "none" : words);
    }
};

std::span<const Microseconds> time_lost_in(const Replay& replay) {
    return replay.claim ? std::span{replay.claim->time_lost} : std::span<const Microseconds>{};
}

Facts facts_of(const OpenedReplay& opened) {
    const Replay& replay = *opened.replay;
    const Setup& setup = replay.header.setup;
    const Occasion& occasion = replay.header.occasion;
    Facts facts;
    facts.add_text("file", "File", opened.path);
    facts.add("bytes", "Bytes", opened.size);
    facts.add("complete", "Complete", replay.claim.has_value());
    facts.add("ticks", "Ticks", replay.rows.size());
    facts.add_text("stop_reason", "Stopped", replay.claim ? replay.claim->stop_reason : "");
    facts.add_text("race_id", "Race", occasion.info.race_id);
    facts.add_date("started_at_ms", "Started", occasion.started_at);
    facts.add_text("room_kind", "Room",
                   std::string{room_kind_names[static_cast<std::size_t>(occasion.room)]});
    facts.add("strict", "Strict", occasion.strict);
    const std::optional<PublicKey> signer = signer_of(replay);
    facts.add_text("signer", "Signed by", signer ? to_text(*signer) : "");
    if (const std::span<const Microseconds> lost = time_lost_in(replay); !lost.empty()) {
        facts.say("Time lost", "up to " + clock_text(std::ranges::max(lost)));
    }
    facts.add_text("track", "Track", replay.header.track_name);
    facts.add_text("track_hash", "Track hash", to_hex(setup.track_hash));
    facts.add("track_embedded", "Embedded", replay.embedded_track.has_value());
    facts.add("physics_version", "Physics", setup.physics_version);
    facts.add_text("rules_hash", "Rules hash", to_hex(rules_hash(setup, occasion.seed_is_fixed)));
    facts.add_text("game", "Game", setup.game.name);
    facts.json.set("game_changed", is_changed(setup.game)).set("teams", setup.teams);
    if (is_changed(setup.game)) {
        facts.say("Changed", setup.game.name + " differs from the built-in game of that name");
    }
    if (setup.teams != 0) {
        facts.say("Teams", std::to_string(setup.teams));
    }
    facts.add("laps", "Laps", setup.laps);
    facts.add("seed", "Seed", setup.seed);
    facts.add("seed_is_fixed", "Fixed seed", occasion.seed_is_fixed);
    facts.add("contacts", "Contacts", setup.kart_contacts);
    facts.add_switches("pickups", "Pickups", pickup_names, setup.pickups);
    facts.add_switches("cheats", "Cheats", cheat_names,
                       std::array{setup.cheats.vitamin_b, setup.cheats.bogus_bananas});
    facts.json.set("takeovers", takeovers_json(replay.takeovers));
    facts.json.set("changed_vehicles", changed_vehicles_json(setup));
    for (const std::string& name : changed_vehicle_names(setup)) {
        facts.say("Changed", name + " differs from the built-in vehicle of that name");
    }
    return facts;
}

/// With lines for people only if `spoken`.
void add_entrants(Facts& facts, const Replay& replay, bool spoken) {
    const Setup& setup = replay.header.setup;
    Json list = Json::array();
    for (std::size_t kart = 0; kart < setup.karts.size(); ++kart) {
        const Vehicle& vehicle = setup.vehicles[setup.karts[kart].vehicle];
        const Player& player = replay.header.occasion.info.player(kart);
        Json entry;
        entry.set("kart", std::uint64_t{kart})
            .set("vehicle", vehicle.name)
            .set("vehicle_changed", is_changed(vehicle))
            .set("model", Models::names[vehicle.tuning.index()])
            .set("grid_slot", setup.karts[kart].grid_slot)
            .set("team", setup.teams != 0 ? Json{setup.karts[kart].team} : Json{})
            .set("name", player.name.empty() ? Json{} : Json{player.name})
            .set("player_id", player.id.empty() ? Json{} : Json{player.id});
        list.push(std::move(entry));
        if (spoken) {
            facts.say(fmt::format("Kart {}", kart),
                      vehicle_label(vehicle) + (player.name.empty() ? "" : ", ") + player.name);
        }
    }
    facts.json.set("karts", std::move(list));
}

}  // namespace

ExitStatus print_replay_info(const OpenedReplay& opened, bool json) {
    Facts facts = facts_of(opened);
    const Fault* const obstacle = std::get_if<Fault>(&opened.prepared);
    add_entrants(facts, *opened.replay, obstacle != nullptr);
    std::string text = text_table(facts.lines, "<") + takeovers_text(opened.replay->takeovers);
    ExitStatus status = ExitStatus::success;
    // For a replay that is over its budget, `play` throws.
    if (obstacle == nullptr || obstacle->verdict == Verdict::over_budget) {
        ReplayPlayer player = opened.play();
        player.seek(ticks_max);
        const RaceInfo& info = opened.replay->header.occasion.info;
        set_race_keys(facts.json, player.race(), player.state(), player.times(), info,
                      opened.replay->header.occasion.seed_is_fixed);
        Json results = Json::array();
        for (const Standing& standing : standings(player.race(), player.state())) {
            results.push(replay_standing_json(player.race(), player.state(), standing,
                                              player.times()[standing.kart], info,
                                              time_lost_in(*opened.replay)));
        }
        facts.json.set("results", std::move(results));
        text += '\n' + race_text(player.race(), player.state(), info);
        status = opened.status_after(player);
    } else {
        facts.json.set("end", {}).set("final_hash", {}).set("results", Json::array());
        warn({fmt::format("{}: no results, as {}", opened.path, obstacle->reason)});
    }
    fmt::print("{}", json ? facts.json.text() + '\n' : text);
    return status;
}

}  // namespace kartstep
