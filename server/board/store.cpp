#include "server/board/store.hpp"

#include <system_error>

#include "base/output_file.hpp"
#include "base/paths.hpp"
#include "base/stdio_file.hpp"
#include "codec/digest.hpp"
#include "codec/files.hpp"
#include "codec/secret_random.hpp"
#include "codec/text.hpp"
#include "leaderboard/ledger.hpp"

namespace kartstep {
namespace {

namespace fs = std::filesystem;

// Hashes are in hexadecimal, and a list of numbers is a blob from `pack_integers`.
constexpr std::string_view board_schema = R"(
CREATE TABLE tracks (hash TEXT PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE categories (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, title TEXT NOT NULL, rules TEXT NOT NULL,
    karts INTEGER NOT NULL, offline INTEGER NOT NULL, input_limits BLOB NOT NULL,
    track TEXT NOT NULL, track_name TEXT NOT NULL, laps INTEGER NOT NULL, rules_text TEXT NOT NULL);
CREATE TABLE races (
    id INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE, rules TEXT NOT NULL, karts INTEGER NOT NULL,
    track TEXT NOT NULL, witnessed INTEGER NOT NULL, race_id TEXT NOT NULL, raced_at_ms INTEGER NOT NULL);
CREATE TABLE replays (race INTEGER PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE runs (
    id INTEGER PRIMARY KEY, race INTEGER NOT NULL, kart INTEGER NOT NULL, player TEXT NOT NULL,
    name TEXT NOT NULL, vehicle TEXT NOT NULL, time_us INTEGER NOT NULL, laps_us BLOB NOT NULL,
    splits_us BLOB NOT NULL, inputs BLOB NOT NULL, objections BLOB NOT NULL,
    struck INTEGER NOT NULL DEFAULT 0, forgiven INTEGER NOT NULL DEFAULT 0, flagged INTEGER NOT NULL DEFAULT 0);
CREATE INDEX runs_by_race ON runs (race);
CREATE INDEX runs_by_player ON runs (player);
CREATE INDEX flagged_runs ON runs (id) WHERE flagged;
CREATE TABLE bans (player TEXT PRIMARY KEY);
CREATE TABLE log (
    id INTEGER PRIMARY KEY, at_ms INTEGER NOT NULL, moderator TEXT NOT NULL, action TEXT NOT NULL,
    run INTEGER, player TEXT NOT NULL, reason TEXT NOT NULL);
CREATE TABLE fetched (place TEXT PRIMARY KEY, version TEXT NOT NULL, kept INTEGER NOT NULL) WITHOUT ROWID;

-- The rest follows from those tables: see ranking.hpp.
CREATE TABLE entries (
    category INTEGER, player TEXT, time_us INTEGER, raced_at_ms INTEGER, run INTEGER,
    PRIMARY KEY (category, player, time_us, raced_at_ms, run)) WITHOUT ROWID;
CREATE INDEX entries_by_date ON entries (category, raced_at_ms, run);
CREATE TABLE bests (
    category INTEGER, time_us INTEGER, raced_at_ms INTEGER, run INTEGER,
    PRIMARY KEY (category, time_us, raced_at_ms, run)) WITHOUT ROWID;
CREATE TABLE best_counts (
    category INTEGER, shift INTEGER, bucket INTEGER, players INTEGER NOT NULL,
    PRIMARY KEY (category, shift, bucket)) WITHOUT ROWID;
CREATE TABLE records (
    category INTEGER, raced_at_ms INTEGER, run INTEGER, time_us INTEGER NOT NULL,
    PRIMARY KEY (category, raced_at_ms, run)) WITHOUT ROWID;
)";

DatabaseKind board_kind() {
    return {.name = "a board's database",
            .application_id = 0x4b53'4244,
            .schema = std::string{ledger_schema}.append(board_schema)};
}

fs::path database_in(const fs::path& folder, BoardStore::IfAbsent if_absent) {
    fs::path path = folder / "board.db";
    if (if_absent == BoardStore::IfAbsent::create) {
        make_folder(folder);
    } else if (std::error_code ignored; !fs::exists(path, ignored)) {
        throw InputError{path_text(folder), "holds no board; 'kartstep board add' makes one"};
    }
    return path;
}

}  // namespace

BoardStore::BoardStore(const fs::path& folder, IfAbsent if_absent)
    : path_{database_in(folder, if_absent)}, writer_{path_, board_kind()} {
    writer_.run("PRAGMA journal_mode = WAL");
    // Bytes. The log would otherwise stay as large as it grew during a backup.
    writer_.run("PRAGMA journal_size_limit = 67108864");
    sync_folder(folder);
}

std::shared_ptr<Database> BoardStore::borrow_reader() {
    const std::scoped_lock lock{borrowing_};
    if (idle_readers_.empty()) {
        idle_readers_.push_back(std::make_unique<Database>(path_, board_kind()));
    }
    Database* const reader = idle_readers_.back().release();
    idle_readers_.pop_back();
    return {reader, [this](Database* returned) {
                const std::scoped_lock again{borrowing_};
                idle_readers_.emplace_back(returned);
            }};
}

void BoardStore::set_aside(ByteView replay) const {
    const fs::path folder = path_.parent_path() / "untrusted";
    Hasher name{"kartstep board 1"};
    name.add_bytes(replay);
    make_folder(folder);
    write_file(folder / (to_hex(name.digest()) + ".ksr"), replay);
}

void BoardStore::back_up(const fs::path& file) {
    if (std::error_code ignored; fs::exists(fs::symlink_status(file, ignored))) {
        throw InputError{path_text(file), "exists, and a backup replaces nothing"};
    }
    fs::path draft = fs::absolute(file);
    draft += "." + to_hex(SecretRandom::system().next()) + ".partial";
    check_writable(draft.parent_path());
    try {
        borrow_reader()->run("VACUUM INTO ?", path_text(draft));
        if (const File written = open_file(draft, FileMode::append);
            !written || !flush_to_disk(written.get())) {
            throw InputError{path_text(file), "cannot be written"};
        }
        fs::rename(draft, file);
    } catch (const std::exception&) {
        std::error_code ignored;
        fs::remove(draft, ignored);
        throw;
    }
    sync_folder(draft.parent_path());
}

}  // namespace kartstep
