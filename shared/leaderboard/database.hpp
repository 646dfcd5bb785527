#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "base/bytes.hpp"
#include "base/input_error.hpp"

struct sqlite3;
struct sqlite3_stmt;

// SQLite, as far as a ledger and a board use it.

namespace kartstep {

/// Its message names the file and the cause.
class DatabaseError : public InputError {
public:
    using InputError::InputError;
};

/// What a database is for. A file of another kind, or of a later version, is refused and left as it is.
struct DatabaseKind {
    std::string_view name;  ///< As in "a ledger".
    std::int32_t application_id = 0;
    int version = 1;
    std::string schema;  ///< Makes the tables of a new one.
};

class Database;

/// The rows of a statement that is running. Only one of the same text may run at a time.
class Rows {
public:
    Rows(const Database& database, sqlite3_stmt* statement) : database_{&database}, statement_{statement} {}

    /// Goes to the next row, or the first. False if there is none.
    bool next();

    [[nodiscard]] bool is_null(int column) const;
    [[nodiscard]] std::int64_t integer(int column) const;
    [[nodiscard]] double real(int column) const;
    [[nodiscard]] std::string text(int column) const { return std::string{text_of(bytes(column))}; }
    /// Until the next row.
    [[nodiscard]] ByteView bytes(int column) const;

private:
    friend class Database;
    struct Reset {
        void operator()(sqlite3_stmt* statement) const;
    };

    void bind(std::nullopt_t);
    void bind(std::int64_t value);
    void bind(double value);
    void bind(std::string_view text);
    void bind(ByteView bytes);
    void bind(std::integral auto value) { bind(static_cast<std::int64_t>(value)); }
    template <class Value>
    void bind(const std::optional<Value>& value) {
        value ? bind(*value) : bind(std::nullopt);
    }

    const Database* database_;
    std::unique_ptr<sqlite3_stmt, Reset> statement_;
    int bound_ = 0;
};

/// One connection, for one thread at a time. It waits for other connections' locks. Calls throw
/// `DatabaseError`.
class Database {
public:
    /// Makes the tables if the file is new or empty. With an empty path it is temporary, and spills to disk.
    Database(const std::filesystem::path& path, const DatabaseKind& kind);

    /// `values` stand for its parameters, in order. The statement is prepared once.
    [[nodiscard]] Rows query(std::string_view sql, const auto&... values) {
        Rows rows{*this, prepared(sql)};
        (rows.bind(values), ...);
        return rows;
    }
    void run(std::string_view sql, const auto&... values) { query(sql, values...).next(); }
    /// The first column of the first row, unless there is none or it is null.
    [[nodiscard]] std::optional<std::int64_t> integer(std::string_view sql, const auto&... values) {
        Rows rows = query(sql, values...);
        return rows.next() && !rows.is_null(0) ? std::optional{rows.integer(0)} : std::nullopt;
    }
    [[nodiscard]] bool has(std::string_view sql, const auto&... values) {
        return query(sql, values...).next();
    }
    /// The row id of the last insertion.
    [[nodiscard]] std::int64_t last_id() const;

    /// Runs `action` as one transaction, which is on the disk when this returns, or else undone.
    auto write(const std::invocable auto& action) { return transact("BEGIN IMMEDIATE", action); }
    /// Runs `action` on one moment's contents.
    auto read(const std::invocable auto& action) { return transact("BEGIN", action); }

private:
    friend class Rows;
    struct Close {
        void operator()(sqlite3* connection) const;
        void operator()(sqlite3_stmt* statement) const;
    };

    template <class Action>
    std::invoke_result_t<Action> transact(std::string_view begin, const Action& action) {
        run(begin);
        try {
            if constexpr (std::is_void_v<std::invoke_result_t<Action>>) {
                action();
                run("COMMIT");
            } else {
                auto result = action();
                run("COMMIT");
                return result;
            }
        } catch (...) {
            roll_back();
            throw;
        }
    }

    void roll_back() noexcept;
    void adopt(const DatabaseKind& kind);
    [[nodiscard]] sqlite3_stmt* prepared(std::string_view sql);
    void check(int status) const;

    std::string name_;  ///< For messages.
    std::unique_ptr<sqlite3, Close> connection_;
    std::map<std::string, std::unique_ptr<sqlite3_stmt, Close>, std::less<>> statements_;
};

}  // namespace kartstep
