#include "server/board/views.hpp"

#include <utility>
#include <vector>

#include "codec/to_seconds.hpp"

namespace kartstep {
namespace {

Json seconds_json(std::span<const Microseconds> times) {
    Json list = Json::array();
    for (const Microseconds time : times) {
        list.push(to_seconds(time));
    }
    return list;
}

Json standing_json(Database& database, const StoredRun& stored, const Category& category) {
    Json objections = Json::array();
    for (const Objection objection : stored.run.objections) {
        objections.push(objection_name(objection));
    }
    if (stored.copying && !stored.forgiven) {
        objections.push(objection_name(stored.copying->objection()));
    }
    if (!category.allows(stored.run.inputs) && !stored.forgiven) {
        objections.push("input-limit");
    }
    const Ranking ranking{database, category.id};
    const bool is_best = ranking.best_of(stored.run.player) == stored.ranked();
    Json json;
    json.set("category", category.name)
        .set("ranked", ranking.has(stored.run.player, stored.ranked()))
        .set("rank", is_best ? Json{ranking.rank_of(stored.run.time)} : Json{})
        .set("objections", std::move(objections));
    return json;
}

Json original_json(Database& database, const Copying& copying, bool for_moderator) {
    const StoredRun original = find_run(database, copying.original).value();
    Json json;
    json.set("share", copying.share)
        .set("same_path", copying.is_same_path)
        .set("original", original.is_hidden() && !for_moderator ? Json{} : run_summary_json(original));
    return json;
}

}  // namespace

Json category_json(Database& database, const Category& category) {
    Json limits;
    for (const auto& [key, value] : input_statistics) {
        limits.set(key, category.input_limits.*value != 0 ? Json{category.input_limits.*value} : Json{});
    }
    const Ranking ranking{database, category.id};
    const std::vector<RankedRun> top = ranking.bests_after({}, 1);
    Json json;
    json.set("name", category.name)
        .set("title", category.title)
        .set("rules_hash", category.rules)
        .set("rules", category.rules_text)
        .set("track", category.track_name)
        .set("track_hash", category.track)
        .set("laps", category.laps)
        .set("karts", std::uint64_t{category.karts})
        .set("offline", category.takes_offline)
        .set("input_limits", std::move(limits))
        .set("players", ranking.players())
        .set("record", top.empty() ? Json{} : run_summary_json(find_run(database, top.front().run).value()));
    return json;
}

Json run_summary_json(const StoredRun& stored) {
    Json json;
    json.set("run", stored.id)
        .set("player_id", stored.run.player)
        .set("name", stored.run.name)
        .set("time_s", to_seconds(stored.run.time))
        .set("vehicle", stored.run.vehicle)
        .set("kart", std::uint64_t{stored.run.kart})
        .set("witnessed", stored.race.witnessed)
        .set("raced_at_ms", stored.race.raced_at);
    return json;
}

Json run_json(Database& database, const StoredRun& stored, bool for_moderator) {
    Json standings = Json::array();
    for (const Category& category : categories_of(database, stored.race)) {
        standings.push(standing_json(database, stored, category));
    }
    Json json = run_summary_json(stored);
    json.set("race_id", stored.race.race_id)
        .set("rules_hash", stored.race.rules)
        .set("track_hash", stored.race.track)
        .set("lap_times_s", seconds_json(stored.run.times.laps))
        .set("splits_s", seconds_json(stored.run.times.splits))
        .set("inputs", input_statistics_json(stored.run.inputs))
        .set("similar_to", stored.copying ? original_json(database, *stored.copying, for_moderator) : Json{})
        .set("struck", stored.struck)
        .set("forgiven", stored.forgiven)
        .set("banned", stored.banned)
        .set("standings", std::move(standings));
    return json;
}

Json times_json(Database& database, std::span<const RankedRun> runs, const Ranking* ranking) {
    Json list = Json::array();
    for (const RankedRun& run : runs) {
        Json json = run_summary_json(find_run(database, run.run).value());
        if (ranking != nullptr) {
            json.set("rank", ranking->rank_of(run.time));
        }
        list.push(std::move(json));
    }
    return list;
}

Json log_line_json(const Rows& row) {
    Json json;
    json.set("number", row.integer(0))
        .set("at_ms", row.integer(1))
        .set("moderator", row.text(2))
        .set("action", row.text(3))
        .set("run", row.is_null(4) ? Json{} : Json{row.integer(4)})
        .set("player_id", row.text(5))
        .set("reason", row.text(6));
    return json;
}

}  // namespace kartstep
