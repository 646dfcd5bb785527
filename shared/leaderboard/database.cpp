#include "leaderboard/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <limits>

#include "base/paths.hpp"

namespace kartstep {

bool Rows::next() {
    const int status = sqlite3_step(statement_.get());
    database_->check(status);
    return status == SQLITE_ROW;
}

bool Rows::is_null(int column) const {
    return sqlite3_column_type(statement_.get(), column) == SQLITE_NULL;
}

std::int64_t Rows::integer(int column) const {
    return sqlite3_column_int64(statement_.get(), column);
}

double Rows::real(int column) const {
    return sqlite3_column_double(statement_.get(), column);
}

ByteView Rows::bytes(int column) const {
    const void* const start = sqlite3_column_blob(statement_.get(), column);
    return {static_cast<const std::uint8_t*>(start),
            static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

void Rows::Reset::operator()(sqlite3_stmt* statement) const {
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
}

void Rows::bind(std::nullopt_t) {
    database_->check(sqlite3_bind_null(statement_.get(), ++bound_));
}

void Rows::bind(std::int64_t value) {
    database_->check(sqlite3_bind_int64(statement_.get(), ++bound_, value));
}

void Rows::bind(double value) {
    database_->check(sqlite3_bind_double(statement_.get(), ++bound_, value));
}

// In these two, a null pointer would bind NULL.

void Rows::bind(std::string_view text) {
    database_->check(sqlite3_bind_text64(statement_.get(), ++bound_, text.empty() ? "" : text.data(),
                                         text.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Rows::bind(ByteView bytes) {
    database_->check(sqlite3_bind_blob64(statement_.get(), ++bound_,
                                         bytes.empty() ? "" : text_of(bytes).data(), bytes.size(),
                                         SQLITE_TRANSIENT));
}

Database::Database(const std::filesystem::path& path, const DatabaseKind& kind)
    : name_{path.empty() ? "a temporary database" : path_text(path)} {
    // SQLite gives some relative names a meaning of its own, such as `:memory:`.
    const std::string file = path.empty() ? "" : path_text(std::filesystem::absolute(path));
    sqlite3* connection = nullptr;
    const int status = sqlite3_open_v2(
        file.c_str(), &connection, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
    connection_.reset(connection);
    check(status);
    check(sqlite3_busy_timeout(connection, std::numeric_limits<int>::max()));
    adopt(kind);
}

void Database::adopt(const DatabaseKind& kind) {
    const auto refuse = [&](std::string_view cause) {
        throw DatabaseError{name_, fmt::format("is {} {}, and was left as it is", cause, kind.name)};
    };
    if (sqlite3_exec(connection_.get(), "PRAGMA synchronous = FULL", nullptr, nullptr, nullptr) ==
        SQLITE_NOTADB) {
        refuse("not");
    }
    const auto is_blank = [&] {
        return integer("PRAGMA application_id") == 0 && !has("SELECT 1 FROM sqlite_master");
    };
    if (is_blank()) {
        write([&] {
            // Another process may have been quicker.
            if (is_blank()) {
                const std::string script =
                    fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; {}",
                                kind.application_id, kind.version, kind.schema);
                check(sqlite3_exec(connection_.get(), script.c_str(), nullptr, nullptr, nullptr));
            }
        });
    }
    if (integer("PRAGMA application_id") != kind.application_id) {
        refuse("not");
    }
    if (integer("PRAGMA user_version") != kind.version) {
        refuse("a later version of");
    }
}

std::int64_t Database::last_id() const {
    return sqlite3_last_insert_rowid(connection_.get());
}

void Database::Close::operator()(sqlite3* connection) const {
    sqlite3_close(connection);
}

void Database::Close::operator()(sqlite3_stmt* statement) const {
    sqlite3_finalize(statement);
}

void Database::roll_back() noexcept {
    // It fails only if SQLite has already rolled back by itself.
    sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

sqlite3_stmt* Database::prepared(std::string_view sql) {
    if (const auto known = statements_.find(sql); known != statements_.end()) {
        return known->second.get();
    }
    sqlite3_stmt* statement = nullptr;
    check(
        sqlite3_prepare_v2(connection_.get(), sql.data(), static_cast<int>(sql.size()), &statement, nullptr));
    return statements_.emplace(sql, statement).first->second.get();
}

void Database::check(int status) const {
    if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE) {
        throw DatabaseError{name_, sqlite3_errmsg(connection_.get())};
    }
}

}  // namespace kartstep
