#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>

#include "base/bytes.hpp"
#include "race/race.hpp"
#include "server/host/log.hpp"
#include "server/host/workers.hpp"

namespace kartstep {

/// What became of a race's replay.
struct SavedReplay {
    std::filesystem::path path;  ///< Empty if no replays are kept.
    std::string error;           ///< Why the file is missing or stops short; empty if it is whole.
};

/// Appends to the replays of running races, from threads of its own. No call waits for the disk, and no file
/// stays open between writes. What is removed while a race runs is made again: the folder, the track beside
/// the replay, and the replay itself, from a copy in memory.
class ReplayStore {
public:
    /// One race's file, for one thread to append to.
    struct File;
    using Handle = std::shared_ptr<File>;
    using OnSaved = std::function<void(const SavedReplay&)>;

    /// For the copies of all running races. A race that finds no room goes without.
    static constexpr std::size_t copied_bytes_max = std::size_t{256} << 20;

    /// Makes the folder; if that is empty, nothing is kept. Throws `InputError`.
    ReplayStore(std::filesystem::path folder, std::size_t queued_max, Log& log);

    [[nodiscard]] Handle begin(std::string_view race_id, const Race& race) const;
    /// After one failure the file gets nothing more, so what it holds is the start of a true replay.
    void append(const Handle& file, Bytes chunks);
    /// Calls `on_saved` once the file and its name are on the disk, or it has failed: from another thread,
    /// or at once if the queue is full.
    void end(const Handle& file, const OnSaved& on_saved);
    /// Waits for everything that is queued.
    void finish();

    /// Replays that are missing or stop short.
    [[nodiscard]] std::uint64_t errors() const { return errors_; }

private:
    [[nodiscard]] std::error_code write(File& file, ByteView bytes) const;
    [[nodiscard]] std::error_code create(const File& file, ByteView bytes) const;
    void save_track(const File& file) const;
    void sync(File& file);
    void fail(File& file, std::string cause);

    std::filesystem::path folder_;
    std::filesystem::perms folder_mode_{};
    Log* log_;
    std::shared_ptr<std::atomic<std::size_t>> copied_bytes_ = std::make_shared<std::atomic<std::size_t>>();
    std::atomic<std::uint64_t> errors_ = 0;
    /// Syncing can take long, and must not delay the other races' chunks.
    Workers syncer_;
    Workers appender_;
};

}  // namespace kartstep
