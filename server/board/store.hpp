#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <vector>

#include "leaderboard/database.hpp"

namespace kartstep {

/// All that a board keeps, in one database in its folder. Threads and processes may share it. Calls throw
/// `InputError`.
class BoardStore {
public:
    enum class IfAbsent : std::uint8_t { fail, create };

    BoardStore(const std::filesystem::path& folder, IfAbsent if_absent);

    /// Gives `action` the database, for one transaction that is on the disk when this returns.
    auto write(const std::invocable<Database&> auto& action) {
        const std::scoped_lock lock{writing_};
        return writer_.write([&] { return action(writer_); });
    }
    /// The same for reading, which waits for no writer.
    auto read(const std::invocable<Database&> auto& action) {
        const std::shared_ptr<Database> reader = borrow_reader();
        return reader->read([&] { return action(*reader); });
    }

    /// Saves a replay that no trusted server signed, in case a key has only been forgotten.
    void set_aside(ByteView replay) const;

    /// Copies one moment's contents to a new file, which appears whole or not at all.
    void back_up(const std::filesystem::path& file);

private:
    /// It goes back to `idle_readers_` when it is let go.
    [[nodiscard]] std::shared_ptr<Database> borrow_reader();

    std::filesystem::path path_;
    std::mutex writing_;
    Database writer_;
    std::mutex borrowing_;
    std::vector<std::unique_ptr<Database>> idle_readers_;
};

}  // namespace kartstep
