#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "leaderboard/ledger.hpp"
#include "server/board/category.hpp"
#include "server/board/ranking.hpp"

// The races that a board has, and the runs in them.

namespace kartstep {

using RaceKey = std::int64_t;

struct BoardRace {
    Digest digest{};
    std::string rules;  ///< Its hash, in hexadecimal, as is the track's.
    std::size_t karts = 1;
    std::string track;
    bool witnessed = false;
    std::string race_id;
    std::int64_t raced_at = 0;  ///< Milliseconds since 1970: as signed, or else when it was uploaded.
};

/// What one player's kart did in a race that it finished.
struct BoardRun {
    std::size_t kart = 0;
    std::string player;
    std::string name;
    std::string vehicle;
    Microseconds time = 0;
    KartTimes times;
    InputStatistics inputs;
    std::vector<Objection> objections;  ///< Its replay's own.
};

/// A run as the board has it now.
struct StoredRun {
    RunId id = 0;
    RaceKey race_key = 0;
    BoardRace race;
    BoardRun run;
    bool struck = false;
    bool forgiven = false;
    bool banned = false;
    std::optional<Copying> copying;

    [[nodiscard]] RankedRun ranked() const { return {run.time, race.raced_at, id}; }
    [[nodiscard]] bool is_hidden() const { return struck || banned; }
    /// Whether it is held back there for what a moderator may forgive.
    [[nodiscard]] bool is_suspect_in(const Category& category) const {
        return !forgiven && (copying || !category.allows(run.inputs));
    }
};

[[nodiscard]] std::optional<RaceKey> find_race(Database& database, const Digest& digest);
/// It must be new.
[[nodiscard]] RaceKey add_race(Database& database, const BoardRace& race, ByteView replay);
/// Enters it in the ledger, and ranks it and any run that it shows to be a copy.
void add_run(Database& database, RaceKey race, const BoardRun& run, const Submission& submission);

[[nodiscard]] std::optional<StoredRun> find_run(Database& database, RunId id);
[[nodiscard]] Bytes stored_replay(Database& database, RaceKey race);
/// Those that have its rules and karts, and take its kind.
[[nodiscard]] std::vector<Category> categories_of(Database& database, const BoardRace& race);

/// Brings the rankings up to date with all that is known of the run. Call it after any change to that.
void rerank(Database& database, RunId id);

[[nodiscard]] Bytes pack_statistics(const InputStatistics& statistics);
[[nodiscard]] InputStatistics unpack_statistics(ByteView packed);

}  // namespace kartstep
