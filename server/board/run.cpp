#include "server/board/run.hpp"

#include <algorithm>

#include "codec/error.hpp"
#include "codec/integers.hpp"

namespace kartstep {
namespace {

std::vector<std::int64_t> unpacked(ByteView packed) {
    return value_or_throw(unpack_integers(packed), "the board's database");
}

}  // namespace

std::optional<RaceKey> find_race(Database& database, const Digest& digest) {
    return database.integer("SELECT id FROM races WHERE digest = ?", digest);
}

RaceKey add_race(Database& database, const BoardRace& race, ByteView replay) {
    database.run("INSERT INTO races VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", race.digest, race.rules, race.karts,
                 race.track, race.witnessed, race.race_id, race.raced_at);
    const RaceKey number = database.last_id();
    database.run("INSERT INTO replays VALUES (?, ?)", number, replay);
    return number;
}

void add_run(Database& database, RaceKey race, const BoardRun& run, const Submission& submission) {
    const Ledger::Entry entry = Ledger{database}.enter(submission);
    std::vector<std::int64_t> objections(run.objections.size());
    std::ranges::transform(run.objections, objections.begin(),
                           [](Objection objection) { return static_cast<std::int64_t>(objection); });
    // Two karts of one player that drive one path in a race are one run.
    database.run("INSERT OR IGNORE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, 0, 0)", entry.run,
                 race, run.kart, run.player, run.name, run.vehicle, run.time, pack_integers(run.times.laps),
                 pack_integers(run.times.splits), pack_statistics(run.inputs), pack_integers(objections));
    rerank(database, entry.run);
    for (const RunId other : entry.revised) {
        rerank(database, other);
    }
}

std::optional<StoredRun> find_run(Database& database, RunId id) {
    Rows row = database.query(
        "SELECT race, rules, karts, track, witnessed, race_id, raced_at_ms, kart, player, name, vehicle, "
        "time_us, "
        "laps_us, splits_us, inputs, objections, struck, forgiven, player IN bans "
        "FROM runs JOIN races ON races.id = race WHERE runs.id = ?",
        id);
    if (!row.next()) {
        return std::nullopt;
    }
    StoredRun stored{.id = id,
                     .race_key = row.integer(0),
                     .race = {.rules = row.text(1),
                              .karts = static_cast<std::size_t>(row.integer(2)),
                              .track = row.text(3),
                              .witnessed = row.integer(4) != 0,
                              .race_id = row.text(5),
                              .raced_at = row.integer(6)},
                     .run = {.kart = static_cast<std::size_t>(row.integer(7)),
                             .player = row.text(8),
                             .name = row.text(9),
                             .vehicle = row.text(10),
                             .time = row.integer(11),
                             .times = {unpacked(row.bytes(12)), unpacked(row.bytes(13))},
                             .inputs = unpack_statistics(row.bytes(14))},
                     .struck = row.integer(16) != 0,
                     .forgiven = row.integer(17) != 0,
                     .banned = row.integer(18) != 0,
                     .copying = Ledger{database}.copying_of(id)};
    for (const std::int64_t objection : unpacked(row.bytes(15))) {
        stored.run.objections.push_back(static_cast<Objection>(objection));
    }
    return stored;
}

Bytes stored_replay(Database& database, RaceKey race) {
    Rows row = database.query("SELECT content FROM replays WHERE race = ?", race);
    row.next();
    const ByteView content = row.bytes(0);
    return {content.begin(), content.end()};
}

std::vector<Category> categories_of(Database& database, const BoardRace& race) {
    std::vector<Category> categories = categories_with(database, race.rules);
    std::erase_if(categories, [&](const Category& category) {
        return category.karts != race.karts || !category.takes(race.witnessed);
    });
    return categories;
}

void rerank(Database& database, RunId id) {
    const StoredRun stored = find_run(database, id).value();
    const bool is_sound = stored.run.objections.empty() && !stored.is_hidden();
    bool is_flagged = false;
    for (const Category& category : categories_of(database, stored.race)) {
        const bool is_suspect = stored.is_suspect_in(category);
        Ranking{database, category.id}.set(stored.run.player, stored.ranked(), is_sound && !is_suspect);
        is_flagged |= is_sound && is_suspect;
    }
    database.run("UPDATE runs SET flagged = ?1 WHERE id = ?2 AND flagged != ?1", is_flagged, id);
}

Bytes pack_statistics(const InputStatistics& statistics) {
    std::array<std::int64_t, input_statistics.size()> values{};
    std::ranges::transform(input_statistics, values.begin(),
                           [&](const InputStatistic& statistic) { return statistics.*statistic.value; });
    return pack_integers(values);
}

InputStatistics unpack_statistics(ByteView packed) {
    const std::vector<std::int64_t> values = unpacked(packed);
    InputStatistics statistics;
    for (std::size_t i = 0; i < std::min(values.size(), input_statistics.size()); ++i) {
        statistics.*input_statistics[i].value = static_cast<std::uint32_t>(values[i]);
    }
    return statistics;
}

}  // namespace kartstep
